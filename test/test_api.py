"""libhb as another program's build sees it. test/unit/run.c drives the API itself."""

import re

import pytest

from support.programs import BUILD, ROOT, run

INCLUDE = ROOT / "libhb" / "include"
HEADERS = sorted((INCLUDE / "handbrake").glob("*.h"))
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{INCLUDE}"]


@pytest.mark.parametrize("header", HEADERS, ids=lambda header: header.name)
@pytest.mark.parametrize("compiler", ["cc -x c -std=c99", "c++ -x c++ -std=c++11"], ids=["c", "c++"])
def test_header_compiles_alone(header, compiler):
    run(*compiler.split(), *STRICT, "-fsyntax-only", header)


def test_library_exports_what_the_headers_declare_and_nothing_else():
    declared = {name for header in HEADERS for name in re.findall(r"^HB_API [^(]*?(\w+)\(", header.read_text(), re.M)}
    exported = {line.split()[-1] for line in run("nm", "-D", "--defined-only", BUILD / "libhb.so").stdout.splitlines()}
    assert "hb_run_start" in declared
    assert exported == declared


def test_cpp_client_links_to_the_shared_library_alone(tmp_path):
    (tmp_path / "client.cpp").write_text("#include <handbrake/handbrake.h>\n#include <cstdio>\n"
                                         "int main() { std::puts(hb_library_version()); }\n")
    run("c++", *STRICT, "client.cpp", "-o", "client", f"-L{BUILD}", "-lhb", f"-Wl,-rpath,{BUILD}", cwd=tmp_path)
    assert re.fullmatch(r"\d+\.\d+\.\d+\n", run(tmp_path / "client").stdout)


def test_headers_can_be_included_with_harfbuzz(tmp_path):
    harfbuzz = run("pkg-config", "--cflags", "harfbuzz", status=None)
    if harfbuzz.returncode != 0:
        pytest.skip("HarfBuzz's development files are not installed")
    (tmp_path / "both.c").write_text("#include <handbrake/handbrake.h>\n#include <hb.h>\n")
    run("cc", *STRICT, *harfbuzz.stdout.split(), "-fsyntax-only", tmp_path / "both.c")
