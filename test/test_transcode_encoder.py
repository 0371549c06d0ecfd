"""The encoder's settings reach the stream."""

import pytest

from support import media


@pytest.mark.parametrize("flags, expected", [
    ("", {"rc": "crf", "crf": "22.0", "subme": "7"}),
    ("-q 30.5", {"rc": "crf", "crf": "30.5"}),
    ("-b 700", {"rc": "abr", "bitrate": "700"}),
    ("-b 700 -q 25", {"rc": "crf", "crf": "25.0"}),
    ("--encoder-preset veryfast", {"subme": "2", "cabac": "1"}),
    ("--encoder-preset ultrafast", {"subme": "0", "cabac": "0"}),
    ("--encoder-tune film", {"deblock": "1:-1:-1"}),
    ("--encoder-tune film,zerolatency", {"deblock": "1:-1:-1", "bframes": "0"}),
    ("-x ref=2:bframes=1", {"ref": "2", "bframes": "1"}),
    ("--encoder-preset ultrafast -x cabac=1", {"subme": "0", "cabac": "1"}),
])
def test_setting_reaches_x264(clips, transcode, flags, expected):
    settings = media.x264_settings(transcode(clips.pattern(), *flags.split()))
    assert {key: settings.get(key) for key in expected} == expected


@pytest.mark.parametrize("profile, name", [("baseline", "Constrained Baseline"), ("main", "Main"), ("high", "High")])
def test_profile(clips, transcode, profile, name):
    assert media.video_stream(transcode(clips.pattern(), "--encoder-profile", profile))["profile"] == name


@pytest.mark.parametrize("level, code", [("3.1", 31), ("4.0", 40)])
def test_level(clips, transcode, level, code):
    assert media.video_stream(transcode(clips.pattern(), "--encoder-level", level))["level"] == code


@pytest.mark.parametrize("kbps", [300, 1200])
def test_bit_rate_is_met(clips, transcode, kbps):
    output = transcode(clips.pattern(frames=250), "-b", kbps, "--encoder-preset", "veryfast")
    assert int(media.video_stream(output)["bit_rate"]) == pytest.approx(kbps * 1000, rel=0.15)


def test_lower_rate_factor_is_larger_and_closer(clips, transcode):
    source = clips.pattern()
    fine, coarse = (transcode(source, "-q", factor) for factor in (16, 32))
    original = media.frames(source).y
    assert fine.stat().st_size > 2 * coarse.stat().st_size
    assert media.psnr(media.frames(fine).y, original) > media.psnr(media.frames(coarse).y, original) + 3


@pytest.mark.parametrize("options, profile", [("qp=0", "high"), ("fake-interlaced", "baseline")])
def test_x264_prints_nothing_of_a_profile_that_it_refuses(clips, downshift, options, profile):
    result = downshift("-i", clips.pattern(), "-o", "out.mp4", "-x", options, "--encoder-profile", profile, status=2)
    assert profile in result.stderr and "x264 [" not in result.stderr
