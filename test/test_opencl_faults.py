"""Whatever OpenCL call fails, the job ends with the same pictures and one warning. See support/opencl_faults.c."""

import os

import pytest

from support import media, segments
from support.faults import sweep, warnings_in
from support.icd import DISCRETE, SHARED, icd
from support.options import LOSSLESS, NO_CROP
from support.programs import BUILD, run

FRAMES = 7
JOB = (*NO_CROP, "-w", 66, "-l", 38, "--unsharp", *LOSSLESS)
TEMPORAL = (*NO_CROP, *LOSSLESS, "--nlmeans=y-strength=20:y-frame-count=3", "--stretch-contrast=clip=10")

LISTING_CALLS = ["clGetDeviceIDs", "clGetPlatformInfo", "clGetDeviceInfo"]

# Each call that a job makes once it has a device; the higher numbers come with pictures in flight.
FAULTS = [
    ("clCreateContext:1", SHARED),
    ("clCreateCommandQueue:1", SHARED),
    ("clCreateCommandQueue:3", DISCRETE),
    ("clCreateBuffer:1", DISCRETE),
    ("clCreateProgramWithSource:2", SHARED),
    ("clBuildProgram:1", SHARED),
    ("clCreateKernel:2", SHARED),
    ("clSetKernelArg:60", SHARED),
    ("clEnqueueWriteBuffer:6", DISCRETE),
    ("clEnqueueNDRangeKernel:6", SHARED),
    ("clEnqueueNDRangeKernel:11", DISCRETE),
    ("clEnqueueReadBuffer:3", DISCRETE),
    ("clEnqueueMapBuffer:1", DISCRETE),
    ("clEnqueueMapBuffer:10", SHARED),
    ("clEnqueueUnmapMemObject:3", SHARED),
    ("clFlush:3", SHARED),
    ("clFinish:1", DISCRETE),
    ("clGetEventInfo:2", SHARED),
    ("clWaitForEvents:2", DISCRETE),
    ("clGetEventProfilingInfo:6", DISCRETE),
    ("event:2", SHARED),
    ("event:5", DISCRETE),
]


def frames_on(result, backend):
    kernels = result.stats["Compute"]["Kernels"]
    return sum(kernel["Frames"] for kernel in kernels if (kernel["Name"], kernel["Backend"]) == ("scale", backend))


@pytest.fixture
def source(clips):
    return clips.pattern((132, 76), FRAMES)


@pytest.fixture
def job(downshift, source):
    def start(backend="opencl", status=0, **settings):
        return downshift("-i", source, "-o", "out.mp4", *JOB, "--backend", backend, "--stats=json", status=status,
                         env=icd(FAULT_IN="downshift", **settings))

    return start


@pytest.fixture
def assert_survived(clips, source, tmp_path):
    expected = media.frame_hashes(clips.transcoded(source, *JOB, "--backend", "c"))

    def check(result):
        assert "injected a fault" in result.stderr, str(result)
        (warning,) = warnings_in(result)
        assert "OpenCL" in warning
        assert media.frame_hashes(tmp_path / "out.mp4") == expected

    return check


@pytest.mark.parametrize("fault, device", FAULTS, ids=[fault for fault, _ in FAULTS])
def test_a_failing_call_is_named_and_changes_no_picture(job, assert_survived, fault, device):
    result = job(OPENCL_FAULT=fault, **device)
    assert_survived(result)
    name = fault.partition(":")[0]
    assert {"event": "a queued command"}.get(name, name) in warnings_in(result)[0]


@pytest.mark.sanitize
@pytest.mark.parametrize("device", [SHARED, DISCRETE], ids=["shared", "discrete"])
def test_the_failed_frame_and_the_rest_are_done_on_the_cpu(job, assert_survived, device):
    result = job(OPENCL_FAULT="event:3", **device)
    assert_survived(result)
    assert frames_on(result, "opencl") == 2
    assert sum(frames_on(result, backend) for backend in ("c", "avx2", "avx512", "neon")) == FRAMES - 2


@pytest.mark.parametrize("device", [SHARED, DISCRETE], ids=["shared", "discrete"])
def test_a_driver_that_fails_every_call_from_some_point_on(job, assert_survived, device):
    assert_survived(job(OPENCL_FAULT="clWaitForEvents:2++", **device))


SWEEPS = {
    "shared": (JOB, SHARED, "#", 5),
    "discrete": (JOB, DISCRETE, "nomem@#", 5),
    "for good": (JOB, DISCRETE, "#+", 11),
    "with a past": (TEMPORAL, DISCRETE, "#", 31),
    "with a past, for good": (TEMPORAL, SHARED, "nomem@#+", 67),
    "segments": ((*JOB, "--parallel", 2), DISCRETE, "#", 97),
    "events": (TEMPORAL, DISCRETE, "event:#", 2),
    "calls that never return": (JOB, DISCRETE, "hang@#", 37),
    "commands that never end": (TEMPORAL, SHARED, "hang@command:#", 23),
}


@pytest.fixture
def sweep_over(clips, source, tmp_path):
    def start(name, thinning=1):
        """OPENCL_SWEEP_STEP=1 tries every call."""
        job, device, plan, step = SWEEPS[name]
        clip = source
        if name == "segments":
            clip = clips.make(*segments.moving(1, 24, "132x76"), *segments.h264("keyint=5"))
        step = int(os.environ.get("OPENCL_SWEEP_STEP", step * thinning))
        return sweep("opencl", ("-i", clip, "-o", tmp_path / "out.mp4", *job, "--backend", "prefer-opencl"), plan, step,
                     icd(FAULT_QUICKLY=1, **device))

    return start


@pytest.mark.parametrize("name", SWEEPS)
def test_sweep_over_the_calls_of_a_job(sweep_over, name):
    assert len(sweep_over(name)) >= 3


@pytest.mark.sanitize
def test_a_job_is_freed_when_a_stuck_driver_goes_on(sweep_over):
    assert len(sweep_over("calls that never return", thinning=2)) >= 3


@pytest.mark.sanitize
@pytest.mark.parametrize("fault, device", [("event:4", SHARED), ("clEnqueueWriteBuffer:2", DISCRETE),
                                           ("clEnqueueReadBuffer:11", DISCRETE), ("clFlush:6", DISCRETE)])
def test_the_cpu_takes_over_temporal_filters(downshift, clips, source, tmp_path, fault, device):
    result = downshift("-i", source, "-o", "out.mp4", *TEMPORAL, "--backend", "opencl",
                       env=icd(FAULT_IN="downshift", OPENCL_FAULT=fault, **device))
    assert "injected a fault" in result.stderr and len(warnings_in(result)) == 1
    expected = clips.transcoded(source, *TEMPORAL, "--backend", "c")
    assert media.frame_hashes(tmp_path / "out.mp4") == media.frame_hashes(expected)


def test_a_failed_build_shows_the_compilers_log(job, assert_survived):
    result = job(OPENCL_FAULT="source:2")
    assert_survived(result)
    assert "unsharp" in warnings_in(result)[0]
    assert "name_that_is_not_declared" in result.stderr.partition("warning: ")[2]


@pytest.mark.parametrize("call", LISTING_CALLS)
def test_opencl_is_exit_3_if_listing_fails(job, call):
    assert f"{call} failed" in job(status=3, OPENCL_FAULT=f"{call}:1").stderr


@pytest.mark.parametrize("backend", ["auto", "simd", "c"])
def test_a_short_job_never_calls_the_driver(job, backend):
    assert "injected a fault" not in job(backend, OPENCL_FAULT=1, **DISCRETE).stderr


def test_a_kernel_may_allow_smaller_groups_than_its_device(job, clips, source, tmp_path):
    result = job(OPENCL_KERNEL_LIMIT=48)
    assert (warnings_in(result), frames_on(result, "opencl")) == ([], FRAMES)
    expected = clips.transcoded(source, *JOB, "--backend", "c")
    assert media.frame_hashes(tmp_path / "out.mp4") == media.frame_hashes(expected)


def test_kernels_fit_a_device_with_small_work_groups():
    run(BUILD / "test" / "checkasm", "--variant", "opencl", "--cases", 1, env=icd(OPENCL_GROUP_LIMIT=48))


@pytest.mark.sanitize
@pytest.mark.parametrize("program", ["compute_chain", "compute_past"])
def test_chains_on_a_device_with_memory_of_its_own(program):
    run(BUILD / "test" / "unit" / program, env=icd(**DISCRETE))


@pytest.mark.oclgrind
def test_chains_keep_the_rules_of_mapping():
    """Only oclgrind sees a kernel touch a mapped buffer, and its own device does not claim to share memory."""
    run(BUILD / "test" / "unit" / "compute_chain", env=icd(OPENCL_DISGUISE="shared"))


def programs_of(result):
    compute = result.stats["Compute"]
    assert (warnings_in(result), frames_on(result, "opencl")) == ([], FRAMES)
    return compute["ProgramsBuilt"], compute["ProgramsLoaded"]


def test_programs_are_kept_on_disk_and_rebuilt_if_unfit(job, transcode, source, tmp_path):
    expected = media.frame_hashes(transcode(source, *JOB, "--backend", "c"))

    def programs(**settings):
        pocl_cache = f"{os.environ['XDG_CACHE_HOME']}/pocl/kcache"
        result = job(XDG_CACHE_HOME=tmp_path / "cache", POCL_CACHE_DIR=pocl_cache, **DISCRETE, **settings)
        assert media.frame_hashes(tmp_path / "out.mp4") == expected
        return programs_of(result)

    assert programs() == (2, 0)
    assert programs() == (0, 2)
    scale, unsharp = sorted((tmp_path / "cache" / "downshift" / "opencl").iterdir())

    def flip(path, position):
        data = bytearray(path.read_bytes())
        data[position] ^= 1
        path.write_bytes(data)

    flip(scale, 8)  # Its key: as if from another driver or release.
    flip(unsharp, -100)
    assert programs() == (2, 0)
    scale.write_bytes(scale.read_bytes()[:50])
    assert programs() == (1, 1)
    assert programs(OPENCL_FAULT="clBuildProgram:1") == (1, 1)


def test_a_cache_that_cannot_be_written_is_skipped(job):
    assert [programs_of(job(**DISCRETE)) for _ in range(2)] == [(2, 0), (2, 0)]
