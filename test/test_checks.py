"""The project's own checks find the faults that they are there for."""

import os
import shutil

import pytest

from support import instruments
from support.programs import ROOT, run

HEADERS = ["libhb/include/handbrake/run.h", "kernels/kernel.h", "libhb/base/log.h", "libhb/codec/encoder.h",
           "libhb/engine/scan.h"]


def check_layers(root, path, text, status):
    for name, content in {**dict.fromkeys(HEADERS, ""), path: text}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"/* A first line. */\n{content}\n")
    return run(ROOT / "scripts" / "check-layers", root, status=status)


@pytest.mark.parametrize("path, text", [
    ("libhb/base/a.c", '#include "libhb/engine/scan.h"'),
    ("libhb/base/a.c", '#include "../engine/scan.h"'),
    ("libhb/filter/a.c", '#include "libhb/codec/encoder.h"'),
    ("apps/cli/a.c", '#include "libhb/base/log.h"'),
    ("libhb/include/handbrake/a.h", "#include <jansson.h>"),
    ("libhb/include/handbrake/a.h", '#include "kernels/kernel.h"'),
    ("kernels/scale/a.c", "#include <libavutil/frame.h>"),
    ("libhb/filter/a.c", "clFinish(queue);"),
    ("libhb/engine/a.c", "#include <CL/cl.h>"),
    ("libhb/filter/a.c", "hb_kernel_scale.plan(params, shape, tables);"),
    ("libhb/codec/a.c", "#if LIBAVCODEC_VERSION_MAJOR < 60"),
])
def test_layer_check_names_the_line_at_fault(tmp_path, path, text):
    assert check_layers(tmp_path, path, text, status=1).stderr.startswith(f"{path}:2: ")


@pytest.mark.parametrize("path, text", [
    ("libhb/engine/a.c", '#include "libhb/codec/encoder.h"'),
    ("apps/cli/a.c", "#include <handbrake/run.h>\n#include <jansson.h>"),
    ("libhb/compute/opencl/a.c", "clFinish(queue);"),
    ("libhb/filter/a.c", "/* No clFinish() here. */"),
])
def test_layer_check_allows(tmp_path, path, text):
    assert not check_layers(tmp_path, path, text, status=0).stderr


@pytest.mark.parametrize("name, fault", [("hb_buffer_create", "is also HarfBuzz's"), ("scale", "does not start")])
def test_name_check_finds(tmp_path, name, fault):
    if run("pkg-config", "--exists", "harfbuzz", status=None).returncode != 0:
        pytest.skip("HarfBuzz's development files are not installed")
    (tmp_path / "a.c").write_text(f"void hb_run_start(void) {{}} void {name}(void) {{}}")
    run("cc", "-c", "a.c", cwd=tmp_path)
    assert run(ROOT / "scripts" / "check-names", tmp_path / "a.o", status=1).stderr.startswith(f"{name} {fault}")


@pytest.mark.parametrize("fault, report", [("race", "data race"), ("mapped", "mapped"), ("call", "CL_INVALID_ARG")])
def test_oclgrind_report_fails_a_test(tmp_path, monkeypatch, fault, report):
    if not shutil.which("oclgrind"):
        pytest.skip("oclgrind is not installed")
    program = tmp_path / "faulty"
    run("cc", "-DCL_TARGET_OPENCL_VERSION=120", ROOT / "test/support/faulty_opencl.c", "-lOpenCL", "-o", program)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    instruments.use_oclgrind()

    run(program)
    with pytest.raises(AssertionError, match=report):
        run(program, fault)
