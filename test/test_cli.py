"""The command line: what flags mean, what is printed, and how the command ends."""

import csv
import json
import os
import re
import shlex
import signal
import subprocess
from fractions import Fraction

import pytest

from support import media, programs

FAST = ["--encoder-preset", "ultrafast"]


def warnings(result):
    return [line for line in result.stderr.splitlines() if line.startswith("warning: ")]


def grey(clips, size, sar="1:1"):
    graph = f"color=gray:{size}:duration=0.04,format=yuv420p,setsar=sar={sar.replace(':', '/')}:max=65535"
    return clips.make("-f", "lavfi", "-i", graph, "-c:v", "libx264", "-preset", "ultrafast")


def assert_geometry(path, size, sar):
    stream = media.video_stream(path)
    assert f"{stream['width']}x{stream['height']}" == size
    found = Fraction(stream.get("sample_aspect_ratio", "1:1").replace(":", "/"))
    assert float(found / Fraction(sar.replace(":", "/"))) == pytest.approx(1, rel=1e-4)


def test_help_fits_a_terminal_and_the_manual_has_every_flag(downshift):
    result = downshift("--help")
    assert not result.stderr
    assert max(map(len, result.stdout.splitlines())) <= 80
    flags = set(re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", result.stdout, re.MULTILINE))
    assert {"--input", "--unsharp", "--list-devices"} <= flags
    assert flags <= set(re.findall(r"--[\w-]+", (programs.ROOT / "docs" / "cli.md").read_text()))


@pytest.mark.parametrize("flags, named", [
    ("--unsharpp", ["--unsharpp", "nearest is --unsharp"]),
    ("-unsharp", ["-unsharp", "nearest is --unsharp"]),
    ("--frobnicate=1", ["--frobnicate", "--help"]),
    ("--stabilise", ["--stabilise", "--help"]),
    ("--modulus 1", ["--modulus", "supported; choose 2, 4"]),
    ("--encoder- fast", ["ambiguous", "--encoder-preset"]),
    ("--no-unsharp=1", ["--no-unsharp", "no value"]),
    ("-w", ["--width", "needs a value"]),
    ("-q abc", ["--quality", '"abc"']),
    ("-q ''", ["--quality"]),
    ("-q 999", ["--quality", "nearest is 51"]),
    ("-b 0", ["--vb", "nearest is 1"]),
    ("-w 20000", ["--width", "nearest is 16384"]),
    ("-l -2", ["--height", '"-2"']),
    ("-e theora", ["--encoder", '"theora"', "x264_10bit"]),
    ("-f avi", ["--format", '"avi"', "av_mkv"]),
    ("-o out.webm", ["--encoder: WebM cannot hold x264", "VP9"]),
    ("--size 700", ["unknown option --size", "--target-size"]),
    ("--remux", ["unknown option --remux", "-e copy"]),
    ("--recursive", ["unknown option --recursive", "folders"]),
    ("--encoder-preset veryfst", ["--encoder-preset", "nearest is veryfast"]),
    ("--encoder-tune film,grain", ["--encoder-tune", "film and grain"]),
    ("--encoder-profile high -q 0", ["--encoder-profile", "lossless", "high444"]),
    ("--encoder-level 4.3", ["--encoder-level", '"4.3"']),
    ("--crop 1:2:3", ["--crop", "TOP:BOTTOM:LEFT:RIGHT"]),
    ("--crop 1:2:3:4:5", ["--crop", "TOP:BOTTOM:LEFT:RIGHT"]),
    ("--crop 0:x:0:0", ["--crop", '"x"']),
    ("--modulus 3", ["--modulus", "2, 4, 8 or 16"]),
    ("--pixel-aspect 0:1", ["--pixel-aspect", '"0"']),
    ("--pixel-aspect 4:3 --display-width 99", ["--pixel-aspect", "--display-width"]),
    ("--unsharp=strng", ["--unsharp", "nearest is strong"]),
    ("--unsharp=y-sise=5", ["--unsharp", "y-sise", "nearest is y-size"]),
    ("--unsharp=y-size=65", ["--unsharp", "y-size", "nearest is 63"]),
    ("--unsharp --unsharp-tune corase", ["--unsharp-tune", "nearest is coarse"]),
    ("-a 1,,2", ["--audio", "empty"]),
    ("-a 0", ["--audio", "nearest is 1"]),
    ("--audio-lang-list en,Frnech", ["--audio-lang-list", "nearest is French"]),
    ("-E aac,opsu", ["--aencoder", "nearest is opus"]),
    ("-B 128k", ["--ab", '"128k"']),
    ("-6 5.1", ["--mixdown", "5point1"]),
    ("-R 45", ["--arate", "44100"]),
    ("--audio-fallback copy", ["--audio-fallback", "av_aac"]),
    ("-s first", ["--subtitle", '"first"']),
    ("--srt-file a.srt --srt-burn=2", ["--srt-burn", "nearest is 1"]),
    ("--srt-file a.srt --srt-codeset klingon", ["--srt-codeset", "klingon"]),
    ("--srt-file a.srt,", ["--srt-file", "name is required"]),
    ("-mmissing.csv", ["--markers", "missing.csv"]),
    ("-r 30/0", ["--rate", '"30/0"']),
    ("--start-at 10", ["--start-at", "seconds:90"]),
    ("--start-at secnods:1", ["--start-at", "nearest is seconds"]),
    ("--stop-at frames:0", ["--stop-at", "nothing to encode"]),
    ("-c 3-2", ["--chapters", "nearest is 3"]),
    ("-c 2 --start-at seconds:1", ["--chapters", "exclude"]),
    ("--color-range ful", ["--color-range", "nearest is full"]),
    ("-M 708", ["--color-matrix", "nearest is 709"]),
    ("--enable-hw-decoding qsv", ["--enable-hw-decoding", '"qsv"', "nvdec"]),
    ("--parallel many", ["--parallel", '"many"']),
    ("--scaler lancos", ["--scaler", "nearest is lanczos"]),
    ("--backend cuda", ["--backend", "opencl"]),
    ("--backend c --opencl-device 0", ["--opencl-device"]),
    ("--stats=xml", ["--stats", "json"]),
    ("-t one", ["--title", '"one"']),
    ("--angle 2", ["--angle", "discs"]),
    ("-I", ["--ipod-atom", "not supported"]),
    ("--qsv-async-depth 4", ["--qsv-async-depth", "Quick Sync"]),
    ("--encoder-tune-list x246", ["--encoder-tune-list", "x264"]),
    ("-Z 'Fast 1080p31'", ["Invalid preset", "Fast 1080p30"]),
    ("-Z 'Fast 1080p30' -E aac,opsu", ["--aencoder", "nearest is opus"]),
    ("-Z 'Fast 1080p30' --preset-import-file missing.json", ["missing.json"]),
    ("-vx", ["--verbose", '"x"']),
    ("-e 'a\nb\x1b[2J'", ["a\\x0ab\\x1b[2J"]),
])
def test_a_bad_flag_is_one_line_before_the_source_is_opened(downshift, tmp_path, flags, named):
    result = downshift("-i", "missing.mp4", "-o", "out.mp4", "stray", *shlex.split(flags), status=2)
    (line,) = result.stderr.splitlines()
    assert line.startswith("error: ")
    assert [word for word in named if word not in line] == []
    assert not result.stdout
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("flags, missing", [([], "-i"), (["-i", "in.mp4"], "-o")])
def test_both_files_must_be_named(downshift, flags, missing):
    assert f"{missing} FILE" in downshift(*flags, status=2).stderr


@pytest.mark.parametrize("flags, named", [
    ("--crop 90:90:0:0", "--crop"),
    ("-l 16000 --non-anamorphic", "16384"),
    ("-a 2,3", "--audio: the source has no track 2"),
    ("-c 2", "--chapters: the source has no chapter 2"),
    ("--start-at seconds:9", "--start-at: 9.000 s is past the end"),
])
def test_a_setting_that_does_not_suit_the_source_is_refused(downshift, clips, tmp_path, flags, named):
    result = downshift("-i", clips.card(), "-o", "out.mp4", "-v0", *flags.split(), status=2)
    (line,) = result.stderr.splitlines()
    assert named in line
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("flags, named", [
    ("--unsharp strong", '"strong"'),
    ("--unsharp-tune fine", "--unsharp-tune"),
    ("-q 30 -b 100", "--vb"),
    ("-a 1", "no sound"),
    ("-r 15 --vfr", "--rate"),
    ("-2", "--two-pass"),
    ("-T", "--turbo"),
    ("--srt-lang en", "--srt-file"),
    ("--parallel 2 --no-segments", "--parallel"),
    ("--short-segments --no-segments", "--short-segments"),
    ("-w 160", "--non-anamorphic"),
    ("--pixel-aspect 4:3 --non-anamorphic", "--non-anamorphic has no effect"),
    ("--crop 2:2:2:2 --crop-mode none", "--crop-mode has no effect"),
    ("--loose-crop --modulus 4", "--loose-crop"),
    ("--native-dub", "--native-language"),
    ("-S 700", "--target-size"),
    ("-o out.avi", ".avi is not a format"),
    ("--preset-export-file p.json", "--preset-export-file"),
])
def test_a_surprise_gets_one_warning(downshift, clips, flags, named):
    result = downshift("-i", clips.pattern(), "-o", "out.mp4", "-v0", *FAST, *flags.split())
    assert result.stderr.splitlines() == warnings(result)
    (line,) = warnings(result)
    assert named in line


def test_a_second_source_is_not_passed_over_in_silence(downshift, clips):
    for sources in (("-i", clips.card(), "-i", clips.pattern()), ("-i", clips.pattern(), clips.card())):
        (line,) = warnings(downshift(*sources, "-o", "out.mp4", "--dry-run"))
        assert f'ignoring "{clips.card()}"' in line and "folder" in line


@pytest.mark.parametrize("flags", ["-s 1 -S name", "--all-subtitles -S name", "-o out.part", "-o out.mov -f mp4"])
def test_what_only_looks_like_a_mistake_gets_no_warning(downshift, clips, flags):
    assert not warnings(downshift("-i", clips.pattern(), "-o", "out.mp4", "--dry-run", *flags.split()))


@pytest.mark.parametrize("flags, expected", [
    ("", {"rc": "crf", "crf": "22.0", "subme": "7"}),
    ("--qual 30.5 -b 100", {"rc": "crf", "crf": "30.5"}),
    ("-b 150", {"rc": "abr", "bitrate": "150"}),
    ("--x264-preset veryfast -x ref=4:keyint=9", {"subme": "2", "ref": "4", "keyint": "9"}),
    ("--encoder-tune fastdecode", {"cabac": "0"}),
])
def test_encoder_flags_reach_x264(transcode, clips, flags, expected):
    settings = media.x264_settings(transcode(clips.pattern(), *flags.split()))
    assert {key: settings[key] for key in expected} == expected


def test_profile_and_level(transcode, clips):
    stream = media.video_stream(transcode(clips.pattern(), "--encoder-profile", "Main", "--encoder-level", "3.1"))
    assert (stream["profile"], stream["level"]) == ("Main", 31)


@pytest.mark.parametrize("extension, flags, expected", [
    ("MKV", [], "matroska"), ("m4v", [], "mp4"), ("video", [], "mp4"), ("mp4", ["-f", "av_mkv"], "matroska"),
])
def test_format_flag_beats_the_extension(transcode, clips, extension, flags, expected):
    output = transcode(clips.pattern(), *FAST, *flags, container=extension)
    assert expected in media.probe(output)["format"]["format_name"]


@pytest.mark.parametrize("flags, rates", [([], [48000]), (["-a", "2,1"], [32000, 48000]), (["-a", "none"], [])])
def test_audio_tracks_come_in_the_order_asked(transcode, clips, flags, rates):
    first, second = clips.card(), clips.card(sample_rate=32000)
    source = clips.make("-i", first, "-i", second, "-map", "0", "-map", "1:a", "-c", "copy")
    tracks = media.streams(transcode(source, *FAST, *flags), "audio")
    assert [int(track["sample_rate"]) for track in tracks] == rates


@pytest.mark.parametrize("flags, size, sar", [
    ("-w 160 -l 90", "160x90", "1:1"),
    ("-X 160", "160x180", "2:1"),
    ("-Y 90 --non-anamorphic", "160x90", "1:1"),
    ("-w 150 --loose-anamorphic --modulus 16", "160x96", "16:15"),
    ("-w 100 -l 100 --no-keep-display-aspect", "100x100", "1:1"),
    ("--crop 10:20:30:40", "250x150", "1:1"),
    ("--pixel-aspect 4:3", "320x180", "4:3"),
    ("--display-width 480", "320x180", "3:2"),
])
def test_picture_flags(transcode, clips, flags, size, sar):
    assert_geometry(transcode(grey(clips, "320x180"), *FAST, *flags.split()), size, sar)


def test_handbrakes_recorded_geometry(downshift, transcode, clips):
    table = programs.ROOT.parent / "shared" / "handbrake" / "geometry.tsv"
    if not table.exists():
        pytest.skip("../shared/handbrake/geometry.tsv is not there")
    rows = list(csv.DictReader(table.read_text().splitlines(), delimiter="\t"))
    assert rows
    for row in rows:
        source = grey(clips, row["source_size"], row["source_sar"])
        flags = [*shlex.split(row["flags"]), "-e", "x264", *FAST, "--backend", "simd"]
        if re.search("--pad|--rotate", row["flags"]):
            assert_geometry(transcode(source, *flags), row["result_size"], row["result_sar"])
            continue
        # Otherwise the job states the result, which spares the encode.
        job = json.loads(downshift("-i", source, "-o", "out.mp4", *flags, "--dry-run").stdout)[0]["Job"]
        (size,) = [entry["Settings"] for entry in job["Filters"]["FilterList"] if entry["ID"] == 14]
        assert "{width}x{height}".format(**size) == row["result_size"], row
        sar = float(Fraction(row["result_sar"].replace(":", "/")))
        assert job["PAR"]["Num"] / job["PAR"]["Den"] == pytest.approx(sar, rel=1e-4), row


def test_file_names_need_not_be_utf8(downshift, clips, tmp_path):
    source, output = os.fsdecode(b"caf\xe9.mp4"), os.fsdecode(b"th\xe9.mp4")
    (tmp_path / source).symlink_to(clips.pattern())
    downshift("-i", source, "-o", output, *FAST)
    assert len(media.frame_times((tmp_path / output).rename(tmp_path / "plain.mp4"))) == 12


def test_stats_as_json_and_as_a_table(downshift, clips):
    job = ["-i", clips.pattern(), "-o", "out.mp4", *FAST, "--unsharp", "--backend", "c"]
    stats = downshift(*job, "--stats=json").stats
    assert stats["Frames"] == 12
    table = downshift(*job, "--stats", "-v0").stderr
    assert "12 frames in" in table
    assert re.search(r"^unsharp +c +12 ", table, re.MULTILINE)
    assert re.search(rf"^CPU copies +{stats['CpuCopies']} ", table, re.MULTILINE)
    for stage in stats["Stages"]:
        assert re.search(rf"^{stage['Name']} +{stage['Buffers']} ", table, re.MULTILINE)


def test_list_devices_says_why_there_is_none(downshift, tmp_path):
    result = downshift("--list-devices", env={"OCL_ICD_VENDORS": tmp_path})
    assert re.match(r"CPU: \d+ threads, \w+\nNo OpenCL device: \w", result.stdout)


def start(tmp_path, *args, **options):
    return subprocess.Popen([programs.DOWNSHIFT, *map(str, args)], cwd=tmp_path, stdin=subprocess.DEVNULL,
                            stderr=subprocess.PIPE, **options)


def test_a_closed_stdout_does_not_spoil_the_job(clips, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with start(tmp_path, "-i", clips.pattern(), "-o", "out.mp4", *FAST, stdout=writer) as command:
        os.close(writer)
        command.communicate(timeout=programs.TIMEOUT)
    assert command.returncode == 0
    assert len(media.frame_times(tmp_path / "out.mp4")) == 12


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_the_run_and_keeps_the_earlier_output(clips, tmp_path, number):
    long_source = clips.make("-stream_loop", 2000, "-i", clips.pattern(size=(64, 48)), "-c", "copy")
    (tmp_path / "out.mp4").write_text("earlier")
    job = ["-i", long_source, "-o", "out.mp4", "-w", 640, "-l", 480, *FAST]
    with start(tmp_path, *job, stdout=subprocess.PIPE) as command:
        assert command.stdout.read(1) == b"\r"
        command.send_signal(number)
        _, log = command.communicate(timeout=programs.TIMEOUT)
    assert command.returncode == 1
    assert f"Signal {number.value} received".encode() in log
    assert (tmp_path / "out.mp4").read_text() == "earlier"
