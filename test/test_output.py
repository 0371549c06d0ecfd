"""What the command prints, read as each known front-end reads it."""

import json
import os
import re
import shutil
import socket
import subprocess

import pytest

from support import programs

FAST = ["--encoder-preset", "ultrafast"]
SHORT = r"\rEncoding: task (\d) of (\d), (\d{1,3}\.\d\d) %"
LONG = SHORT + r" \((\d+\.\d\d) fps, avg \d+\.\d\d fps, ETA \d\dh\d\dm\d\ds\)"
MUXING = "\rMuxing: this may take awhile..."
BLOCK = r"([A-Za-z ]+): (\{\n(?:    .*\n)+\})\n"
HOSTILE = "a\x1b[2J\x9b\nb"


def writes(tmp_path, *args):
    """Runs the command and gives each of its writes to stdout, which a socket of packets keeps apart."""
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with ours, subprocess.Popen([programs.DOWNSHIFT, *map(str, args)], cwd=tmp_path, stdin=subprocess.DEVNULL,
                                stdout=theirs) as command:
        theirs.close()
        found = [data.decode() for data in iter(lambda: ours.recv(1 << 17), b"")]
    assert command.returncode == 0
    return found


def blocks(stdout):
    assert re.fullmatch(f"({BLOCK})+", stdout)
    return [(label, json.loads(body)) for label, body in re.findall(BLOCK, stdout)]


def title_set(result):
    label, body = blocks(result.stdout)[-1]
    assert label == "JSON Title Set"
    return body


@pytest.fixture
def rich_source(clips, tmp_path):
    """Two seconds of anamorphic video with bars, two chapters, 5.1 AC-3, mono AAC and subtitles."""
    (tmp_path / "a.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nHello\n")
    chapters = "".join(f"[CHAPTER]\nTIMEBASE=1/2\nSTART={start}\nEND={end}\n" for start, end in [(0, 3), (3, 4)])
    (tmp_path / "tags").write_text(";FFMETADATA1\n" + chapters)
    picture = "color=gray:128x64:rate=30000/1001:duration=2,pad=128:96:0:16,setsar=3/2"
    return clips.make("-f", "lavfi", "-i", picture, "-f", "lavfi", "-i", "anullsrc=5.1:48000:d=2",
                      "-i", tmp_path / "a.srt", "-i", tmp_path / "tags",
                      "-map", 0, "-map", 1, "-map", 1, "-map", 2, "-map_chapters", 3,
                      "-c:v", "libx264", "-preset", "ultrafast", "-c:a:0", "ac3", "-c:a:1", "aac", "-ac:a:1", 1,
                      "-metadata:s:a:0", "language=ger", "-metadata:s:a:1", f"title={HOSTILE}", "-metadata:s:s:0",
                      "language=eng", "-c:s", "srt", container="mkv")


@pytest.fixture
def folder(clips, tmp_path):
    """Title 1 lasts 0.5 s and title 3 lasts 2 s. The second file is no video."""
    path = tmp_path / "films"
    (path / "deeper").mkdir(parents=True)
    for name, seconds in ("a.mp4", 0.5), ("c.mp4", 2), (".hidden.mp4", 2):
        shutil.copy(clips.make("-f", "lavfi", "-i", f"color=gray:64x48:duration={seconds}"), path / name)
    (path / "b.txt").write_text("notes")
    return path


def test_version_suits_handbrake_web_and_names_downshift(downshift):
    line = downshift("--version").stdout
    assert re.match(r"Downshift \d+\.\d+\.\d+", line)
    assert re.search(r"HandBrake \d+\.\d+\.\d+", line)


def test_progress_suits_handbrake_js_tdarr_arm_and_jlesage(clips, tmp_path):
    *reports, end = writes(tmp_path, "-i", clips.pattern(), "-o", "out.mp4", "-b", 200, "-2", *FAST)
    assert end == "\n"
    reports = [report for report in reports if report != MUXING]
    assert all(re.fullmatch(SHORT, report) or re.fullmatch(LONG, report) for report in reports)
    assert "task 1 of 2" in reports[0]
    assert re.match(SHORT, reports[-1]).group(1, 2, 3) == ("2", "2", "100.00")
    for report in reports:
        percent = report.index("%")
        assert report[percent - 5].isdigit() and 0 <= float(report[percent - 6:percent]) < 100


def test_the_long_form_follows_once_a_rate_is_known(clips, tmp_path):
    source = clips.make("-stream_loop", 2000, "-i", clips.pattern(size=(64, 48)), "-c", "copy")
    with subprocess.Popen([programs.DOWNSHIFT, "-i", source, "-o", "out.mp4", "-w", "640", "-l", "480", *FAST],
                          cwd=tmp_path, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as command:
        report = next(data for data in iter(command.stdout.read1, b"") if b"(" in data).decode()
        command.terminate()
    assert re.fullmatch(f"({SHORT})*({LONG})+", report)
    assert float(report.split("(")[1].split("fps")[0]) >= 0


@pytest.mark.parametrize("flags, sign", [([], MUXING), (["--json"], '"State": "MUXING"')])
def test_muxing_is_announced_while_the_file_is_being_finished(clips, tmp_path, flags, sign):
    noise = clips.make("-f", "lavfi", "-i", "color=gray:320x180:duration=0.2,noise=alls=100:allf=t", "-qp", 0)
    os.mkfifo(tmp_path / "out.mkv")
    job = [programs.DOWNSHIFT, "-i", noise, "-o", "out.mkv", "-q", "0", *FAST, *flags]
    with subprocess.Popen(job, cwd=tmp_path, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as command:
        with open(tmp_path / "out.mkv", "rb") as video:
            seen = ""
            while sign not in seen and seen.count("Encoding") + seen.count("WORKING") < 200:
                seen += command.stdout.read1().decode()
            video.read()
        assert (seen + command.stdout.read().decode()).count(sign) == 1
    assert command.returncode == 0


def test_the_log_is_short_and_has_the_crop_for_video_transcoding(downshift, clips):
    log = downshift("-i", clips.card(), "-o", "out.mp4", "--crop", "2:4:6:8", *FAST).stderr
    assert ", crop (2/4/6/8): " in log
    assert log.endswith("\nEncode done!\n")
    assert len(log.splitlines()) <= 10
    assert "warning" not in log


@pytest.mark.parametrize("flags, status, words", [
    (["--frobnicate"], 2, "unknown option"),
    (["-i", "missing.mp4"], 2, "No title found."),
    (["-o", "missing/out.mp4"], 3, "Encode failed (error 3)."),
])
def test_failures_have_the_words_that_scripts_look_for(downshift, clips, flags, status, words):
    result = downshift("-i", clips.pattern(), "-o", "out.mp4", *flags, status=status)
    assert words in result.stderr
    assert not result.stdout


def test_json_progress_suits_handbrake_web(clips, tmp_path):
    found = []
    for write in writes(tmp_path, "-i", clips.pattern(), "-o", "out.mp4", "-b", 200, "-2", "--json", *FAST):
        (block,) = blocks(write)
        assert re.fullmatch("[A-Z][a-z]+", block[0])
        found.append(block)
    (label, version), *reports = found
    assert (label, version["Name"]) == ("Version", "Downshift")
    assert set(version) >= set("Arch Official RepoDate RepoHash System Type Version VersionString".split())
    assert "{Major}.{Minor}.{Point}".format(**version["Version"]) == version["VersionString"]

    assert {label for label, _ in reports} == {"Progress"}
    assert re.fullmatch("(SCANNING)+(WORKING)+(MUXING)?WORKDONE", "".join(body["State"] for _, body in reports))
    assert set(reports[0][1]["Scanning"]) == set("Preview PreviewCount Progress SequenceID Title TitleCount".split())
    first, *_, last = [body["Working"] for _, body in reports if "Working" in body]
    assert first == {"ETASeconds": 0, "Hours": -1, "Minutes": -1, "Seconds": -1, "Pass": 1, "PassCount": 2, "PassID": 1,
                     "Paused": 0, "Progress": 0, "Rate": 0, "RateAvg": 0, "SequenceID": 1}
    assert (last["Pass"], last["PassID"], last["Progress"]) == (2, 2, 1)
    assert reports[-1][1]["WorkDone"] == {"Error": 0, "SequenceID": 1}


def test_json_reports_a_failure(downshift, clips):
    result = downshift("-i", clips.pattern(), "-o", "missing/out.mp4", "--json", status=3)
    assert blocks(result.stdout)[-1][1]["WorkDone"]["Error"] == 3


def test_text_scan_suits_arm_and_jlesage(downshift, rich_source):
    result = downshift("-i", rich_source, "--scan", "--main-feature")
    assert not result.stdout
    assert result.stderr.splitlines() == [
        "libhb: scan thread found 1 valid title(s)",
        "+ title 1:",
        "  + Main Feature",
        f"  + stream: {rich_source}",
        "  + duration: 00:00:02",
        "  + size: 128x96, pixel aspect: 3/2, display aspect: 2.00, 29.970 fps",
        "  + autocrop: 16/16/0/0",
        "  + chapters:",
        "    + 1: duration 00:00:01",
        "    + 2: duration 00:00:00",
        "  + audio tracks:",
        "    + 1, German (AC3) (5.1 ch) (448 kbps) (iso639-2: deu), 48000Hz, 448000bps",
        "    + 2, Unknown (AAC LC) (1.0 ch) (iso639-2: und)",
        "  + subtitle tracks:",
        "    + 1, English [UTF-8]",
    ]


def test_json_scan_has_every_field_in_one_write(rich_source, tmp_path):
    last = writes(tmp_path, "-i", rich_source, "--scan", "--json")[-1]
    assert len(last) > 4096
    assert re.fullmatch("[ -~\n]+", last)
    ((label, found),) = blocks(last)
    assert (label, found["MainFeature"]) == ("JSON Title Set", 0)
    (title,) = found["TitleList"]
    assert set(title) >= set("AngleCount AudioList ChapterList Color Container Crop Duration FrameRate Geometry Index "
                             "InterlaceDetected LooseCrop Metadata Name Path Playlist SubtitleList Type "
                             "VideoCodec".split())
    assert title["FrameRate"] == {"Num": 27000000, "Den": 900900}
    surround, mono = title["AudioList"]
    assert not surround.pop("Attributes")["Commentary"]
    assert surround == {"BitRate": 448000, "ChannelCount": 6, "ChannelLayout": 0x60f, "ChannelLayoutName": "5.1(side)",
                        "Codec": 0x800, "CodecName": "ac3", "CodecParam": 86019, "LFECount": 1, "Language": "German",
                        "Description": "German (AC3) (5.1 ch) (448 kbps)", "LanguageCode": "deu", "SampleRate": 48000,
                        "TrackNumber": 1}
    assert mono["Name"] == HOSTILE


@pytest.mark.parametrize("flags, indexes, main_feature", [
    ("-t 0", [1, 3], 0),
    ("--scan", [1], 0),
    ("--scan -t 3", [3], 0),
    ("--scan --main-feature", [1, 3], 3),
    ("-t 0 --min-duration 1", [3], 0),
    ("-t 0 --max-duration 1", [1], 0),
])
def test_a_folder_has_a_title_for_each_video(downshift, folder, flags, indexes, main_feature):
    found = title_set(downshift("-i", folder, "--json", *flags.split()))
    assert [(title["Index"], title["Name"]) for title in found["TitleList"]] == [(n, " abc"[n]) for n in indexes]
    assert found["MainFeature"] == main_feature


@pytest.mark.parametrize("flags, name", [("", "a.mp4"), ("-t 3", "c.mp4"), ("--main-feature", "c.mp4")])
def test_the_chosen_title_of_a_folder_is_the_jobs_source(downshift, folder, flags, name):
    (entry,) = json.loads(downshift("-i", folder, "-o", "out.mp4", "--dry-run", *flags.split()).stdout)
    assert entry["Job"]["Source"]["Path"] == str(folder / name)


def test_a_folder_is_not_reduced_to_its_first_file_in_silence(downshift, folder):
    job = ("-i", folder, "-o", "out.mp4", "--dry-run")
    assert "warning: only the first of the 3 files" in downshift(*job).stderr
    assert "-t 0 scans them all" in downshift("-i", folder, "--scan").stderr
    assert "only the first" not in downshift(*job, "-t", 1).stderr


@pytest.mark.parametrize("flags, cause", [
    ("-t 2", "b.txt"), ("-t 4", "no title 4"), ("--min-duration 1", "--min-duration"),
    ("-t 0 --min-duration 9", "was skipped"),
])
def test_a_title_that_is_not_there(downshift, folder, flags, cause):
    last = downshift("-i", folder, "-o", "out.mp4", *flags.split(), status=2).stderr.splitlines()[-1]
    assert cause in last and last.endswith("No title found.")


def test_a_disc_is_refused_by_name(downshift, folder):
    (folder / "VIDEO_TS").mkdir()
    assert "discs are not supported" in downshift("-i", folder, "-t", 0, status=2).stderr


def test_a_single_file_is_always_its_own_title(downshift, folder):
    log = downshift("-i", folder / "a.mp4", "--scan", "-t", 2, "--min-duration", 10).stderr
    assert "+ title 1:\n" in log
    assert "warning: --title" in log and "under --min-duration" in log


@pytest.mark.parametrize("name", [HOSTILE.encode(), b"a\x1b[2J\x9b\xff"])
@pytest.mark.parametrize("flags", [["--scan"], ["-o", "out.mkv", "--all-audio", "-v2", *FAST], ["-ox", "--dry-run"]])
def test_control_characters_in_names_are_never_printed(rich_source, tmp_path, name, flags):
    (tmp_path / os.fsdecode(name)).symlink_to(rich_source)
    done = programs.capture(programs.DOWNSHIFT, "-i", os.fsdecode(name), *flags, cwd=tmp_path)
    assert done.returncode == 0
    assert not re.search(rb"[\x1b\x9b]|\nb", done.stdout + done.stderr)
