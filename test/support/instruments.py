"""The environment in which the sanitizers and oclgrind watch a program, and turn any report into a failure."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path

import pytest

SUPPRESSIONS = Path(__file__).parent

# The sanitizers' default is 1, which is also the status of a cancelled job.
REPORT_STATUS = 99


def configure_sanitizers():
    """Does nothing to a build without them. Options that are already in the environment win."""
    for name, options in {
        "ASAN_OPTIONS": "detect_stack_use_after_return=1",
        "LSAN_OPTIONS": f"print_suppressions=0:suppressions='{SUPPRESSIONS}/lsan.supp'",
        "UBSAN_OPTIONS": "print_stacktrace=1",
        "TSAN_OPTIONS": f"halt_on_error=1:atexit_sleep_ms=0:suppressions='{SUPPRESSIONS}/tsan.supp'",
    }.items():
        os.environ[name] = f"exitcode={REPORT_STATUS}:{options}:{os.environ.get(name, '')}"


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


@contextlib.contextmanager
def oclgrind_watch():
    """Gives the environment for one program. Oclgrind leaves the exit status alone, so its log must be read."""
    if not is_using_oclgrind():
        yield {}
        return
    with tempfile.NamedTemporaryFile("r", errors="replace") as log:
        yield {"OCLGRIND_LOG": log.name}
        report = log.read()
        assert not report, f"oclgrind reports:\n{report}"
