"""A driver that never answers costs a job a wait and one warning. test_opencl_faults.py sweeps over every call."""

import os
import signal
import subprocess
import time

import pytest

from support import media
from support.faults import warnings_in
from support.icd import DISCRETE, icd
from support.options import LOSSLESS, NO_CROP
from support.programs import DOWNSHIFT, TIMEOUT

JOB = (*NO_CROP, "-w", 66, "-l", 38, "--unsharp", *LOSSLESS)


def faulty(fault, seconds, **settings):
    return icd(FAULT_IN="downshift", OPENCL_FAULT=fault, DOWNSHIFT_DEVICE_SECONDS=seconds, **DISCRETE, **settings)


@pytest.fixture
def source(clips):
    return clips.pattern((132, 76), 7)


@pytest.fixture
def job(source):
    return "-i", source, "-o", "out.mp4", *JOB, "--backend", "opencl"


@pytest.fixture
def until_struck(downshift):
    """Runs the command with the shortest time limit that a busy machine does not pass before the fault is due."""
    def run(fault, *arguments, **settings):
        for seconds in 0.5, 2, 8, 32:
            result = downshift(*arguments, env=faulty(fault, seconds, **settings))
            if "injected a fault" in result.stderr.partition("warning: ")[0]:
                return result
        pytest.fail(str(result))

    return run


@pytest.mark.parametrize("fault, task", [
    ("command:9", "a picture"), ("clCreateContext:1", "starting"), ("clBuildProgram:2", "compiling"),
    ("clEnqueueMapBuffer:1", "allocating memory"), ("clReleaseContext:1", "closing"),
])
def test_the_job_ends_and_the_process_exits(until_struck, job, clips, source, tmp_path, fault, task):
    (warning,) = warnings_in(until_struck(f"hang@{fault}", *job))
    assert f"did not finish {task}" in warning
    expected = clips.transcoded(source, *JOB, "--backend", "c")
    assert media.frame_hashes(tmp_path / "out.mp4") == media.frame_hashes(expected)


@pytest.mark.parametrize("kind", ["hang", "crash"])
def test_a_drivers_exit_handler_cannot_change_the_status(downshift, job, kind):
    assert warnings_in(downshift(*job, env=faulty(f"{kind}@exit:1", 300))) == []


def test_later_jobs_do_not_wait_for_the_same_driver(until_struck, downshift, job, tmp_path):
    entry = downshift(*job, "--dry-run").stdout.strip()[1:-1]
    (tmp_path / "queue.json").write_text(f"[{entry}, {entry.replace('out.mp4', 'second.mp4')}]")
    first, second = warnings_in(until_struck("hang@clFlush:2", "--queue-import-file", "queue.json"))
    assert "did not finish" in first and "has still not answered" in second
    assert media.frame_hashes(tmp_path / "out.mp4") == media.frame_hashes(tmp_path / "second.mp4")


def test_time_for_which_the_process_is_stopped_does_not_count(job, tmp_path):
    """The driver takes 0.3 s of its own time over its first call, and the process is stopped meanwhile."""
    env = faulty("hang@clIcdGetPlatformIDsKHR:1", 5, FAULT_MS=300)
    with subprocess.Popen([str(word) for word in (DOWNSHIFT, *job)], cwd=tmp_path, stderr=subprocess.PIPE, text=True,
                          env={**os.environ, **{name: str(value) for name, value in env.items()}}) as process:
        assert any("injected a fault" in line for line in process.stderr)
        process.send_signal(signal.SIGSTOP)
        time.sleep(6)
        process.send_signal(signal.SIGCONT)
        assert "did not finish starting" not in process.stderr.read()
        assert process.wait(TIMEOUT) == 0
