"""The desktop front-end's presets, its "Copy as Command", and its desktop files."""

import json
import os
import shutil

import pytest

from support.programs import BUILD, ROOT, run

pytestmark = pytest.mark.skipif(not (BUILD / "downshift-gtk").exists(), reason="the desktop front-end is not built")

CUES = "1\n00:00:00,000 --> 00:00:01,000\nHello\n"


@pytest.fixture
def env(tmp_path):
    return {"HOME": tmp_path, "XDG_CONFIG_HOME": tmp_path, "XDG_STATE_HOME": tmp_path / "state",
            "PATH": f"{BUILD}:{os.environ['PATH']}"}


@pytest.fixture
def work(clips, env, tmp_path):
    """work(*steps) starts afresh, and gives the state after each step: see test/gtk/presets.c."""
    clip = clips.make("-i", clips.card((160, 96)), "-i", clips.holding(CUES.encode(), "srt"), "-map", "0",
                      "-map", "0:a", "-map", "1", "-c", "copy", container="mkv")

    def perform(*steps, name="in.mkv"):
        shutil.copy(clip, tmp_path / name)
        lines = run(BUILD / "test/gtk/presets", name, f"{name}.mp4", json.dumps(steps), env=env, cwd=tmp_path).stdout
        return [json.loads(line) for line in lines.splitlines()]

    return perform


@pytest.fixture
def check_line(env, tmp_path):
    def check(state):
        assert state["line"], state["problem"]
        printed = json.loads(run("sh", "-c", state["line"] + " --dry-run", env=env, cwd=tmp_path).stdout)
        # A queue file is how both jobs come to be written alike.
        (tmp_path / "job.json").write_text(state["job"])
        wanted = run(BUILD / "downshift", "--queue-import-file", "job.json", "--dry-run", cwd=tmp_path).stdout
        assert printed == json.loads(wanted), state["line"]

    return check


def sound(**entry):
    usual = {"AudioEncoder": "av_aac", "AudioBitrate": 160, "AudioMixdown": "stereo", "AudioSamplerate": "auto"}
    return [usual | entry]


CHANGES = [
    {"VideoEncoder": "copy", "PictureSharpenFilter": "unsharp"},
    {"PictureCropMode": 3, "PictureTopCrop": 2, "PictureBottomCrop": 4, "PictureLeftCrop": 6, "PictureRightCrop": 8},
    {"PictureCropMode": 2, "PictureForceWidth": 80, "PicturePAR": "off", "PictureRotate": "angle=90:hflip=1"},
    {"PictureForceWidth": 320, "PictureForceHeight": 64, "PictureKeepRatio": False, "PictureAllowUpscaling": True},
    {"PictureWidth": 128, "PictureHeight": 128, "PicturePadMode": "fill", "PicturePadColor": "blur"},
    {"PicturePadMode": "custom", "PicturePadTop": 8, "PicturePadLeft": 4, "PicturePadColor": "white"},
    {"PictureSharpenFilter": "lapsharp", "PictureSharpenPreset": "strong", "PictureSharpenTune": "film",
     "PictureDenoiseFilter": "hqdn3d", "PictureDenoisePreset": "custom", "PictureDenoiseCustom": "y-spatial=2.5",
     "PictureChromaSmoothPreset": "light", "PictureDeblockPreset": "medium", "PictureDeblockTune": "large"},
    {"DownshiftBlurPreset": "default", "DownshiftStretchContrastPreset": "default", "VideoGrayScale": True,
     "PictureColorspacePreset": "bt2020", "DownshiftLut": "it's.cube", "PictureDetelecine": "default"},
    {"PictureDeinterlaceFilter": "off", "PictureCombDetectPreset": "off", "DownshiftDeinterlace": True},
    {"PictureDeinterlaceFilter": "bwdif", "PictureDeinterlacePreset": "bob", "PictureCombDetectPreset": "fast"},
    {"VideoQualitySlider": 18.5, "VideoPreset": "slow", "VideoTune": "film", "VideoProfile": "high",
     "VideoLevel": "4.1", "VideoOptionExtra": "ref=2", "VideoFramerate": "23.976", "VideoFramerateMode": "cfr"},
    {"VideoEncoder": "x264_10bit", "VideoProfile": "auto", "VideoQualityType": 1, "VideoAvgBitrate": 900,
     "VideoTwoPass": True, "VideoTurboTwoPass": False, "VideoFramerate": "auto", "VideoFramerateMode": "vfr"},
    {"DownshiftTargetSize": "1,5 MiB", "VideoQualitySlider": 30},
    {"FileFormat": "av_mkv", "ChapterMarkers": False, "MetadataPassthrough": False, "DownshiftBackend": "c"},
    {"Mp4HttpOptimize": True, "DownshiftStartAt": ["pts", 3600], "DownshiftStopAt": ["pts", 36000]},
    {"AudioList": sound(AudioEncoder="ac3", AudioBitrate=96, AudioMixdown="mono", AudioTrackGainSlider=-2.5)},
    {"DownshiftAudioTracks": [2, 1], "AudioList": sound(AudioSamplerate="44.1") + [{"AudioEncoder": "ac3"}]},
    {"AudioTrackSelectionBehavior": "none", "DownshiftSubtitleTracks": [1], "DownshiftSubtitleBurned": 1},
    {"DownshiftSrtFiles": ["a, b.srt", "-c.srt"], "DownshiftSrtDefault": 2, "DownshiftSubtitleTracks": [1]},
]


@pytest.mark.slow
def test_the_command_runs_the_documents_job(work, check_line, tmp_path):
    (tmp_path / "it's.cube").write_text("LUT_3D_SIZE 2\n" + "0 0.5 1\n" * 8)
    for name in ("a, b.srt", "-c.srt"):
        (tmp_path / name).write_text(CUES)
    # Each comes after a start from the preset; what belongs to the source stays, as it does in the window.
    states = work(*(step for change in CHANGES for step in (["apply", "Fast 1080p30"], ["set", change])))
    for before, after in zip(states[::2], states[1::2], strict=True):
        assert after["job"] != before["job"]
        check_line(after)


def test_the_command_is_short(work):
    change = {"VideoQualitySlider": 20.0, "PictureSharpenFilter": "unsharp", "PictureSharpenPreset": "medium"}
    (state,) = work(["set", change])
    assert state["line"] == "downshift -i in.mkv -o in.mkv.mp4 -Z 'Fast 1080p30' --quality 20 --unsharp"


def test_the_command_quotes_any_name(work, check_line):
    check_line(work(["set", {}], name=os.fsdecode(b"-it's \"$x\" `y` \\ *\n\t\xff\xc3\xa9!\n"))[0])


def own_presets(tmp_path):
    file = json.loads((tmp_path / "downshift/presets.json").read_text())
    return {each["PresetName"]: each for each in file["PresetList"]}


def test_own_presets(work, check_line, tmp_path):
    change = {"VideoQualitySlider": 17, "DownshiftStartAt": ["pts", 3600], "DownshiftAudioTracks": [2]}
    states = work(["set", change], ["save", "Fast 1080p30"], ["save", "a/b"], ["save", "Other"], ["apply", "a/b"],
                  ["rename", "a/b", "Other"], ["rename", "a/b", "Mine"], ["import", "downshift/presets.json"],
                  ["delete", "Other"], ["import", "in.mkv"])
    assert [index for index, state in enumerate(states) if state["error"]] == [1, 5, 9]
    saved = own_presets(tmp_path)
    assert list(saved) == ["Mine", "Mine (2)", "Other (2)"]
    assert saved["Mine"]["VideoQualitySlider"] == 17
    assert not saved["Mine"].get("DownshiftStartAt") and not saved["Mine"].get("DownshiftAudioTracks")

    (restarted,) = work(["set", {}])
    assert restarted["line"].endswith("--preset-import-gui -Z Mine")
    check_line(restarted)


@pytest.mark.every_case
@pytest.mark.parametrize("text", ['{"PresetList": [', '{"VersionMajor": 99, "PresetList": [{"PresetName": "New"}]}',
                                  '{"PresetList": [{"PresetName": "New", "DownshiftVersion": 2}]}'])
def test_an_unusable_store_is_set_aside(work, tmp_path, text):
    (tmp_path / "downshift").mkdir()
    (tmp_path / "downshift/presets.json").write_text(text)
    (tmp_path / "downshift/presets.json.unreadable-1").write_text("earlier")
    (state,) = work(["save", "Mine"])
    assert "presets.json.unreadable-2" in state["notice"]
    assert [file.read_text() for file in sorted(tmp_path.glob("downshift/*.unreadable-*"))] == ["earlier", text]
    assert list(own_presets(tmp_path)) == ["Mine"]


def test_set_refuses_an_unknown_key(downshift):
    assert 'no key "Nonsense"' in downshift("--set", "Nonsense=1", status=2).stderr


def test_desktop_files_are_valid():
    stem = ROOT / "apps/gtk/data/org.downshift.Downshift"
    assert run("desktop-file-validate", f"{stem}.desktop").stdout == ""
    run("appstreamcli", "validate", "--no-net", f"{stem}.metainfo.xml")
