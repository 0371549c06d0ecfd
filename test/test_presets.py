"""Presets through the command: the built-in ones and export against HandBrakeCLI, and real users' files."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from support import media
from support.programs import ROOT, run

needs_handbrake = pytest.mark.skipif(not shutil.which("HandBrakeCLI"), reason="HandBrakeCLI is not installed")
USERS_PRESETS = ROOT.parent / "shared" / "handbrake" / "presets"


def only_preset(text):
    (preset,) = json.loads(text)["PresetList"]
    return preset


def names_by_folder(listing):
    folders = re.findall(r"^(\S.*)/\n((?:(?: .*)?\n)*)", listing, re.MULTILINE)
    return {folder: re.findall(r"^ {4}(\S.*)", body, re.MULTILINE) for folder, body in folders}


@pytest.fixture(scope="module")
def handbrakes_folders():
    """HandBrake's built-in presets with every key, from the JSON that is compiled into its command."""
    if not run("HandBrakeCLI", "--version").stdout.startswith("HandBrake 1.6."):
        pytest.skip("the installed HandBrakeCLI is not 1.6")
    program = Path(shutil.which("HandBrakeCLI")).read_bytes()

    def resource(name):
        start = program.index(name) + len(name)
        return json.JSONDecoder().raw_decode(program[start:program.index(b"\0", start)].decode())[0]

    template = resource(b'"PresetTemplate": ')["Preset"]
    return {folder["PresetName"]: [{**template, **preset} for preset in folder["ChildrenArray"]]
            for folder in resource(b'"PresetBuiltin": ') + resource(b'"PresetCLIDefault": ')}


def settings_of(preset):
    """Without what changes no job, and in the spellings that HandBrake exports."""
    idle = {"PresetDescription", "Type", "Default", "UsesPictureSettings", "PictureLooseCrop", "PictureAutoCrop"}
    text = json.dumps({key: value for key, value in preset.items() if key not in idle})
    return json.loads(re.sub(r'"(aac|mp4|mkv)"', r'"av_\1"', text).replace('"vp9"', '"VP9"'))


@needs_handbrake
@pytest.mark.parametrize("folder", ["CLI Defaults", "Production", "Web", "General", "Matroska", "Devices"])
def test_builtins_have_handbrakes_settings(downshift, handbrakes_folders, folder):
    names = [preset["PresetName"] for preset in handbrakes_folders[folder]]
    assert names and names_by_folder(downshift("-z").stderr)[folder] == names

    for name, theirs in zip(names, map(settings_of, handbrakes_folders[folder])):
        ours = only_preset(downshift("-Z", name, "--preset-export", name).stdout)
        assert {key: ours[key] for key in theirs} == theirs, name


def handbrakes_job(source, folder, *args):
    log = run("HandBrakeCLI", "-i", source, "-o", folder / "peer.mkv", *args).stderr
    return json.JSONDecoder().raw_decode(log, log.index("{", log.index("json job:")))[0]


@needs_handbrake
@pytest.mark.parametrize("flags", [
    "-Z 'CLI Default' -w 160 -l 90 --non-anamorphic -q 27 --encoder-level 4.0 --encoder-tune film -r 23.976 --cfr"
    " -M 709 --unsharp=light --unsharp-tune fine --hqdn3d=y-spatial=2 --rotate=angle=90 -E ac3 -B 96 -R 44.1 --gain 2",
    "-Z 'Android 480p30' -b 300 -2 -T -x ref=2 --bwdif=bob --deblock=light -g --pixel-aspect 4:3 --no-markers",
])
def test_handbrake_makes_the_same_job_of_an_export(clips, downshift, tmp_path, flags):
    flags = [*shlex.split(flags), "--encoder-preset", "ultrafast"]
    source, file = clips.card(seconds=0.4), tmp_path / "mine.json"
    downshift(*flags, "--preset-export", "Mine", "--preset-export-file", file)
    imported = handbrakes_job(source, tmp_path, "--preset-import-file", file, "-Z", "Mine")
    assert imported == handbrakes_job(source, tmp_path, *flags)


def test_an_export_that_handbrake_cannot_run_says_so(downshift):
    assert "warning: HandBrake will refuse" in downshift("-e", "copy", "--preset-export", "Mine").stderr
    assert not downshift("-e", "x265", "--preset-export", "Mine").stderr


def test_an_export_gives_us_the_same_job(clips, downshift):
    job = ["-i", clips.card(), "-o", "out.mkv", "--dry-run"]
    flags = ["-q", 27, "--crop", "2:2:0:0", "--blur=sigma=3", "--pad", "width=400", "--scaler", "lanczos", "-a", "1,1",
             "-E", "opus,flac16", "--start-at", "seconds:1", "--no-segments", "-Z", "Fast 720p30"]
    export = downshift(*flags, "--preset-export", "Mine", "--preset-export-file", "mine.json")
    assert "HandBrake will ignore" in export.stderr
    imported = downshift(*job, "--preset-import-file", "mine.json")
    assert imported.stdout == downshift(*job, *flags).stdout and "unknown" not in imported.stderr


@pytest.mark.parametrize("flags", ["", "-E copy", "-E ac3,opus -6 5point1 -R 44.1 --gain 2", "-E mp3 -Q 4 -D 2",
                                   "-a 1,1 -E copy,flac16", "--audio-copy-mask pcm,aac -E copy"])
def test_an_export_with_no_preset_keeps_the_sound_of_its_flags(clips, downshift, flags):
    job = ["-i", clips.card(), "-o", "out.mkv", "--dry-run"]
    downshift(*flags.split(), "--preset-export", "Mine", "--preset-export-file", "mine.json")
    assert downshift(*job, "--preset-import-file", "mine.json").stdout == downshift(*job, *flags.split()).stdout


@needs_handbrake
def test_handbrake_reads_the_sound_of_an_export_with_no_preset(clips, downshift, tmp_path):
    file = tmp_path / "mine.json"
    downshift("-E", "copy,opus", "-B", ",64", "--preset-export", "Mine", "--preset-export-file", file)
    job = handbrakes_job(clips.card(seconds=0.4), tmp_path, "--preset-import-file", file, "-Z", "Mine")
    copied, encoded = job["Audio"]["AudioList"]
    assert (copied["Encoder"], encoded["Encoder"], encoded["Bitrate"]) == ("copy:aac", "opus", 64)


@pytest.mark.parametrize("flags, name", [([], None), (["-Z", "Very Fast 480p30"], "Stereo")])
def test_presets_name_unnamed_sound_as_handbrake_does(clips, downshift, tmp_path, flags, name):
    downshift("-i", clips.card(seconds=0.4), "-o", "out.mkv", *flags)
    assert media.streams(tmp_path / "out.mkv", "audio")[0]["tags"].get("title") == name


@pytest.mark.parametrize("text, message", [
    ('{"PresetList": [\r\n{"PresetName": "A" "Type": 1}]}', "mine.json:2:25: broken JSON"),
    ('{"PresetName": "A", "VideoQualitySlider": "good"}', 'VideoQualitySlider: "good" is not a number'),
])
def test_a_preset_that_fails_never_falls_back(clips, downshift, tmp_path, text, message):
    (tmp_path / "mine.json").write_text(text, encoding="utf-16", newline="")
    result = downshift("-i", clips.card(), "-o", "out.mp4", "--preset-import-file", "mine.json", status=2)
    assert message in result.stderr and not (tmp_path / "out.mp4").exists()


def test_every_key_of_ours_is_in_the_table():
    table = json.loads((ROOT / "libhb/job/presets/preset_keys.json").read_text())["Defaults"]
    code = "".join(path.read_text() for path in (ROOT / "libhb/job").rglob("*.c") if path.name != "queue.c")
    assert set(re.findall(r'"(Downshift[A-Z]\w+)"', code)) - set(table) == set()


@pytest.mark.parametrize("name, video, audio", [
    ("v32-uconnect-mp4", "h264", "aac"),
    ("v34-quality", "h264", "aac"),
    ("v47-video-default", "h264", "aac"),
    ("v59-miyoo", "h264", "opus"),
    ("v67-bluray-dvd", "hevc", "aac"),
])
def test_real_users_presets(clips, downshift, tmp_path, name, video, audio):
    file, output = USERS_PRESETS / f"{name}.json", tmp_path / "out.mkv"
    if not file.exists():
        pytest.skip(f"../shared/handbrake/presets/{file.name} is not there")
    result = downshift("-i", clips.card(seconds=0.4), "-o", output, "--preset-import-file", file)
    assert "unknown" not in result.stderr
    assert media.size(output) == (320, 180) and media.video_stream(output)["codec_name"] == video
    assert media.streams(output, "audio")[0]["codec_name"] == audio
