"""The C tests: each case of each cmocka program in test/unit, and the kernel checker."""

import functools
import re

import pytest

from support.instruments import is_using_oclgrind
from support.programs import BUILD, ROOT, run

pytestmark = [pytest.mark.sanitize, pytest.mark.every_case]

SOURCES = sorted((ROOT / "test" / "unit").glob("*.c"))

# Slow under TSan, which has nothing to find in a program that does not link pthread_create().
UNTHREADED = {"blur", "color", "cube", "orient", "preset_import", "preset_list", "scale", "scale_accuracy",
              "unsharp"}


def cases_in(source):
    return sorted(set(re.findall(r"\bcmocka_unit_test\w*\(\s*(\w+)", source.read_text())))


def on_one_worker(source, *values):
    """A program runs once for all its cases."""
    marks = [pytest.mark.no_threads] if source.stem in UNTHREADED else []
    return pytest.param(source.stem, *values, marks=[pytest.mark.xdist_group(source.stem), *marks])


@functools.cache
def result_of(program):
    return run(BUILD / "test" / "unit" / program, status=None, env={"CMOCKA_MESSAGE_OUTPUT": "STDOUT"})


@pytest.mark.parametrize("program, case",
                         [on_one_worker(source, case) for source in SOURCES for case in cases_in(source)])
def test_case(program, case):
    result = result_of(program)
    outcomes = set(re.findall(rf"^\[ *(OK|FAILED|SKIPPED) *\] {case}$", result.stdout + result.stderr, re.MULTILINE))
    if outcomes == {"SKIPPED"}:
        pytest.skip(f"{program} skipped {case}")
    assert outcomes - {"SKIPPED"} == {"OK"}, str(result)


@pytest.mark.parametrize("program", [on_one_worker(source) for source in SOURCES])
def test_program_exits_cleanly(program):
    """A leak shows only here, and so does a case that is listed through a macro."""
    result = result_of(program)
    assert result.returncode == 0, str(result)


@pytest.mark.no_threads
def test_every_kernel_variant_equals_c():
    run(BUILD / "test" / "checkasm", "--cpu-only")


@pytest.mark.oclgrind
def test_opencl_kernels_are_checked_too():
    """The checker skips a back end that cannot run, unless it is named."""
    run(BUILD / "test" / "checkasm", "--variant", "opencl", *(("--cases", 3) if is_using_oclgrind() else ()))
