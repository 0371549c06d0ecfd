"""libhb as another program's build sees it. test/unit/run.c and handle.c drive the API itself."""

import re

import pytest

from support import media
from support.programs import BUILD, ROOT, run

INCLUDE = ROOT / "libhb" / "include"
HEADERS = sorted((INCLUDE / "handbrake").glob("*.h"))
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{INCLUDE}"]


@pytest.mark.parametrize("header", HEADERS, ids=lambda header: header.name)
@pytest.mark.parametrize("compiler", ["cc -x c -std=c99", "c++ -x c++ -std=c++11"], ids=["c", "c++"])
def test_header_compiles_alone(header, compiler):
    run(*compiler.split(), *STRICT, "-fsyntax-only", header)


def test_a_client_of_handbrakes_header_needs_no_other(tmp_path):
    (tmp_path / "client.c").write_text("""#include <handbrake/handbrake.h>
        static void say(const char *message) { puts(message); }
        int main(void) {
            hb_handle_t *h = hb_init(HB_DEBUG_NONE);
            hb_register_error_handler(say);
            hb_snooze(1);
            free(hb_presets_read_file_json("absent.json"));
            hb_close(&h);
        }""")
    run("cc", *STRICT, "client.c", "-o", "client", f"-L{BUILD}", "-lhb", f"-Wl,-rpath,{BUILD}", cwd=tmp_path)
    assert "absent.json" in run(tmp_path / "client", cwd=tmp_path).stdout


def exported_names():
    return run("nm", "--dynamic", "--defined-only", "--format=just-symbols", BUILD / "libhb.so").stdout.split()


def test_library_exports_what_the_headers_declare_and_nothing_else():
    declared = {name for header in HEADERS for name in re.findall(r"^HB_API [^(]*?(\w+)\(", header.read_text(), re.M)}
    assert "hb_run_start" in declared
    assert set(exported_names()) == declared


def test_soname_and_exports_are_those_recorded():
    """After adding a function, run scripts/record-symbols."""
    soname, *names = (ROOT / "libhb" / "libhb.symbols").read_text().split()
    assert re.fullmatch(r"libhb\.so\.\d+", soname)
    assert re.search(r"SONAME +(\S+)", run("objdump", "-p", BUILD / "libhb.so").stdout)[1] == soname
    assert sorted(exported_names()) == names


def test_library_has_no_means_to_print_exit_or_take_signals():
    used = run("nm", "--dynamic", "--undefined-only", "--format=just-symbols", BUILD / "libhb.so").stdout.split()
    names = {name.split("@")[0] for name in used}
    assert "pthread_create" in names
    assert not names & {"stdout", "printf", "__printf_chk", "puts", "perror", "stderr", "exit", "_exit", "signal",
                        "sigaction"}


def test_layouts_are_handbrakes(tmp_path):
    """Bindings from other languages spell them out."""
    layouts = {
        "hb_state_t": (104, {"param.scanning.title_count": 24, "param.working": 32, "param.working.progress": 44,
                             "param.working.eta_seconds": 56, "param.working.paused": 80, "param.working.error": 88}),
        "hb_image_t": (168, {"width": 8, "data": 32, "plane[0].stride": 56, "plane[1]": 72}),
        "hb_encoder_t": (32, {"long_name": 16, "codec": 24, "muxers": 28}),
        "hb_container_t": (40, {"default_extension": 24, "format": 32}),
        "hb_geometry_settings_t": (84, {"crop": 20, "pad": 36, "maxWidth": 52, "geometry.par.den": 80}),
    }
    checks = [f"sizeof({name}) == {size}" for name, (size, _) in layouts.items()]
    checks += [f"offsetof({name}, {member}) == {at}" for name, (_, members) in layouts.items()
               for member, at in members.items()]
    (tmp_path / "layouts.c").write_text("#include <handbrake/handbrake.h>\n#include <stddef.h>\n" + "".join(
        f'_Static_assert(sizeof(void *) != 8 || {check}, "{check}");\n' for check in checks))
    run("cc", *STRICT, "-fsyntax-only", tmp_path / "layouts.c")


@pytest.mark.parametrize("compiler", ["cc -x c -std=c11", "c++ -x c++ -std=c++11"], ids=["c", "c++"])
def test_example_transcodes_and_the_library_prints_nothing(clips, tmp_path, compiler):
    run(*compiler.split(), *STRICT, ROOT / "examples" / "transcode.c", "-o", "example", f"-L{BUILD}", "-lhb",
        "-ljansson", "-pthread", f"-Wl,-rpath,{BUILD},--allow-shlib-undefined", cwd=tmp_path)
    source = clips.pattern()
    result = run(tmp_path / "example", source, "out.mp4", '{"VideoQualitySlider": 0}', cwd=tmp_path)
    assert re.fullmatch(r"0%\n(\d+%\n)*100%\nFinished: no error\n", result.stdout) and result.stderr == ""
    assert media.frame_hashes(tmp_path / "out.mp4") == media.frame_hashes(source)

    broken = clips.holding(source.read_bytes()[:100], "mp4")
    result = run(tmp_path / "example", broken, "bad.mp4", status=2, cwd=tmp_path)
    assert re.fullmatch(r"error: .*\.mp4.*\n", result.stderr)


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
