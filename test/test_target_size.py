"""--target-size: the file fits, and fills the size."""

import os
import random
import re

import pytest

from support import library, media, programs, subtitles
from support.options import NO_CROP
from support.segments import STATS, h264, moving

FAST = (*NO_CROP, "--encoder-preset", "veryfast")
NOISE = ("-f", "lavfi", "-i", "anoisesrc=duration=3:seed=1:amplitude=0.1")


@pytest.fixture
def film(clips):
    return clips.make(*moving(25, 3, "96x64"), *NOISE, *h264("qp=4"), "-c:a", "ac3", "-b:a", "96k", container="mkv")


@pytest.fixture
def lopsided(clips):
    """Its sound outlasts its pictures, so that the first try falls short. It has two segments."""
    return clips.make(*moving(10, 22), "-f", "lavfi", "-i", "anullsrc=r=8000:cl=mono:d=30", *h264("qp=1:keyint=17"),
                      "-c:a", "flac", container="mkv")


def assert_fills(path, size):
    assert 0.93 * size <= path.stat().st_size <= size


@pytest.mark.parametrize(("container", "flags"), [
    ("mp4", "-B 64"),
    ("mp4", "-E copy --optimize --turbo --encoder-profile main --encoder-level 3.0"),
    ("mkv", "-E vorbis -Q 3"),
    ("mp4", "-a none --start-at seconds:1 --stop-at seconds:1.5"),
    ("mp4", "-B 64 -e x265"),
    ("webm", "-E opus -B 32 -e VP9"),
    ("mkv", "-B 64 -e svt_av1 --encoder-preset 12"),
])
def test_the_file_fits(film, transcode, container, flags):
    assert_fills(transcode(film, *FAST, *flags.split(), "--target-size", "80 kB", container=container), 80000)


def test_lossless_sound_subtitles_and_fonts_are_counted_beforehand(film, downshift, tmp_path):
    font = tmp_path / "font.ttf"
    font.write_bytes(random.Random(1).randbytes(60000))
    script = subtitles.ssa([(10 * n, 10 * n + 9, "word " * 40) for n in range(200)])
    options = ("-c:a", "copy", "-c:s", "copy", "-attach", font, "-metadata:s:t", "mimetype=font/ttf")
    source = subtitles.mux(tmp_path / "in.mkv", film, script, options=options)
    result = downshift("-i", source, "-o", "out.mkv", *FAST, "-E", "flac16", "-s", 1, "--target-size", "400KiB", STATS)
    assert_fills(tmp_path / "out.mkv", 400 * 1024)
    assert media.streams(tmp_path / "out.mkv", "attachment") and result.stats["TargetSize"]["Corrections"] == 0


def test_a_clip_of_a_few_frames_fits(film, transcode):
    assert_fills(transcode(film, *FAST, "-a", "none", "--stop-at", "frames:4", "--target-size", "7kB"), 7000)


def test_a_generous_size_is_not_filled(clips, transcode):
    source = clips.make(*moving(25, 2, "96x64"), *h264("crf=20"))
    assert transcode(source, *FAST, "--target-size", "1GB").stat().st_size < 2.3 * source.stat().st_size


@pytest.mark.parametrize("share, grows", [(0.8, False), (3, True)])
def test_the_log_says_if_the_source_fits_already(film, downshift, share, grows):
    size = f"{share * film.stat().st_size:.0f}B"
    assert ("fits already" in downshift("-i", film, "-o", "out.mp4", *FAST, "--target-size", size).stderr) == grows


def test_what_is_left_of_a_truncated_source_gets_its_share(clips, downshift, tmp_path):
    whole = clips.make(*moving(25, 8, "96x64"), *h264("qp=4"), container="mkv").read_bytes()
    (tmp_path / "cut.mkv").write_bytes(whole[:len(whole) // 4])
    downshift("-i", "cut.mkv", "-o", "out.mp4", *FAST, "--target-size", "80kB", status=5)
    assert 15000 < (tmp_path / "out.incomplete.mp4").stat().st_size < 30000


def test_a_lean_source_gets_what_it_takes_to_encode_it_again(clips, transcode):
    source = clips.make(*moving(25, 2, "320x180"), "-c:v", "libx265", "-preset", "ultrafast", "-crf", 36,
                        "-x265-params", "log-level=error")
    size = 4 * source.stat().st_size
    assert_fills(transcode(source, *FAST, "--target-size", f"{size}B"), size)
    assert transcode(source, *FAST, "--target-size", "1GB").stat().st_size < 7 * source.stat().st_size


def test_measuring_the_sound_is_a_pass(film, downshift):
    result = downshift("-i", film, "-o", "out.mp4", *FAST, "-B", 64, "--target-size", "80kB", STATS)
    steps = [tuple(map(float, step)) for step in re.findall(r"task (\d+) of (\d+), ([\d.]+) %", result.stdout)]
    last = 3 + result.stats["TargetSize"]["Corrections"]
    assert steps == sorted(steps) and steps[0] == (1, 3, 0) and (2, 3, 0) in steps and steps[-1] == (last, last, 100)


def test_front_ends_get_only_the_kinds_of_pass_that_handbrake_has(film, downshift):
    blocks = downshift("-i", film, "-o", "out.mp4", *FAST, "-B", 64, "--target-size", "80kB", "--json").stdout
    kinds = dict(re.findall(r'"Pass": (\d+),\s+"PassCount": \d+,\s+"PassID": (\d+)', blocks))
    assert list(kinds.values()) == ["1", "1"] + ["2"] * (len(kinds) - 2) and len(kinds) >= 3


@pytest.mark.sanitize
def test_a_correction_is_one_more_pass(lopsided, downshift, tmp_path):
    result = downshift("-i", lopsided, "-o", "out.mp4", *FAST, "-a", "none", "--target-size", "200kB", "--no-resume",
                       STATS, "-v2")
    assert_fills(tmp_path / "out.mp4", 200000)
    corrections, segments = result.stats["TargetSize"]["Corrections"], result.stats["Segments"]["Count"]
    assert corrections > 0 and segments > 1 and len(media.frame_times(tmp_path / "out.mp4")) == 220
    assert result.stderr.count("kept from an earlier run") == corrections * segments
    steps = [tuple(map(float, step)) for step in re.findall(r"task (\d+) of (\d+), ([\d.]+) %", result.stdout)]
    assert steps == sorted(steps) and steps[-1] == (2 + corrections, 2 + corrections, 100)
    assert os.listdir(tmp_path) == ["out.mp4"]


def test_a_correction_reaches_an_encoder_that_runs_in_one_piece(lopsided, downshift, tmp_path):
    result = downshift("-i", lopsided, "-o", "out.mp4", *NO_CROP, "-e", "x265", "--encoder-preset", "ultrafast",
                       "-a", "none", "--target-size", "150kB", STATS, "-v2")
    assert_fills(tmp_path / "out.mp4", 150000)
    assert result.stderr.count("kept from an earlier run") == result.stats["TargetSize"]["Corrections"] > 0


def test_a_job_that_dies_in_a_correction_resumes_there(lopsided, downshift, tmp_path):
    args = ("-i", lopsided, *FAST, "-a", "none", "--target-size", "200kB", STATS)
    downshift(*args, "-o", "whole.mp4")
    # There is room for the first try, and not for the second.
    programs.run("prlimit", "--fsize=180000", programs.DOWNSHIFT, *args, "-o", "out.mp4", cwd=tmp_path, status=4)
    assert not (tmp_path / "out.mp4").exists()
    result = downshift(*args, "-o", "out.mp4")
    assert "resuming correction 1" in result.stderr
    assert (tmp_path / "out.mp4").read_bytes() == (tmp_path / "whole.mp4").read_bytes()
    assert not list(tmp_path.glob(".*"))


def test_a_file_that_cannot_fit_is_never_published(film, downshift, tmp_path):
    (tmp_path / "out.mp4").write_text("earlier")
    result = downshift("-i", film, "-o", "out.mp4", *FAST, "-a", "none", "-x", "qpmax=10", "--target-size", "20kB",
                       status=2)
    assert "cannot be met" in result.stderr
    assert os.listdir(tmp_path) == ["out.mp4"] and (tmp_path / "out.mp4").read_text() == "earlier"


@pytest.mark.parametrize("sound", ["-B 64", "-E copy"])
def test_too_small_a_size_is_refused_with_one_that_does(film, downshift, tmp_path, sound):
    args = ("-i", film, "-o", "out.mp4", *FAST, *sound.split(), "--target-size")
    result = downshift(*args, "30kB", status=2)
    assert "under 30 kbit/s" in result.stderr and "Encoding" not in result.stdout and not os.listdir(tmp_path)
    assert "measuring" not in result.stderr and "make those smaller" in result.stderr
    least = float(re.search(r"the least .* is ([\d.]+) kB,", result.stderr)[1])
    downshift(*args, f"{least - 0.2:.1f}kB", status=2)
    assert "tight" not in downshift(*args, f"{least}kB").stderr
    assert_fills(tmp_path / "out.mp4", least * 1000)


def test_sound_without_a_rate_is_measured_only_if_the_rest_leaves_room(film, downshift, tmp_path):
    args = ("-i", film, "-o", "out.mkv", *FAST, "-a", "1,1", "-E", "av_aac,flac16", "-B", 64, "--target-size")
    early, late = (downshift(*args, size, status=2).stderr for size in ("30kB", "60kB"))
    assert "take over 24" in early and "measuring" not in early
    assert "under 30 kbit/s" in late and "measuring" in late and not os.listdir(tmp_path)


def test_a_tight_size_suggests_a_resolution(clips, downshift):
    result = downshift("-i", clips.pattern(size=(640, 360)), "-o", "out.mp4", *FAST, "--target-size", "9kB")
    assert re.search(r"warning: 9 kB is tight for 640x360.* 320x180", result.stderr)


@pytest.mark.parametrize(("flags", "complaint"), [
    (("--target-size", "25"), "--target-size: \"25\" is not a size"),
    (("--target-size", ""), "empty"),
    (("--target-size", "1,000 MB"), "write 1000 MB or 1.000 MB"),
    (("--target-size", "1MB", "-q", 20), "exclude each other"),
    (("-b", 500, "--target-size", "1MB"), "exclude each other"),
    (("--target-size", "1MB", "-x", "ref=2:crf=20"), "crf takes over"),
    (("--target-size", "1MB", "-o", "pipe"), "pipe or a device"),
])
def test_refusals(film, downshift, tmp_path, flags, complaint):
    os.mkfifo(tmp_path / "pipe")
    assert complaint in downshift("-i", film, "-o", "out.mp4", *flags, status=2).stderr
    assert os.listdir(tmp_path) == ["pipe"]


def test_a_preset_keeps_its_size_until_a_flag_says_otherwise(film, downshift, tmp_path):
    downshift(*FAST, "-B", 64, "--target-size", "0,08 mb", "--preset-export", "Mail", "--preset-export-file", "p.json")
    args = ("-i", film, "-o", "out.mp4", "--preset-import-file", "p.json", "-Z", "Mail", STATS)
    downshift(*args)
    assert_fills(tmp_path / "out.mp4", 80000)
    assert "TargetSize" not in downshift(*args, "-q", 30).stats
    assert 'warning: the target size of "Mail" has no effect' in downshift(*args, "-e", "copy").stderr


def test_a_job_of_the_library_takes_text_too(film, tmp_path):
    with library.Source(film) as source:
        job = source.job(DownshiftTargetSize="1.5 MiB", VideoPreset="veryfast", AudioTrackSelectionBehavior="none")
        assert job["Video"]["TargetSize"] == 3 << 19
        job["Video"] |= {"TargetSize": "50kB", "Bitrate": 5000}
        assert_fills(source.encode(job, tmp_path / "out.mp4"), 50000)
