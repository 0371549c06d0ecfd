"""`make install` and `make deb`, from the build that is under test."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from support import media
from support.options import LOSSLESS, NO_CROP
from support.programs import BUILD, ROOT, run

pytestmark = pytest.mark.xdist_group("install")

MAIN_JOB = (*NO_CROP, "-w", 66, "-l", 38, "--unsharp", *LOSSLESS)
HEADERS = {f"include/handbrake/{header.name}" for header in (ROOT / "libhb/include/handbrake").glob("*.h")}
GTK_FOLDERS = {"*.desktop": "applications", "*.xml": "metainfo", "*Downshift.svg": "icons/hicolor/scalable/apps",
               "*-symbolic.svg": "icons/hicolor/symbolic/apps"}
GTK_FILES = {"bin/downshift-gtk"} | {
    f"share/{folder}/{file.name}"
    for name, folder in GTK_FOLDERS.items() for file in (ROOT / "apps/gtk/data").glob(name)
} if (BUILD / "downshift-gtk").exists() else set()


def make(*args, **options):
    # Spelled as the build spelled it, which is how the headers' dependencies name their objects.
    build = os.environ.get("DOWNSHIFT_BUILD", "build")
    return run("make", "--silent", "-C", ROOT, f"BUILD={build}", *args, **options)


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def library_of(program, **options):
    return Path(re.search(r"libhb\.so\.\d+ => (.*) \(", run("ldd", program, **options).stdout)[1]).resolve()


def assert_finds_the_probe(program, **options):
    assert "OpenCL device 0" in run(program, "--list-devices", **options).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Staged and then moved into place, as a packager does."""
    base = tmp_path_factory.mktemp("install")
    folder = base / "with space"
    make("install", f"PREFIX={folder}", f"DESTDIR={base}/stage")
    assert not folder.exists()
    Path(f"{base}/stage{folder}").rename(folder)
    assert not files_in(base / "stage")
    return folder


def test_installs_these_files(prefix):
    assert files_in(prefix) == HEADERS | GTK_FILES | {
        "bin/downshift", "lib/libhb.so", "lib/libhb.so.0", "lib/pkgconfig/libhb.pc", "share/man/man1/downshift.1",
        "libexec/downshift/downshift-probe", "lib/downshift/downshift-probe",
        "share/bash-completion/completions/downshift", "share/zsh/site-functions/_downshift",
        "share/fish/vendor_completions.d/downshift.fish"}
    assert os.readlink(prefix / "lib/libhb.so") == "libhb.so.0"


def test_installed_command_runs_opencl_under_handbrakes_name(prefix, clips, transcode, tmp_path):
    assert library_of(prefix / "bin/downshift") == prefix / "lib/libhb.so.0"
    link = tmp_path / "HandBrakeCLI"
    link.symlink_to(prefix / "bin/downshift")
    source = clips.pattern((132, 76), 5)
    run(link, "-i", source, "-o", "installed.mp4", *MAIN_JOB, "--backend", "opencl", cwd=tmp_path)
    assert_finds_the_probe(link)
    assert media.frame_hashes(tmp_path / "installed.mp4") == media.frame_hashes(transcode(source, *MAIN_JOB))


def test_client_builds_with_pkg_config_and_finds_the_library(prefix, tmp_path):
    def pkg_config(*args):
        return run("pkg-config", *args, "libhb", env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}).stdout

    (tmp_path / "client.c").write_text("#include <handbrake/handbrake.h>\n#include <stdio.h>\n"
                                       "int main(void) { puts(hb_library_version()); }\n")
    run("cc", "client.c", "-o", "client", *shlex.split(pkg_config("--cflags", "--libs")), cwd=tmp_path)
    assert library_of(tmp_path / "client") == prefix / "lib/libhb.so.0"
    assert run(tmp_path / "client").stdout == pkg_config("--modversion")


def test_command_finds_a_library_folder_of_any_name(tmp_path):
    (tmp_path / "elsewhere/tools").mkdir(parents=True)
    (tmp_path / "bin").symlink_to("elsewhere/tools")
    make("install-command", "install-library", f"PREFIX={tmp_path}", f"LIBDIR={tmp_path}/lib/some-triplet")
    assert library_of(tmp_path / "bin/downshift") == tmp_path / "lib/some-triplet/libhb.so.0"


def test_library_finds_the_probe_from_any_folder_of_a_moved_tree(tmp_path):
    make("install-library", "install-probe-link", "PREFIX=/opt/a", "LIBDIR=/some/where/else", f"DESTDIR={tmp_path}/x")
    (tmp_path / "x").rename(tmp_path / "moved")
    client = shutil.copy(BUILD / "downshift", tmp_path)
    assert_finds_the_probe(client, env={"LD_LIBRARY_PATH": tmp_path / "moved/some/where/else"})


def test_uninstall_removes_our_files_only(prefix, tmp_path):
    shutil.copytree(prefix, tmp_path / "usr", symlinks=True)
    (tmp_path / "usr/bin/HandBrakeCLI").touch()
    make("uninstall", "PREFIX=/usr", f"DESTDIR={tmp_path}")
    assert files_in(tmp_path) == {"usr/bin/HandBrakeCLI"}
    for folder in ("include/handbrake", "lib/downshift", "libexec/downshift"):
        assert not (tmp_path / "usr" / folder).exists()


def test_relative_prefix_is_refused(tmp_path):
    assert "absolute path" in make("install", "PREFIX=local", f"DESTDIR={tmp_path}/", status=2).stderr
    assert not list(tmp_path.iterdir())


def test_debian_package(tmp_path):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("dpkg-dev is not installed")
    make("deb", f"DEBDIR={tmp_path}")
    (package,) = tmp_path.glob("downshift_*.deb")

    depends = run("dpkg-deb", "--field", package, "Depends").stdout
    for name in ("libavcodec", "libx264", "libjansson", "libass"):
        assert name in depends
    assert not re.search("downshift|gtk|adwaita", depends)
    assert {line.split()[1] for line in run("dpkg-deb", "--contents", package).stdout.splitlines()} == {"root/root"}

    run("dpkg-deb", "--extract", package, tmp_path)
    usr = tmp_path / "usr"
    assert HEADERS | {"share/doc/downshift/copyright", "share/man/man1/downshift.1.gz"} <= files_in(usr)
    assert {f"share/doc/downshift/docs/{page.name}" for page in (ROOT / "docs").glob("*.md")} <= files_in(usr)
    assert not list(usr.rglob("*HandBrake*"))
    assert not GTK_FILES & files_in(usr)
    if GTK_FILES:
        (desktop,) = tmp_path.glob("downshift-gtk_*.deb")
        assert re.search(r"downshift \(= .*libgtk-4", run("dpkg-deb", "--field", desktop, "Depends").stdout)
        run("dpkg-deb", "--extract", desktop, tmp_path)
        assert GTK_FILES <= files_in(usr)

    (library,) = usr.glob("lib/*/libhb.so.0")
    assert "PATH)" not in run("readelf", "--dynamic", usr / "bin/downshift", library).stdout
    assert "rpath" not in (library.parent / "pkgconfig/libhb.pc").read_text()
    assert "--encoder" in run(usr / "bin/downshift", "--help", env={"LD_LIBRARY_PATH": library.parent}).stdout
    assert_finds_the_probe(usr / "bin/downshift", env={"LD_LIBRARY_PATH": library.parent})
