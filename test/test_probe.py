"""Drivers are tried out in the probe program, and what is learnt and compiled is cached. See also unit/probe.c."""

import concurrent.futures
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support import media
from support.icd import DISCRETE, icd
from support.options import LOSSLESS, NO_CROP
from support.programs import BUILD, DOWNSHIFT, TIMEOUT, run

FRAMES = 7
JOB = (*NO_CROP, "-w", 66, "-l", 38, "--unsharp", *LOSSLESS)
ADVICE = "`downshift --list-devices` tries it again"
CRASH, HANG = "crash@clIcdGetPlatformIDsKHR:1", "hang@clIcdGetPlatformIDsKHR:1"
MINUTE, DAY = 60, 24 * 60 * 60


def trials_in(result):
    return [line.split()[-3] for line in result.stderr.splitlines() if "Trying out a driver" in line]


def warnings_in(result):
    return [line for line in result.stderr.splitlines() if line.startswith("warning: ")]


def backends(result):
    return {kernel["Backend"] for kernel in result.stats["Compute"]["Kernels"]}


def programs_of(result):
    return result.stats["Compute"]["ProgramsBuilt"], result.stats["Compute"]["ProgramsLoaded"]


def age(folder, seconds):
    for path in folder.iterdir():
        os.utime(path, (time.time() - seconds,) * 2)


def library_that_calls(call, folder):
    (folder / "cuda.c").write_text("#include <signal.h>\n#include <unistd.h>\n"
                                   f"__attribute__((constructor)) static void start(void) {{ {call}; }}\n")
    run("cc", "-shared", "-fPIC", "cuda.c", "-o", "libcuda.so.1", cwd=folder)
    return folder / "libcuda.so.1"


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache" / "downshift"


@pytest.fixture
def machine(cache):
    """An `env` with an empty cache, whose GPU has its fault in every process: to load it would be the job's end."""
    def make(fault=None, **settings):
        own = {"XDG_CACHE_HOME": cache.parent, "POCL_CACHE_DIR": f"{os.environ['XDG_CACHE_HOME']}/pocl/kcache"}
        faults = {"OPENCL_FAULT": fault, "FAULT_IN_PROBE": 1} if fault else {}
        return {name: str(value) for name, value in {**icd(**DISCRETE), **own, **faults, **settings}.items()}

    return make


@pytest.fixture
def arguments(clips):
    return [str(word) for word in ("-i", clips.pattern((132, 76), FRAMES), *JOB, "--stats=json", "--verbose=2")]


@pytest.fixture
def assert_right(clips, tmp_path):
    expected = media.frame_hashes(clips.transcoded(clips.pattern((132, 76), FRAMES), *JOB, "--backend", "c"))

    def check(name="out.mp4"):
        assert media.frame_hashes(tmp_path / name) == expected

    return check


@pytest.fixture
def job(arguments, tmp_path):
    def start(env, *more, status=0, program=DOWNSHIFT, backend="opencl", output="out.mp4"):
        return run(program, *arguments, "-o", output, "--backend", backend, *more, status=status, env=env, cwd=tmp_path)

    return start


@pytest.fixture
def long_job(clips, tmp_path):
    """Starts a job that is long enough for the automatic back end to want a GPU. The test kills it."""
    second = clips.make("-f", "lavfi", "-i", "color=gray:1920x1080:rate=25:duration=1", "-c:v", "libx264",
                        "-preset", "ultrafast")
    words = ("-i", clips.make("-stream_loop", 999, "-i", second, "-c", "copy"), "-o", tmp_path / "long.mp4", *JOB)
    commands = []

    def start(env, *more):
        commands.append(subprocess.Popen([DOWNSHIFT, *map(str, words), "--verbose=2", *more], env={**os.environ, **env},
                                         stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                         text=True))
        return commands[-1]

    yield start
    for command in commands:
        command.kill()
        command.communicate()


def test_the_probe_needs_no_ffmpeg_and_nothing_needs_the_loader():
    assert "libav" not in run("ldd", BUILD / "downshift-probe").stdout
    assert "libOpenCL" not in run("readelf", "--dynamic", BUILD / "libhb.so", BUILD / "downshift-probe").stdout


@pytest.mark.parametrize("fault, reason", [
    (CRASH, "the driver crashed in a trial (signal 11)"),
    (HANG, "the driver did not answer within 1 s"),
    ("clGetDeviceIDs:1", "clGetDeviceIDs failed with CL_OUT_OF_RESOURCES"),
    ("crash@clBuildProgram:1", "the driver crashed in a trial (signal 11)"),
    ("nomem@clCreateContext:1", "in a self-test, clCreateContext failed with CL_OUT_OF_HOST_MEMORY"),
    ("pixels:2", "it computed wrong pixels in a self-test"),
])
def test_a_bad_driver_is_explained_and_remembered(downshift, job, machine, assert_right, fault, reason):
    env = machine(fault, **({"DOWNSHIFT_PROBE_SECONDS": 1} if fault == HANG else {}))
    assert reason in downshift("--list-devices", env=env).stdout
    refused = job(env, status=3)
    assert reason in refused.stderr and ADVICE in refused.stderr and trials_in(refused) == []

    result = job(env, backend="prefer-opencl")
    (warning,) = warnings_in(result)
    assert reason in warning and "opencl" not in backends(result) and "injected" not in result.stderr
    assert_right()


def test_a_drivers_words_stay_text(downshift, machine):
    env = machine("clCreateContext:1", OPENCL_VERSION=os.fsdecode("Arc™ ".encode() + b"\xff\x1b"),
                  OCL_ICD_FILENAMES=os.fsdecode(b"/absent/\xe9.so"))
    listing = downshift("--list-devices", env=env).stdout
    assert r"driver Arc™ \xff\x1b" in listing and "/absent/?.so" in listing and r"/absent/\xe9.so" in listing


def test_a_bad_driver_does_not_hide_a_good_one(job, machine, assert_right):
    result = job(machine(CRASH, OCL_ICD_FILENAMES=BUILD / "test" / "opencl_faults.so", OCL_ICD_VENDORS="pocl.icd"))
    assert backends(result) == {"opencl"} and "passing over opencl_faults.so: the driver crashed" in result.stderr
    assert_right()


def test_a_gpu_with_wrong_pixels_yields_to_the_next_device(job, machine, assert_right):
    env = machine("pixels:1+", OCL_ICD_FILENAMES=BUILD / "test" / "opencl_faults.so", OCL_ICD_VENDORS="pocl.icd")
    assert backends(job(env)) == {"opencl"}
    assert_right()
    assert "wrong pixels" in job(env, "--opencl-device", 0, status=3).stderr


@pytest.mark.parametrize("more", [(), ("--nlmeans=y-strength=20:y-frame-count=3", "--stretch-contrast=clip=10")],
                         ids=["plain", "temporal"])
def test_a_jobs_own_kernels_are_checked_on_its_pictures(downshift, clips, tmp_path, more):
    """The probe is spared this fault."""
    source = clips.pattern((132, 76), FRAMES)
    flags = (*NO_CROP, *LOSSLESS, *more) if more else JOB
    expected = media.frame_hashes(clips.transcoded(source, *flags, "--backend", "c"))
    for fault, warnings in (({}, 0), ({"OPENCL_FAULT": "pixels:1+"}, 1)):
        result = downshift("-i", source, "-o", "out.mp4", *flags, "--backend", "opencl", "--stats=json",
                           env=icd(**DISCRETE, **fault))
        assert ["wrong pixels" in line for line in warnings_in(result)] == [True] * warnings
        assert result.stats["Compute"]["SpotChecks"] == 1
        assert media.frame_hashes(tmp_path / "out.mp4") == expected


def test_a_black_opening_does_not_use_up_the_check(downshift, clips, tmp_path):
    source = clips.make("-i", clips.pattern((132, 76), FRAMES), "-vf", "drawbox=t=fill:enable='lt(n,3)'", "-qp", 0)
    result = downshift("-i", source, "-o", "out.mp4", *JOB, "--backend", "opencl", "--stats=json",
                       env=icd(**DISCRETE, OPENCL_FAULT="pixels:7+"))
    assert (len(warnings_in(result)), result.stats["Compute"]["SpotChecks"]) == (1, 2)
    expected = clips.transcoded(source, *JOB, "--backend", "c")
    assert media.frame_hashes(tmp_path / "out.mp4") == media.frame_hashes(expected)


def test_auto_warns_of_a_crashing_driver_and_carries_on(long_job, machine):
    lines = long_job(machine(CRASH)).stdout
    assert "the driver crashed" in next(line for line in lines if "warning: OpenCL" in line)
    assert next(line for line in lines if "Encoding:" in line)


def test_auto_moves_to_a_gpu_once_it_has_passed(long_job, machine):
    lines = long_job(machine()).stdout
    events = (line for line in lines if "Trying out" in line and "nvdec" not in line or "Moving the kernels" in line)
    assert " list " in next(events) and " test " in next(events) and "Moving" in next(events)


def test_a_crash_is_not_held_against_a_driver_that_is_not_there(long_job, machine, tmp_path):
    command = long_job(machine(OCL_ICD_VENDORS=tmp_path), "--disable-hw-decoding")
    assert any("no GPU, so the kernels stay" in line for line in command.stdout)
    command.send_signal(signal.SIGABRT)
    assert command.wait(TIMEOUT) == -signal.SIGABRT
    assert not list(tmp_path.glob(".downshift-crash-*"))


def probes_of(pid):
    def is_probe(process):
        try:
            name, fields = (process / "stat").read_text().rsplit(")", 1)
        except OSError:
            return False
        return name.endswith("(downshift-probe") and fields.split()[1] == str(pid)

    return [process for process in Path("/proc").glob("[0-9]*") if is_probe(process)]


def is_running(process):
    try:
        return bool((process / "cmdline").read_bytes())
    except OSError:
        return False


def eventually(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def test_the_cpu_works_during_a_trial_which_dies_with_the_job(long_job, machine, cache):
    command = long_job(machine(HANG, DOWNSHIFT_PROBE_SECONDS=DAY))
    next(line for line in command.stdout if " list " in line)
    progress = (line.split("%")[0] for line in command.stdout if "Encoding:" in line)
    first = next(progress)
    assert next(later for later in progress if later != first)
    (probe,) = eventually(lambda: probes_of(command.pid))
    command.kill()
    eventually(lambda: not is_running(probe))
    assert not list(cache.glob("drivers/list-*"))


def test_a_good_verdict_lasts_until_the_driver_changes(job, machine, cache, tmp_path):
    library = Path(shutil.copy(BUILD / "test" / "opencl_faults.so", tmp_path))

    def trials(**settings):
        return trials_in(job(machine(OCL_ICD_VENDORS=library.name, LD_LIBRARY_PATH=tmp_path, **settings)))

    assert trials() == ["list", "test"]
    age(cache / "drivers", 1000 * DAY)
    assert trials() == []
    os.utime(library, (1, 1))
    assert trials() == ["list", "test"]
    assert trials(CUDA_VISIBLE_DEVICES=1) == ["list", "test"]
    # Neither its file nor a variable that is watched gives this upgrade away.
    assert trials(OPENCL_VERSION="2") == ["list", "test"]
    assert len(list(cache.glob("drivers/*"))) == 4


@pytest.mark.parametrize("fault, holds, lapses", [
    (HANG, 5 * MINUTE, 11 * MINUTE),
    ("nomem@clCreateContext:1", 5 * MINUTE, 11 * MINUTE),
    (CRASH, DAY // 2, 2 * DAY),
    ("pixels:2", 1000 * DAY, None),
])
def test_a_bad_verdict_ends(downshift, job, machine, cache, fault, holds, lapses):
    job(machine(fault, **({"DOWNSHIFT_PROBE_SECONDS": 1} if fault == HANG else {})), status=3)
    age(cache / "drivers", holds)
    assert trials_in(job(machine(), status=3)) == []
    if lapses:
        age(cache / "drivers", lapses)
    else:
        assert "used by default: it is the best GPU" in downshift("--list-devices", env=machine()).stdout
    assert backends(job(machine())) == {"opencl"}


@pytest.mark.parametrize("fault, terms", [(HANG, (10 * MINUTE, DAY)), (CRASH, (DAY,))])
def test_a_verdict_that_repeats_lasts_longer_and_then_for_good(downshift, job, machine, cache, fault, terms):
    env = machine(fault, **({"DOWNSHIFT_PROBE_SECONDS": 1} if fault == HANG else {}))
    job(env, status=3)
    downshift("--list-devices", env=env)  # Too soon to be a repeat.
    for term in terms:
        age(cache / "drivers", term / 2)
        assert trials_in(job(env, status=3)) == []
        age(cache / "drivers", term * 1.1)
        assert trials_in(job(env, status=3)) == ["list"]
    age(cache / "drivers", 1000 * DAY)
    assert trials_in(job(env, status=3)) == []


def test_short_jobs_get_past_a_driver_that_hangs(long_job, machine, cache, tmp_path):
    """As NVIDIA's would, it holds up both OpenCL and NVDEC. The other GPU's fault shows that a chain has taken it."""
    hung = library_that_calls("pause()", tmp_path)
    env = machine("clCreateKernel:1", FAULT_IN="downshift", LD_LIBRARY_PATH=tmp_path, OCL_ICD_FILENAMES=hung,
                  DOWNSHIFT_PROBE_SECONDS=DAY)

    def cut_trials_short():
        commands = [long_job(env, "--backend", "opencl"),
                    long_job(env, "--backend", "simd", "--enable-hw-decoding", "nvdec", "-o", tmp_path / "other.mp4")]
        for command in commands:
            assert any("Trying out" in line for line in command.stdout)
        time.sleep(3)
        for command in commands:
            command.send_signal(signal.SIGINT)
            assert command.wait(TIMEOUT) == 1
        return len(list(cache.glob("drivers/[ln]*"))) == 2

    eventually(cut_trials_short)  # A canceled job does not wait long for a busy disk.
    awaited = {f"list {hung}", "passing over libcuda.so.1", "injected a fault in clCreateKernel"}
    for line in long_job(env).stdout:
        awaited = {words for words in awaited if words not in line}
        if not awaited:
            break
    assert not awaited


def test_a_verdict_under_low_limits_is_not_everyones(arguments, job, machine, tmp_path):
    run("prlimit", "--nofile=200", DOWNSHIFT, *arguments, "--backend", "opencl", "-o", tmp_path / "out.mp4", status=3,
        env=machine(CRASH))
    assert backends(job(machine())) == {"opencl"}


def test_damaged_caches_are_rebuilt(job, machine, cache, assert_right, tmp_path):
    job(machine())
    files = sorted(cache.glob("*/*"))
    assert [path.name.split("-")[0] for path in files] == ["list", "test", "scale", "unsharp"]
    victim = tmp_path / "victim"
    victim.write_text("mine")

    def flip(path):
        data = bytearray(path.read_bytes())
        data[-1] ^= 1
        path.write_bytes(data)

    def raise_version(path):
        path.write_bytes(b"\2" + path.read_bytes()[1:])

    def replace_by(make):
        return lambda path: (path.unlink(), make(path))

    for damages in ((flip, lambda path: os.truncate(path, 40), replace_by(os.mkfifo), raise_version),
                    (replace_by(Path.mkdir), replace_by(lambda path: path.symlink_to(victim)), flip, Path.unlink)):
        for damage, path in zip(damages, files):
            damage(path)
        result = job(machine())
        assert (trials_in(result), programs_of(result), warnings_in(result)) == (["list", "test"], (2, 0), [])
        assert_right()
    result = job(machine())
    assert (trials_in(result), programs_of(result), victim.read_text()) == ([], (0, 2), "mine")


def test_a_read_only_cache_is_read_and_skipped_when_stale(job, machine, cache, assert_right, tmp_path):
    as_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else ["env"]
    if not shutil.which(as_user[0]) or run(*as_user, "true", status=None).returncode != 0:
        pytest.skip("root cannot give up its right to write here")
    wrapper = tmp_path / "as-user"
    wrapper.write_text(f"#!/bin/sh\nexec {' '.join(as_user)} '{DOWNSHIFT}' \"$@\"\n")
    wrapper.chmod(0o755)

    job(machine())
    contents = {path: path.read_bytes() for path in cache.glob("*/*")}
    run("chmod", "-R", "a-w", cache)
    result = job(machine(), program=wrapper)
    assert (trials_in(result), programs_of(result)) == ([], (0, 2))
    result = job(machine(OPENCL_VERSION="2"), program=wrapper)
    assert (trials_in(result), programs_of(result), warnings_in(result)) == (["list", "test"], (2, 0), [])
    assert_right()
    assert {path: path.read_bytes() for path in cache.glob("*/*")} == contents
    run("chmod", "-R", "u+w", cache)


@pytest.mark.parametrize("attempt", range(int(os.environ.get("CACHE_RACES", 1))))
def test_processes_fill_the_caches_at_once(job, machine, cache, assert_right, attempt):
    outputs = [f"{number}.mp4" for number in range(3)]
    with concurrent.futures.ThreadPoolExecutor(len(outputs)) as pool:
        results = list(pool.map(lambda output: job(machine(), output=output), outputs))
    for output, result in zip(outputs, results):
        assert (backends(result), warnings_in(result)) == ({"opencl"}, [])
        assert_right(output)
    result = job(machine())
    assert (trials_in(result), programs_of(result), len(list(cache.glob("*/*")))) == ([], (0, 2), 4)


@pytest.mark.parametrize("fault, status", [(None, 0), (CRASH, 3)])
def test_a_host_that_ignores_its_children_and_has_no_streams(arguments, machine, tmp_path, fault, status):
    def neglect():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        os.closerange(0, 3)

    command = [DOWNSHIFT, *arguments, "--backend", "opencl", "-o", tmp_path / "out.mp4"]
    env = {**os.environ, **machine(fault, DOWNSHIFT_PROBE_SECONDS=DAY)}
    assert subprocess.run(command, env=env, preexec_fn=neglect, timeout=TIMEOUT).returncode == status


def test_the_probe_is_found_beside_the_program_and_missed_clearly(job, machine, cache, tmp_path):
    for name, folder in (("downshift", "bin"), ("libhb.so.0", "lib")):
        (tmp_path / folder).mkdir()
        shutil.copy(BUILD / name, tmp_path / folder)
    options = {"env": machine(LD_LIBRARY_PATH=tmp_path / "lib"), "program": tmp_path / "bin" / "downshift"}
    assert "downshift-probe, which tries drivers out, is neither" in job(status=3, **options).stderr
    assert not cache.exists()
    shutil.copy(BUILD / "downshift-probe", tmp_path / "bin")
    assert backends(job(**options)) == {"opencl"}


@pytest.mark.parametrize("call, reason", [("raise(SIGSEGV)", "crashed"), ("pause()", "did not answer")])
def test_a_bad_cuda_driver_leaves_decoding_to_the_cpu(downshift, job, machine, assert_right, tmp_path, call, reason):
    library_that_calls(call, tmp_path)
    limit = {"DOWNSHIFT_PROBE_SECONDS": 1} if "pause" in call else {}
    env = machine(LD_LIBRARY_PATH=tmp_path, OCL_ICD_VENDORS=tmp_path, **limit)
    result = job(env, "--enable-hw-decoding", "nvdec", backend="simd")
    (warning,) = warnings_in(result)
    assert "NVDEC" in warning and reason in warning and ADVICE in warning and trials_in(result) == ["nvdec"]
    assert_right()
    assert f"No NVDEC: the driver {reason}" in downshift("--list-devices", env=env).stdout
