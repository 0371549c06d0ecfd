"""The environment in which the sanitizers and oclgrind watch a program, and turn any report into a failure."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

SUPPRESSIONS = Path(__file__).parent

# The sanitizers' default is 1, which is also the status of a cancelled job.
REPORT_STATUS = 99


def configure_sanitizers():
    """Does nothing to a build without them. Options that are already in the environment win."""
    for name, options in {
        # PoCL's LLVM gives its thread a signal stack from malloc(), which ASan would unmap as its own.
        "ASAN_OPTIONS": "detect_stack_use_after_return=1:use_sigaltstack=0",
        "LSAN_OPTIONS": f"print_suppressions=0:suppressions='{SUPPRESSIONS}/lsan.supp'",
        "UBSAN_OPTIONS": "print_stacktrace=1",
        # FFmpeg's threads order their memcpy(), memset() and memcmp() calls by atomics that TSan cannot see; no
        # suppression can name those calls without also hiding our callbacks. tsan_memory.h keeps ours watched.
        "TSAN_OPTIONS": "halt_on_error=1:atexit_sleep_ms=0:intercept_intrin=0:intercept_memcmp=0:"
                        f"suppressions='{SUPPRESSIONS}/tsan.supp'",
    }.items():
        os.environ[name] = f"exitcode={REPORT_STATUS}:{options}:{os.environ.get(name, '')}"


def keep_caches_in(folder):
    """Keeps drivers out of the user's home. Verdicts on them are kept, but a file blocks the folder of programs, so
    that every job compiles its own."""
    ours = folder / "downshift"
    if ours.is_file():
        ours.unlink()
    ours.mkdir(parents=True, exist_ok=True)
    (ours / "opencl").touch()
    # A busy machine must not leave a bad verdict behind.
    os.environ["DOWNSHIFT_PROBE_SECONDS"] = "300"
    os.environ.update(XDG_CACHE_HOME=str(folder), CUDA_CACHE_PATH=str(folder / "cuda"))


def use_oclgrind():
    """Makes oclgrind's simulator the only OpenCL driver of every program started from now on."""
    command = shutil.which("oclgrind")
    drivers = list(Path(command).resolve().parents[1].glob("lib*/**/liboclgrind-rt-icd.so")) if command else []
    if not drivers:
        raise pytest.UsageError("--oclgrind needs the package oclgrind")
    os.environ.update(OCL_ICD_VENDORS=str(drivers[0]), OCLGRIND_DATA_RACES="1", OCLGRIND_CHECK_API="1",
                      OCLGRIND_MAX_ERRORS="5")


def is_using_oclgrind():
    return "OCLGRIND_DATA_RACES" in os.environ


def run_watched(command, env, **options):
    """subprocess.run() with the output captured. Oclgrind leaves the exit status alone, so its reports are read."""
    if not is_using_oclgrind():
        return subprocess.run(command, env=env, capture_output=True, **options)

    with tempfile.TemporaryDirectory() as folder:
        # A pipe, because each new context would empty a file.
        path = f"{folder}/log"
        os.mkfifo(path)
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as log:
            done = subprocess.run(command, env={**env, "OCLGRIND_LOG": path}, capture_output=True, **options)
            report = log.read()

    # A call that it refuses is reported on stderr instead.
    if b"Oclgrind - OpenCL runtime error" in done.stderr:
        report += done.stderr
    assert not report, f"oclgrind reports on {command}:\n{report.decode(errors='replace')}"
    return done
