"""After a driver has crashed a job, its next run stays on the CPU."""

import os
import signal
import subprocess

import pytest

from support import media, segments
from support.faults import warnings_in
from support.icd import DISCRETE, icd
from support.options import LOSSLESS, NO_CROP
from support.programs import DOWNSHIFT, TIMEOUT

JOB = (*NO_CROP, "-w", 66, "-l", 38, "--unsharp", *LOSSLESS)


def faulty(fault):
    return icd(FAULT_IN="downshift", OPENCL_FAULT=fault, **DISCRETE)


@pytest.fixture
def source(clips):
    return clips.make(*segments.moving(1, 24, "132x76"), *segments.h264("keyint=5"))


@pytest.fixture
def job(source):
    return "-i", source, "-o", "out.mp4", *JOB, "--backend", "opencl", "--stats=json"


def notes_in(folder):
    return list(folder.glob(".downshift-crash-*"))


@pytest.mark.parametrize("options, resumed", [(("--parallel", 1), True), (("--no-segments",), False)],
                         ids=["segments", "one piece"])
def test_the_next_run_is_on_the_cpu_and_says_why(downshift, job, clips, source, tmp_path, options, resumed):
    crash = faulty("crash@clEnqueueReadBuffer:22")
    downshift(*job, *options, env=crash, status=-signal.SIGSEGV)
    (note,) = notes_in(tmp_path)
    assert note.read_text() == "downshift crash note 1\nSIGSEGV\n"

    result = downshift(*job, *options, "--enable-hw-decoding", "nvdec", env=faulty("crash@1"))
    (warning,) = warnings_in(result)
    assert "crashed (SIGSEGV)" in warning and note.name in warning
    assert (result.stats["Compute"]["Device"], result.stats["Segments"]["Resumed"] > 0) == (None, resumed)
    expected = clips.transcoded(source, *JOB, "--backend", "c")
    assert media.frame_hashes(tmp_path / "out.mp4") == media.frame_hashes(expected)
    assert os.listdir(tmp_path) == ["out.mp4"]


@pytest.mark.parametrize("number, status, is_crash", [
    (signal.SIGKILL, -signal.SIGKILL, False), (signal.SIGINT, 1, False), (signal.SIGABRT, -signal.SIGABRT, True),
], ids=["SIGKILL", "SIGINT", "SIGABRT"])
def test_only_a_fault_is_a_crash(job, tmp_path, number, status, is_crash):
    env = {name: str(value) for name, value in faulty("hang@clIcdGetPlatformIDsKHR:1").items()}
    with subprocess.Popen([str(word) for word in (DOWNSHIFT, *job)], cwd=tmp_path, stderr=subprocess.PIPE, text=True,
                          env={**os.environ, **env}) as process:
        assert any("injected a fault" in line for line in process.stderr)
        process.send_signal(number)
        assert process.wait(TIMEOUT) == status
    assert len(notes_in(tmp_path)) == is_crash


def test_an_abort_is_noted_though_the_compiler_has_taken_the_signals(downshift, job, tmp_path):
    downshift(*job, env=faulty("abort@clEnqueueNDRangeKernel:2"), status=-signal.SIGABRT)
    (note,) = notes_in(tmp_path)
    assert note.read_text() == "downshift crash note 1\nSIGABRT\n"


def test_a_note_binds_only_its_own_job_and_may_be_damaged(downshift, job, tmp_path):
    downshift(*job, env=faulty("crash@clCreateContext:1"), status=-signal.SIGSEGV)
    assert downshift(*job, "-o", "other.mp4", env=icd(**DISCRETE)).stats["Compute"]["Device"]
    notes_in(tmp_path)[0].write_bytes(b"")
    assert "crashed (a fault)" in downshift(*job, env=faulty("crash@1")).stderr
