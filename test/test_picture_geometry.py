"""Orientation, pixel aspect, odd sizes, black bars, and sources that change on the way."""

import numpy as np
import pytest

from support import cards, media
from support.clips import BT709_TAGS
from support.options import LOSSLESS, NO_CROP

# The display matrix, and the filters that store an upright picture so that the matrix undoes them.
ORIENTATIONS = {
    "upright": ((1, 0, 0, 1), "null"),
    "mirrored": ((-1, 0, 0, 1), "hflip"),
    "flipped": ((1, 0, 0, -1), "vflip"),
    "half turn": ((-1, 0, 0, -1), "hflip,vflip"),
    "clockwise": ((0, 1, -1, 0), "transpose=cclock"),
    "anticlockwise": ((0, -1, 1, 0), "transpose=clock"),
    "transposed": ((0, 1, 1, 0), "transpose=cclock_flip"),
    "antitransposed": ((0, -1, -1, 0), "transpose=clock_flip"),
}


def turned(clips, orientation):
    matrix, filters = ORIENTATIONS[orientation]
    return cards.with_matrix(clips, clips.make("-i", clips.pattern(frames=2), "-vf", filters, *cards.EXACT_H264_709),
                             *matrix)


@pytest.mark.parametrize("orientation", list(ORIENTATIONS)[1:])
@pytest.mark.parametrize("flags, tolerance", [
    ("--crop 2:12:24:6", 0),
    ("--crop 3:5:7:1", 0),
    ("--crop 3:12:7:20 -w 200 -l 64", 1),
    ("--crop 0:0:0:0 --unsharp=y-strength=1:y-size-x=13:y-size-y=3", 0),
])
def test_every_orientation_equals_an_upright_source(clips, transcode, orientation, flags, tolerance):
    output = transcode(turned(clips, orientation), *flags.split(), *LOSSLESS)
    expected = media.frames(transcode(clips.pattern(frames=2), *flags.split(), *LOSSLESS))
    assert not any("rotation" in data for data in media.video_stream(output).get("side_data_list", []))
    assert np.abs(media.frames(output).y.astype(int) - expected.y).max() <= tolerance


@pytest.mark.parametrize("orientation", ORIENTATIONS)
@pytest.mark.parametrize("pixel_format", ["yuv420p", "yuv422p10le"])
def test_every_orientation_shows_the_card(clips, transcode, orientation, pixel_format):
    matrix, filters = ORIENTATIONS[orientation]
    source = cards.with_matrix(clips, cards.card(clips, f"{filters},{cards.to_yuv(pixel_format)}"), *matrix)
    pictures = cards.shown(transcode(source, *LOSSLESS))
    assert pictures.shape[1:3] == (180, 320)
    cards.assert_card(pictures)


@pytest.mark.sanitize
@pytest.mark.parametrize("pixel_format", ["yuv420p", "yuv410p", "rgb24"])
def test_odd_size(clips, transcode, pixel_format):
    filters = "null" if pixel_format == "rgb24" else cards.to_yuv(pixel_format, "bt601")
    output = transcode(cards.card(clips, filters, ("-c:v", "rawvideo"), (321, 181), container="nut"), *LOSSLESS)
    assert media.size(output) in [(320, 180), (322, 182)]
    cards.assert_card(cards.shown(output))


def assert_fills_16_by_9(output):
    width, height = map(int, media.video_stream(output)["display_aspect_ratio"].split(":"))
    assert width / height == pytest.approx(16 / 9, rel=0.002)
    pictures = cards.shown(output)
    cards.assert_card(pictures)
    assert pictures[:, [0, -1]].max(axis=-1).min() > 100 and pictures[:, :, [0, -1]].max(axis=-1).min() > 100


def test_pixel_aspect_of_the_stream(clips, transcode):
    assert_fills_16_by_9(transcode(cards.card(clips, cards.to_yuv() + ",setsar=64/45", size=(360, 288)), *LOSSLESS))


@pytest.mark.parametrize("container", ["mkv", "mp4"])
def test_the_container_overrules_the_stream_on_pixel_aspect(clips, transcode, container):
    square = cards.card(clips, cards.to_yuv() + ",setsar=1", size=(240, 180))
    source = clips.make("-i", square, "-c", "copy", "-aspect", "16:9", container=container)
    assert_fills_16_by_9(transcode(source, *LOSSLESS))


def test_pixel_aspect_turns_with_the_picture(clips, transcode):
    stored = cards.card(clips, f"transpose=cclock,{cards.to_yuv()},setsar=3/4", size=(240, 180))
    assert_fills_16_by_9(transcode(cards.with_matrix(clips, stored, 0, 1, -1, 0), *LOSSLESS))


@pytest.mark.parametrize("flags, heights", [((), (178, 180)), (("--crop", "29:31:0:0"), (180,))])
def test_letterbox_at_odd_rows(clips, transcode, flags, heights):
    output = transcode(cards.card(clips, f"pad=320:240:0:29:black,{cards.to_yuv()}"), *flags, *LOSSLESS)
    assert media.size(output) in [(320, height) for height in heights]
    assert media.frames(output).y[:, [0, -1]].min() > 40
    cards.assert_card(cards.shown(output))


def test_auto_crop_keeps_what_only_the_end_shows(clips, transcode):
    bars = "".join(f",drawbox={x}:0:40:180:black:fill:enable='lt(n,43)'" for x in (0, 280))
    source = cards.card(clips, cards.to_yuv() + bars, (*cards.EXACT_H264_709, "-g", 1), frames=50)
    assert media.size(transcode(source, *LOSSLESS)) == (320, 180)


def part(clips, size=(320, 180), filters=cards.to_yuv(), tags=BT709_TAGS, sar="1"):
    return cards.card(clips, f"{filters},setsar={sar}", (*cards.EXACT_H264, *tags), size, 10, "h264")


@pytest.mark.sanitize
@pytest.mark.parametrize("change", [
    {"size": (640, 360)},
    {"size": (240, 180), "sar": "4/3"},
    {"filters": cards.to_yuv("yuv444p10le")},
    {"filters": cards.to_yuv("yuvj420p", levels="pc"), "tags": (*BT709_TAGS, "-color_range", "pc")},
    {"filters": cards.to_yuv(matrix="bt601"), "tags": ("-colorspace", "smpte170m", "-color_primaries", "smpte170m")},
], ids=["size", "pixel aspect", "format", "range", "matrix"])
def test_a_change_and_back_does_not_show(clips, transcode, change):
    output = transcode(cards.joined(clips, part(clips), part(clips, **change), part(clips)), *LOSSLESS)
    assert media.size(output) == (320, 180) and len(media.frame_times(output)) == 30
    assert_fills_16_by_9(output)


@pytest.mark.sanitize
@pytest.mark.parametrize("change, left, top", [
    ({"size": (240, 180)}, 40, 0),
    ({"sar": "3/4"}, 40, 0),
    ({"size": (180, 324)}, 110, 0),
    ({"size": (640, 240)}, 0, 30),
])
def test_another_shape_is_fitted_between_bars(clips, transcode, change, left, top):
    source = cards.joined(clips, part(clips), part(clips, **change), part(clips))
    pictures = cards.shown(transcode(source, *NO_CROP, *LOSSLESS))
    cards.assert_card(pictures[np.r_[:10, 20:30]])

    inside = np.zeros((180, 320), bool)
    inside[top:180 - top, left:320 - left] = True
    cards.assert_card(pictures[10:20, top:180 - top, left:320 - left])
    assert not pictures[10:20, ~inside].any()
    assert pictures[10:20, top, left].max(axis=-1).min() > 100
