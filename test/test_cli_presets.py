"""Presets on the command line: choosing, importing, overriding, exporting and listing them."""

import json
import re
import shlex
import shutil

import pytest

from support import media, programs

FAST = "-Z 'Fast 1080p30' "
SURROUND = "-Z 'HQ 1080p30 Surround' "
YADIF, DECOMB, NLMEANS, HQDN3D, UNSHARP, PAD = 5, 4, 10, 9, 16, 18


@pytest.fixture
def plan(downshift, clips):
    """plan(flags) gives the job of a dry run, and its warnings."""
    def run(flags, output="out.mp4", **options):
        result = downshift("-i", clips.card(), "-o", output, "--dry-run", *shlex.split(flags), **options)
        job = json.loads(result.stdout)[0]["Job"]
        return job, [line for line in result.stderr.splitlines() if line.startswith("warning: ")]

    return run


def save(path, *presets):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"PresetList": presets, "VersionMajor": 50, "VersionMinor": 0, "VersionMicro": 0}))


def named(name, quality, **keys):
    return {"PresetName": name, "Type": 1, "VideoQualityType": 2, "VideoQualitySlider": quality, **keys}


def filters(job):
    return {entry["ID"]: entry["Settings"] for entry in job["Filters"]["FilterList"]}


@pytest.mark.parametrize("flags, expected", [
    ("", {"Preset": "fast", "Profile": "main", "Quality": 22, "TwoPass": None}),
    ("-e x264 -q 19", {"Preset": "fast", "Profile": "main", "Quality": 19}),
    ("-e x264_10bit --encoder-tune film", {"Preset": "medium", "Tune": "film"}),
    ("-b 300", {"Bitrate": 300, "TwoPass": True, "Turbo": True}),
    ("-b 300 --no-multi-pass", {"Bitrate": 300, "TwoPass": None}),
    ("--vfr --no-dvdnav -4 --angle 1 --loose-crop --disable-qsv-decoding", {"Preset": "fast"}),
])
def test_video_flags_override_the_preset_without_a_word(plan, flags, expected):
    job, warnings = plan(FAST + flags)
    assert ({key: job["Video"].get(key) for key in expected}, warnings) == (expected, [])


@pytest.mark.parametrize("flags, mode", [("", 1), ("-r 15", 2), ("-r 15 --cfr", 1), ("-r auto", 1)])
def test_a_rate_alone_is_a_peak_even_over_a_constant_one(plan, flags, mode):
    assert filters(plan("-Z 'Production Standard' " + flags)[0])[7]["mode"] == mode


@pytest.mark.parametrize("flags, expected", [
    ("", [("av_aac", 160), ("copy:ac3", 640)]),
    ("-E opus -B 96", [("opus", 96), ("copy:ac3", 640)]),
    ("-E ,eac3,ac3 -B ,,192", [("av_aac", 160), ("eac3", 640), ("ac3", 192)]),
    ("-a 1 -E mp3 -B 112", [("mp3", 112)]),
    ("-a none", []),
])
def test_an_audio_item_changes_its_own_entry_alone(plan, flags, expected):
    entries = plan(SURROUND + flags)[0]["Audio"]["AudioList"]
    assert [(entry["Encoder"], entry["Bitrate"]) for entry in entries] == expected


@pytest.mark.parametrize("flags, present", [
    ("", {DECOMB, NLMEANS, PAD}),
    ("--no-hqdn3d --no-unsharp", {DECOMB, NLMEANS, PAD}),
    ("--no-nlmeans --no-deinterlace --no-pad", set()),
    ("--hqdn3d --deinterlace --unsharp", {YADIF, HQDN3D, UNSHARP, PAD}),
])
def test_filter_flags_override_the_presets_filters(plan, tmp_path, flags, present):
    save(tmp_path / "p.json", named("P", 20, PictureDeinterlaceFilter="decomb", PictureDenoiseFilter="nlmeans",
                                    PictureDenoisePreset="light", PictureDenoiseTune="tape", PicturePadMode="custom",
                                    PicturePadTop=8))
    job, warnings = plan("--preset-import-file p.json " + flags)
    assert (set(filters(job)) - {7, 14}, warnings) == (present, [])


def test_the_preset_keeps_its_tune_and_its_crop(plan, tmp_path):
    save(tmp_path / "p.json", named("P", 20, PictureDenoiseFilter="nlmeans", PictureDenoiseTune="tape",
                                    PictureCropMode=3, PictureTopCrop=6))
    settings = filters(plan("--preset-import-file p.json --nlmeans=strong")[0])
    assert (settings[NLMEANS]["y-strength"], settings[14]["crop-top"]) == (3.5, 6)


@pytest.mark.parametrize("output, flags, mux", [("a.mp4", "", "av_mp4"), ("a.x", "", "av_mkv"),
                                                ("a.mp4", "-f mkv", "av_mkv")])
def test_the_extension_beats_the_presets_format(plan, output, flags, mux):
    assert plan("-Z 'H.264 MKV 720p30' " + flags, output)[0]["Destination"]["Mux"] == mux


@pytest.mark.parametrize("flags, quality, warned", [
    ("--preset-import-file one.json", 11, False),
    ("--preset-import-file one.json more/two.json -Z B", 13, False),
    ("--preset-import-file more --preset-import-file one.json -Z A", 12, False),
    ("--preset-import-file more/two.json", 22, True),
    ("--preset-import-gui", 15, False),
])
def test_importing(plan, tmp_path, flags, quality, warned):
    save(tmp_path / "one.json", named("One", 11))
    save(tmp_path / "more" / "two.json", named("A", 12), named("B", 13))
    save(tmp_path / "ghb" / "presets.json", named("C", 14), named("D", 15, Default=True))
    job, warnings = plan(flags, env={"XDG_CONFIG_HOME": tmp_path} if "gui" in flags else None)
    assert (job["Video"]["Quality"], bool(warnings)) == (quality, warned)


def test_a_presets_bad_value_names_the_preset_and_a_flag_mends_it(downshift, plan, tmp_path):
    save(tmp_path / "p.json", named("Mine", 20, VideoPreset="quick"))
    log = downshift("-i", "in.mp4", "-o", "out.mp4", "--preset-import-file", "p.json", status=2).stderr
    assert 'preset "Mine": VideoPreset: "quick"' in log
    assert plan("--preset-import-file p.json --encoder-preset slow")[0]["Video"]["Preset"] == "slow"


EXPORTED = SURROUND + "-q 19.5 -E mp3 -B 96 -X 160 --non-anamorphic --crop 2:4:6:8 --unsharp=strong -r 25 -M 709 -O "
EXPORTED += "--audio-fallback ac3 "


def test_an_exported_preset_gives_the_job_of_its_flags(downshift, plan, tmp_path):
    printed = downshift(*shlex.split(EXPORTED), "--preset-export", "Mine", "--preset-export-description", "Small")
    (preset,) = json.loads(printed.stdout)["PresetList"]
    assert (preset["PresetName"], preset["PresetDescription"], preset["PictureWidth"]) == ("Mine", "Small", 160)
    expected, _ = plan(EXPORTED + "--preset-export Mine --preset-export-file p.json")
    assert plan("--preset-import-file p.json")[0] == expected


@pytest.mark.skipif(not shutil.which("HandBrakeCLI"), reason="HandBrakeCLI is not installed")
def test_handbrake_reads_the_export_as_it_reads_the_flags(downshift, tmp_path):
    def settings(*flags):
        programs.run("HandBrakeCLI", *flags, "--preset-export", "X", "--preset-export-file", "x.json", cwd=tmp_path)
        (preset,) = json.loads((tmp_path / "x.json").read_text())["PresetList"]
        wanted = re.compile("Video|AudioList|AudioEncoder|Mp4|Picture(Sharpen|Width|.*tCrop)")
        return {key: preset[key] for key in preset if wanted.match(key)}

    downshift(*shlex.split(EXPORTED), "--preset-export", "Mine", "--preset-export-file", "p.json")
    assert settings("--preset-import-file", "p.json", "-Z", "Mine") == settings(*shlex.split(EXPORTED))


@pytest.mark.parametrize("flags", ["-i p.json -o o.mp4 --preset-export X --preset-export-file p.json",
                                   "-i in.mp4 -o p.json --preset-import-file p.json"])
def test_no_input_is_overwritten(downshift, tmp_path, flags):
    save(tmp_path / "p.json", named("P", 20))
    before = (tmp_path / "p.json").read_text()
    assert "choose another name" in downshift(*flags.split(), status=2).stderr
    assert (tmp_path / "p.json").read_text() == before


def test_the_preset_list_has_the_form_that_scripts_read(downshift, tmp_path):
    mine = named("Mine", 20, PresetDescription="One\nTwo " + "word " * 20)
    save(tmp_path / "p.json", {"PresetName": "Own", "Folder": True, "Type": 1, "ChildrenArray": [mine]})
    result = downshift("--preset-import-file", "p.json", "-z")
    assert not result.stdout
    assert re.fullmatch(r"(\S.*/\n( {4}\S.*\n( {8}\S.{0,71}\n)+)+)+", result.stderr)
    assert "General/\n" in result.stderr
    assert "Own/\n    Mine\n        One\n        Two word" in result.stderr


def test_an_encoders_values_are_listed(downshift):
    lines = downshift("--encoder-profile-list", "x264").stderr.splitlines()
    assert lines[0] == "Available --encoder-profile values for 'x264' encoder:"
    assert "    baseline" in lines


def test_a_script_runs_through_a_link_named_handbrakecli(clips, tmp_path):
    (tmp_path / "HandBrakeCLI").symlink_to(programs.DOWNSHIFT)
    flags = "-Z Normal --x264-preset ultrafast --qual 30 --no-dvdnav -4 -P --strict-anamorphic --keep -m"
    result = programs.run(tmp_path / "HandBrakeCLI", "-i", clips.pattern(), "-o", "out.mp4", *flags.split(),
                          cwd=tmp_path, env={"OCL_ICD_VENDORS": tmp_path})
    assert [line for line in result.stderr.splitlines() if "warning" in line and "Normal" not in line] == []
    assert media.x264_settings(tmp_path / "out.mp4")["crf"] == "30.0"


def test_use_opencl_takes_any_device(downshift, clips):
    job = ["-i", clips.pattern(), "-o", "out.mp4", "--encoder-preset", "ultrafast", "--unsharp", "--stats"]
    assert re.search(r"^unsharp +opencl +12 ", downshift(*job, "--use-opencl").stderr, re.MULTILINE)
