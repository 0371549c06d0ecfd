"""A real front-end, handbrake-js, pointed at downshift."""

import json
import shutil
import subprocess

import pytest

from support import media, programs

# Its other dependencies serve only its own command, and the install script that downloads HandBrake.
PACKAGES = {"handbrake-js": "8.0.2", "object-to-spawn-args": "2.0.1", "current-module-paths": "1.1.3"}


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """Unpacked without running any script. After the first time, it comes from npm's cache."""
    if not shutil.which("npm"):
        pytest.skip("npm is not installed")
    folder = tmp_path_factory.mktemp("npm")
    pack = ["npm", "pack", "--ignore-scripts", "--prefer-offline", "--fetch-retries=0", "--fetch-timeout=20000"]
    if subprocess.run([*pack, *(f"{name}@{version}" for name, version in PACKAGES.items())], cwd=folder).returncode:
        pytest.skip("npm cannot supply handbrake-js")
    for name, version in PACKAGES.items():
        target = folder / "node_modules" / name
        target.mkdir(parents=True)
        programs.run("tar", "-xf", folder / f"{name}-{version}.tgz", "--strip-components=1", cwd=target)
    return folder / "node_modules" / "handbrake-js" / "index.js"


def test_handbrake_js(package, clips, tmp_path):
    def events(*extra, **changes):
        options = {"input": str(clips.card()), "output": "out.mp4", "preset": "Very Fast 480p30", **changes}
        return json.loads(programs.run("node", programs.ROOT / "test" / "support" / "handbrake_js.mjs", package,
                                       json.dumps(options), *extra, cwd=tmp_path,
                                       env={"HANDBRAKECLI_PATH": programs.DOWNSHIFT}).stdout)

    begin, *reports, end, complete = events()
    assert [begin, end, complete] == [{"name": "begin"}, {"name": "end"}, {"name": "complete"}]
    assert (reports[0]["task"], reports[0]["taskNumber"], reports[0]["taskCount"]) == ("Encoding", 1, 1)
    assert reports[-1]["percentComplete"] == 100
    assert len(media.frame_times(tmp_path / "out.mp4")) == 50

    (tmp_path / "notes.mp4").write_text("not a video")
    assert events(input="notes.mp4")[0] == {"name": "error", "kind": "InvalidInput"}
    assert events(preset="Nonesuch")[0] == {"name": "error", "kind": "InvalidPreset"}

    # It has no error for exit 5, but does not take that for the end of an encode either.
    whole = clips.make("-i", clips.card(), "-c", "copy", container="mkv").read_bytes()
    (tmp_path / "cut.mkv").write_bytes(whole[:len(whole) // 2])
    assert {"name": "end"} not in events(input="cut.mkv", output="cut.mp4")
    assert (tmp_path / "cut.incomplete.mp4").exists() and not (tmp_path / "cut.mp4").exists()

    long_source = clips.make("-stream_loop", 2000, "-i", clips.pattern(), "-c", "copy")
    assert {"name": "cancelled"} in events("cancel", input=str(long_source))
