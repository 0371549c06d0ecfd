"""NVDEC gives the pictures that software gives. Most of these need an NVIDIA GPU; unit/video_decoding.c needs none."""

import ctypes
import os

import pytest

from support import media
from support.clips import pixel_format
from support.faults import sweep, warnings_in
from support.icd import icd
from support.options import ENCODERS, LOSSLESS, NO_CROP
from support.programs import BUILD

FRAMES = 40
NVDEC = ("--enable-hw-decoding", "nvdec")
SHRINK = (*NO_CROP, "-w", 320, "-l", 180, "--unsharp")
TEMPORAL = ("--nlmeans=y-strength=10:y-frame-count=3", "--stretch-contrast=clip=5")

# Open GOPs of 12 frames, with reordering.
CODECS = {
    "h264": ["libx264", "-preset", "veryfast", "-x264-params", "keyint=12:open-gop=1:b-adapt=0:bframes=3"],
    "hevc": ["libx265", "-preset", "ultrafast", "-x265-params", "keyint=12:min-keyint=12:open-gop=1:log-level=error"],
    "vp9": ["libvpx-vp9", "-g", "12", "-cpu-used", "8", "-b:v", "1M"],
}


def has_driver():
    try:
        return ctypes.CDLL("libcuda.so.1").cuInit(0) == 0
    except OSError:
        return False


needs_gpu = pytest.mark.skipif(not has_driver(), reason="there is no NVIDIA GPU")


def faulty(driver, **settings):
    settings = {"FAULT_IN": "downshift", **settings}
    if driver == "opencl":
        return icd(OPENCL_WRAPPED="libnvidia-opencl.so.1", **settings)
    return {"LD_PRELOAD": BUILD / "test" / "cuda_faults.so",
            "ASAN_OPTIONS": f"verify_asan_link_order=0:{os.environ['ASAN_OPTIONS']}", **settings}


def counts(result):
    compute = result.stats["Compute"]
    return compute["HardwareFrames"], compute["HardwareDownloads"], compute["Uploads"]


@pytest.fixture
def clip(clips):
    def make(codec="h264", pixels="yuv420p", size="640x360", options=(), container="mkv"):
        graph = f"testsrc2={size},noise=all_strength=12:all_flags=t"
        return clips.make("-f", "lavfi", "-i", graph, "-frames:v", FRAMES, "-pix_fmt", pixels, "-c:v", *CODECS[codec],
                          *options, container=container)

    return make


@pytest.fixture
def same_as_software(downshift, transcode, tmp_path):
    """Runs a job with NVDEC, checks its pictures, and gives its Result."""
    def run(source, *job, backend="opencl", decoding=NVDEC, env=None):
        result = downshift("-i", source, "-o", "out.mp4", *job, *LOSSLESS, "--backend", backend, *decoding,
                           "--stats=json", env=env)
        expected = transcode(source, *job, *LOSSLESS, "--backend", "c", "--disable-hw-decoding")
        assert media.frame_hashes(tmp_path / "out.mp4") == media.frame_hashes(expected), str(result)
        return result

    return run


@pytest.mark.skipif(has_driver(), reason="there is an NVIDIA GPU")
def test_without_a_driver_there_is_one_warning(clip, same_as_software):
    result = same_as_software(clip(), *SHRINK, backend="simd")
    (warning,) = warnings_in(result)
    assert "NVDEC" in warning and "NVIDIA driver" in warning
    assert counts(result) == (0, 0, 0)


def test_a_short_job_never_looks_for_the_driver(clip, downshift):
    result = downshift("-i", clip(), "-o", "out.mp4", *SHRINK, env={"LD_DEBUG": "libs"})
    assert "libavcodec.so" in result.stderr and "libcuda.so" not in result.stderr


def test_444_is_left_to_software(clip, same_as_software):
    result = same_as_software(clip(pixels="yuv444p"), *SHRINK, backend="simd")
    assert "NVDEC does not take this video (h264, yuv444p, 640x360)" in result.stderr
    assert (counts(result)[0], warnings_in(result)) == (0, [])


@needs_gpu
@pytest.mark.parametrize("codec, depth", [("h264", 8), ("hevc", 8), ("hevc", 10), ("vp9", 8), ("vp9", 10)])
def test_pictures_reach_the_kernels_without_the_host(clip, same_as_software, codec, depth):
    result = same_as_software(clip(codec, pixel_format(depth)), *SHRINK, "-e", ENCODERS[depth])
    assert (counts(result), warnings_in(result)) == ((FRAMES, 0, 0), [])


@needs_gpu
def test_a_heavy_job_starts_in_software_and_moves_over(clip, clips, same_as_software):
    loops = max(20, len(os.sched_getaffinity(0)) * 2)
    source = clips.make("-stream_loop", loops - 1, "-i", clip(size="3840x2160", container="mp4"), "-c", "copy")
    result = same_as_software(source, *SHRINK, backend="auto", decoding=())
    assert 0 < counts(result)[0] and warnings_in(result) == []
    assert any(kernel["Backend"] != "opencl" for kernel in result.stats["Compute"]["Kernels"])


@needs_gpu
def test_10_bit_h264_which_few_cards_take(clip, same_as_software):
    assert warnings_in(same_as_software(clip("h264", "yuv420p10le"), *SHRINK)) == []


@needs_gpu
@pytest.mark.parametrize("crop", ["2:6:10:4", "4:0:64:0"])
def test_full_range_and_crops_in_the_stream_and_the_job(clip, same_as_software, crop):
    source = clip(pixels="yuvj420p", options=("-bsf:v", "h264_metadata=crop_left=6:crop_top=4:crop_bottom=10"))
    assert counts(same_as_software(source, "--crop", crop, "--unsharp")) == (FRAMES, 0, 0)


@needs_gpu
@pytest.mark.parametrize("job", [SHRINK, NO_CROP, (*SHRINK, "--chroma-smooth", "--lapsharp", "--grayscale")],
                         ids=["scaled", "same size", "filtered"])
def test_hdr_is_tone_mapped_on_the_device(clip, same_as_software, job):
    tags = ("-color_primaries", "bt2020", "-color_trc", "smpte2084", "-colorspace", "bt2020nc")
    result = same_as_software(clip("hevc", "yuv420p10le", options=tags), *job, "--colorspace", "bt709")
    assert counts(result) == (FRAMES, 0, 0)


@needs_gpu
def test_a_10_bit_picture_that_is_only_turned(clip, clips, same_as_software):
    source = clips.rotated(clip("hevc", "yuv420p10le", container="mp4"), 90)
    assert counts(same_as_software(source, *NO_CROP, "-e", ENCODERS[10])) == (FRAMES, 0, 0)


@needs_gpu
@pytest.mark.parametrize("job, backend", [(SHRINK, "simd"), (NO_CROP, "auto")], ids=["cpu kernels", "no kernel"])
def test_pictures_come_to_the_host_when_it_needs_them(clip, same_as_software, job, backend):
    assert counts(same_as_software(clip(), *job, backend=backend)) == (FRAMES, FRAMES, 0)


@needs_gpu
def test_the_deinterlacer_gets_its_pictures(clip, same_as_software):
    result = same_as_software(clip(size="640x352", options=("-flags", "+ildct+ilme", "-top", 1)), *SHRINK)
    assert "Deinterlacing" in result.stderr
    assert counts(result)[:2] == (FRAMES, FRAMES)


@needs_gpu
@pytest.mark.parametrize("codec", ["h264", "hevc"])
def test_a_change_of_size(clip, clips, same_as_software, codec):
    parts = "|".join(str(clip(codec, size=size, options=("-output_ts_offset", start), container="ts"))
                     for size, start in [("640x360", 1), ("480x272", 1 + FRAMES / 25)])
    source = clips.make("-i", f"concat:{parts}", "-c", "copy", container="ts")
    assert counts(same_as_software(source, *SHRINK))[0] == 2 * FRAMES


@needs_gpu
def test_pre_roll_of_an_edit_list(clip, clips, same_as_software):
    source = clips.make("-ss", 0.7, "-i", clip(container="mp4"), "-c", "copy")
    assert counts(same_as_software(source, *SHRINK))[0] == FRAMES - 18


@needs_gpu
@pytest.mark.parametrize("codec, fault", [
    ("h264", "cuCtxCreate_v2:1"), ("h264", "cuStreamCreate:1"), ("h264", "cuMemCreate:3"),
    ("h264", "cuMemcpy2DAsync_v2:50"), ("h264", "cuvidMapVideoFrame64:17"), ("h264", "cuvidDecodePicture:27"),
    ("hevc", "cuvidDecodePicture:27"), ("vp9", "cuvidDecodePicture:27"),
])
def test_a_failing_call_gives_one_warning(clip, same_as_software, codec, fault):
    result = same_as_software(clip(codec), *SHRINK, env=faulty("cuda", CUDA_FAULT=fault))
    assert "injected a fault" in result.stderr
    (warning,) = warnings_in(result)
    assert "NVDEC" in warning
    assert counts(result)[0] < FRAMES


@needs_gpu
def test_pictures_lost_with_the_device_are_decoded_again(clip, same_as_software):
    result = same_as_software(clip(), "--crop", "2:6:10:4", "--unsharp", backend="simd",
                              env=faulty("cuda", CUDA_FAULT="cuMemcpy2DAsync_v2:80+"))
    (warning,) = warnings_in(result)
    assert "NVDEC" in warning
    assert 0 < counts(result)[0] < FRAMES


@needs_gpu
def test_the_cpu_takes_pictures_from_the_device_when_opencl_fails(clip, same_as_software):
    result = same_as_software(clip(), *SHRINK, env=faulty("opencl", OPENCL_FAULT="event:9"))
    assert len(warnings_in(result)) == 1
    assert counts(result) == (FRAMES, FRAMES - 8, 0)


@needs_gpu
def test_pictures_pass_through_the_host_to_another_device(clip, same_as_software):
    result = same_as_software(clip(), *SHRINK, env=faulty("opencl", OPENCL_OTHER_UUID=1))
    assert (counts(result), result.stats["Compute"]["PageableUploads"]) == ((FRAMES, FRAMES, FRAMES), 0)


@needs_gpu
@pytest.mark.parametrize("driver, fault", [(None, None), ("opencl", "event:9"), ("cuda", "cuvidDecodePicture:27")])
def test_temporal_filters_keep_their_past(clip, same_as_software, driver, fault):
    env = driver and faulty(driver, **{f"{driver.upper()}_FAULT": fault})
    result = same_as_software(clip(), *SHRINK, *TEMPORAL, env=env)
    assert len(warnings_in(result)) == bool(driver)
    assert driver or counts(result) == (FRAMES, 0, 0)


@needs_gpu
@pytest.mark.parametrize("plan, step", [("#", 53), ("nomem@#+", 71), ("hang@#", 97)])
def test_sweep_over_the_calls_of_a_job(clip, tmp_path, plan, step):
    """CUDA_SWEEP_STEP=1 tries every call."""
    job = "-i", clip(), "-o", tmp_path / "out.mp4", *SHRINK, *LOSSLESS, "--stop-at", "frames:6", *NVDEC
    step = int(os.environ.get("CUDA_SWEEP_STEP", step))
    assert sweep("cuda", (*job, "--backend", "opencl"), plan, step, {**faulty("cuda"), "FAULT_IN": "faults"},
                 optional=("cuMemHostRegister_v2", "cuMemHostUnregister"), seconds=3)


# The trial of the import may fail, and so may a cached program, with no loss of the device.
DISPENSABLE = ("clGetDeviceInfo", "clCreateBufferWithProperties", "clEnqueueAcquireExternalMemObjectsKHR",
               "clEnqueueReleaseExternalMemObjectsKHR", "clEnqueueReadBuffer", "clFinish", "clReleaseMemObject",
               "clCreateProgramWithBinary", "clBuildProgram")


@needs_gpu
def test_sweep_over_opencl_calls_on_imported_pictures(clip, tmp_path):
    """PoCL imports no memory, so only NVIDIA's driver can show that a failure gives back what it had acquired."""
    job = "-i", clip(), "-o", tmp_path / "out.mp4", *SHRINK, *LOSSLESS, "--stop-at", "frames:3", *NVDEC
    step = int(os.environ.get("OPENCL_SWEEP_STEP", 9))
    struck = sweep("opencl", (*job, "--backend", "prefer-opencl"), "#", step,
                   {**faulty("opencl"), "FAULT_IN": "faults"}, optional=DISPENSABLE)
    assert "clSetKernelArg" in struck
