"""The NEON kernels equal plain C: the kernel checker, built for 64-bit Arm and run in an emulator."""

import os
import re
import shutil

import pytest

from support.programs import BUILD, ROOT, run

COMPILER = "aarch64-linux-gnu-gcc"
EMULATOR = "qemu-aarch64"

pytestmark = pytest.mark.xdist_group("neon")


@pytest.fixture(scope="module")
def checker():
    for tool in COMPILER, EMULATOR:
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    if not os.path.isabs(run(COMPILER, "-print-file-name=libc.a").stdout):
        pytest.skip(f"{COMPILER} has no C library")
    folder = os.path.relpath(BUILD / "aarch64", ROOT)
    program = f"{folder}/test/checkasm-cpu"
    # Static, so that the emulator needs no Arm libraries. Flags meant for this machine's compiler are set aside.
    run("make", "--jobs=2", f"BUILD={folder}", f"CC={COMPILER}", "CFLAGS=-O2", "CPPFLAGS=", "LDFLAGS=-static",
        "SANITIZE=", program, cwd=ROOT)
    return ROOT / program


@pytest.mark.parametrize("kernel", sorted({source.parent.name for source in ROOT.glob("kernels/*/*_neon.c")}))
def test_neon_equals_c(checker, kernel):
    result = run(EMULATOR, checker, "--kernel", kernel, "--variant", "neon")
    assert re.search(rf"^{kernel} +neon +ok: [1-9]\d* cases$", result.stdout, re.MULTILINE), str(result)
