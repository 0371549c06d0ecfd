"""Black bars go, and nothing that any sample shows goes with them."""

import pytest

from support import media
from support.options import FAST

ONE_KEYFRAME = ("-g", 1000, "-sc_threshold", 0)


def with_bars(clips, filters, *flags, container="mp4"):
    """Eight seconds at 160x120."""
    return clips.make("-f", "lavfi", "-i", f"color=gray:160x120:rate=10:duration=8,format=yuv444p,{filters}", "-c:v",
                      "libx264", "-preset", "ultrafast", "-qp", 4, "-g", 5, "-pix_fmt", "yuv420p", *flags,
                      container=container)


def bars(top, bottom, when="1"):
    return (f"drawbox=0:0:iw:{top}:black:fill:enable='{when}',"
            f"drawbox=0:ih-{bottom}:iw:{bottom}:black:fill:enable='{when}'")


DARK_OPENING = f"{bars(16, 16)},drawbox=color=black:t=fill:enable='lt(t,3)'"
MIXED = f"{bars(6, 6)},{bars(20, 20, 'not(between(t,6,7))')}"


@pytest.mark.parametrize("filters, flags, container, height", [
    (bars(13, 15), (), "mp4", 92),
    (bars(13, 16), (), "mp4", 92),
    (bars(16, 16), ("-pix_fmt", "yuv420p10le"), "mkv", 88),
    (DARK_OPENING, (), "mp4", 88),
    (DARK_OPENING, ONE_KEYFRAME, "mkv", 88),
    (MIXED, (), "mp4", 108),
    (MIXED, (), "ts", 108),
    (MIXED, ONE_KEYFRAME, "mp4", 108),
    (MIXED, ONE_KEYFRAME, "ts", 108),
    (MIXED, (), "h264", 108),
    ("drawbox=color=black:t=fill", (), "mp4", 120),
], ids=range(11))
def test_bars_are_cut_as_far_as_every_sample_allows(clips, transcode, filters, flags, container, height):
    assert media.size(transcode(with_bars(clips, filters, *flags, container=container), *FAST)) == (160, height)


@pytest.mark.parametrize("degrees, size", [(90, (96, 160)), (180, (160, 96)), (270, (96, 160))])
def test_bars_turn_with_the_picture(clips, transcode, degrees, size):
    luma = media.frames(transcode(clips.rotated(with_bars(clips, bars(4, 20)), degrees), *FAST)).y
    assert luma.shape[:0:-1] == size
    assert luma.min() > 100


@pytest.mark.parametrize("flags, height", [
    (("--crop-threshold-frames", 4), 80),
    (("--crop-threshold-frames", 1), 108),
    (("--crop-threshold-frames", 1, "--crop-threshold-pixels", 14), 80),
    (("--crop-threshold-frames", 4, "--crop-mode", "conservative"), 108),
    (("--previews", "2:0"), 80),
])
def test_thresholds_and_few_previews_let_a_short_wider_scene_be_cut(clips, transcode, flags, height):
    source = with_bars(clips, f"{bars(6, 6)},{bars(20, 20, 'not(between(t,4,5))')}")
    assert media.size(transcode(source, *FAST, *flags)) == (160, height)
