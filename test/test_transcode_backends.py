"""Every back end gives the same pictures, and --stats tells truly which one ran and what it moved."""

import os
import subprocess

import pytest

from support import instruments, media
from support.options import ENCODERS, LOSSLESS, NO_CROP
from support.programs import DOWNSHIFT

# Small, because oclgrind interprets every work-item; not multiples of a vector or a work-group.
SIZE = (132, 76)
FRAMES = 5

MAIN_JOB = (*NO_CROP, "-w", 66, "-l", 38, "--unsharp")


@pytest.fixture
def stats_of(clips, downshift):
    def run(*args, source=None, **options):
        source = source or clips.pattern(SIZE, FRAMES)
        return downshift("-i", source, "-o", "out.mp4", *LOSSLESS, "--stats=json", *args, **options).stats

    return run


@pytest.fixture
def no_driver(tmp_path):
    (tmp_path / "vendors").mkdir()
    return {"OCL_ICD_VENDORS": tmp_path / "vendors", "OCL_ICD_FILENAMES": ""}


def frames_by_kernel(stats):
    return {(kernel["Name"], kernel["Backend"]): kernel["Frames"] for kernel in stats["Compute"]["Kernels"]}


def backends(stats):
    return {backend for _, backend in frames_by_kernel(stats)}


@pytest.mark.sanitize
@pytest.mark.oclgrind
@pytest.mark.parametrize("codec, source_depth, depth, degrees, flags", [
    ("h264", 8, 8, 0, "--crop 0:0:0:0 -w 66 -l 38 --unsharp"),
    ("h264", 8, 8, 90, "--crop 3:4:5:2 -w 42 -l 74 --unsharp=strong"),
    ("h264", 8, 8, 0, "--crop 8:8:16:16 -w 150 -l 82 --scaler lanczos"),
    ("hevc", 10, 10, 0, "--crop 1:1:0:0 -w 50 -l 34 --unsharp=y-size=21:cb-size=3"),
    ("hevc", 10, 8, 180, "--crop 0:0:0:0 -w 88 -l 50 --scaler spline36"),
], ids=["main", "turned-odd-crop", "enlarged", "10-bit", "10-to-8-bit"])
def test_backends_give_identical_pictures(clips, transcode, codec, source_depth, depth, degrees, flags):
    source = clips.rotated(clips.pattern(SIZE, FRAMES, codec=codec, depth=source_depth), degrees)
    c, simd, opencl = (
        media.frame_hashes(transcode(source, *flags.split(), *LOSSLESS, "-e", ENCODERS[depth], "--backend", backend))
        for backend in ("c", "simd", "opencl"))
    assert len(set(c)) == FRAMES
    assert simd == c
    assert opencl == c


@pytest.mark.sanitize
@pytest.mark.oclgrind
def test_pictures_are_right_when_buffers_are_used_again(clips, transcode):
    """Long enough for every pool to come round while the decoder still holds reference pictures."""
    job = (clips.pattern((64, 48), frames=60), *NO_CROP, "-w", 32, "-l", 32, *LOSSLESS, "--backend")
    assert media.frame_hashes(transcode(*job, "opencl")) == media.frame_hashes(transcode(*job, "c"))


@pytest.mark.oclgrind
def test_opencl_runs_every_frame_with_one_transfer_each_way_at_most(stats_of):
    stats = stats_of(*MAIN_JOB, "--backend", "opencl")
    assert frames_by_kernel(stats) == {("scale", "opencl"): FRAMES, ("unsharp", "opencl"): FRAMES}
    assert (stats["Frames"], stats["CpuCopies"], stats["ForeignFrames"]) == (FRAMES, 0, 0)
    assert stats["Compute"]["Uploads"] <= FRAMES
    assert stats["Compute"]["Downloads"] <= FRAMES
    assert ("Oclgrind" in stats["Compute"]["Device"]) == instruments.is_using_oclgrind()


@pytest.mark.parametrize("codec", ["h264", "hevc"])
def test_c_backend_copies_and_transfers_nothing(clips, stats_of, codec):
    stats = stats_of(*MAIN_JOB, "--backend", "c", source=clips.pattern(SIZE, FRAMES, codec=codec))
    assert frames_by_kernel(stats) == {("scale", "c"): FRAMES, ("unsharp", "c"): FRAMES}
    assert (stats["Frames"], stats["CpuCopies"], stats["ForeignFrames"]) == (FRAMES, 0, 0)
    assert (stats["Compute"]["Uploads"], stats["Compute"]["Downloads"]) == (0, 0)


def test_simd_backend_uses_vector_code(stats_of):
    with open("/proc/cpuinfo") as cpu:
        if "avx2" not in cpu.read().split():
            pytest.skip("this processor has no AVX2")
    used = backends(stats_of(*MAIN_JOB, "--backend", "simd"))
    assert used and used <= {"avx2", "avx512"}


def test_even_crop_runs_no_kernel_and_copies_nothing(stats_of):
    stats = stats_of("--crop", "2:4:6:8")
    assert (stats["Frames"], stats["CpuCopies"], frames_by_kernel(stats)) == (FRAMES, 0, {})


def test_decoder_with_its_own_memory_is_counted(clips, stats_of):
    raw = clips.make("-i", clips.pattern(SIZE, FRAMES), container="y4m")
    assert stats_of(*MAIN_JOB, source=raw)["ForeignFrames"] == FRAMES


def test_weight_tables_are_shared_and_not_made_for_each_frame(clips, stats_of):
    def tables(frames):
        square = clips.pattern((96, 96), frames)
        compute = stats_of(*NO_CROP, "-w", 48, "-l", 48, "--backend", "c", source=square)["Compute"]
        return compute["TableHits"], compute["TableMisses"]

    (hits, misses), (_, misses_when_longer) = tables(2), tables(20)
    assert hits > 0, "the rows and columns of a square have the same weights"
    assert 0 < misses == misses_when_longer


def test_stats_time_each_stage(stats_of):
    stages = stats_of(*MAIN_JOB)["Stages"]
    assert len({stage["Name"] for stage in stages}) == len(stages) >= 6


def test_opencl_without_a_driver_is_exit_3(clips, downshift, no_driver, tmp_path):
    result = downshift("-i", clips.pattern(), "-o", "out.mp4", *MAIN_JOB, "--backend", "opencl", status=3,
                       env=no_driver)
    assert "OpenCL" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["vendors"]


@pytest.mark.sanitize
def test_auto_without_a_driver_uses_the_cpu(stats_of, no_driver):
    stats = stats_of(*MAIN_JOB, env=no_driver)
    assert stats["Frames"] == FRAMES
    assert backends(stats) and "opencl" not in backends(stats)


def test_auto_never_takes_a_cpu_device(clips, stats_of, tmp_path):
    only_pocl = {"OCL_ICD_VENDORS": "pocl.icd", "OCL_ICD_FILENAMES": ""}
    assert backends(stats_of(*MAIN_JOB, "--backend", "opencl", env=only_pocl)) == {"opencl"}

    # Only a long job looks for a device. This one is stopped once it has said what it found.
    second = clips.make("-f", "lavfi", "-i", "color=gray:1920x1080:rate=25:duration=1", "-c:v", "libx264",
                        "-preset", "ultrafast")
    job = ("-i", clips.make("-stream_loop", 999, "-i", second, "-c", "copy"), "-o", tmp_path / "long.mp4", *MAIN_JOB)
    with subprocess.Popen([DOWNSHIFT, *map(str, job), "--verbose=2"], env={**os.environ, **only_pocl}, text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as command:
        decision = next((line for line in command.stderr if "the kernels" in line), "none was logged")
        command.kill()
    assert "stay on the CPU" in decision
