"""Crop, scale, unsharp and rotation, against FFmpeg's filters."""

import numpy as np
import pytest

from support import media
from support.clips import CARD_COLORS
from support.options import ENCODERS, FAST, LOSSLESS, NO_CROP

# zimg's names for the same shapes.
SCALERS = {
    "bicubic": "bicubic:param_a=0:param_b=0.5",
    "lanczos": "lanczos",
    "spline36": "spline36",
    "bilinear": "bilinear",
}


def inside(plane):
    """Scalers differ in what they take to lie beyond the edge."""
    return plane[:, 6:-6, 6:-6]


def zscale(width, height, scaler):
    return f"zscale={width}:{height}:filter={SCALERS[scaler]}:chromalin=left:chromal=left:threads=1"


@pytest.mark.parametrize("depth", [8, 10])
@pytest.mark.parametrize("top, bottom, left, right", [(2, 0, 0, 0), (0, 0, 2, 0), (10, 22, 34, 6), (64, 64, 128, 128)])
def test_even_crop_equals_ffmpeg(clips, transcode, depth, top, bottom, left, right):
    source = clips.pattern(depth=depth)
    output = transcode(source, "--crop", f"{top}:{bottom}:{left}:{right}", *LOSSLESS, "-e", ENCODERS[depth])
    expected = media.frame_hashes(source, f"crop=iw-{left + right}:ih-{top + bottom}:{left}:{top}")
    assert media.frame_hashes(output) == expected


@pytest.mark.sanitize
@pytest.mark.parametrize("top, bottom, left, right", [(3, 5, 0, 0), (0, 0, 7, 1), (29, 31, 1, 3)])
def test_odd_crop_keeps_luma_and_moves_chroma_half_a_sample(clips, transcode, top, bottom, left, right):
    source = clips.pattern()
    ours = media.frames(transcode(source, "--crop", f"{top}:{bottom}:{left}:{right}", *LOSSLESS))
    original = media.frames(source)
    assert np.array_equal(ours.y, original.y[:, top:180 - bottom, left:320 - right])

    _, rows, columns = ours.cb.shape
    neighbors = [original.cb[:, y:y + rows, x:x + columns]
                 for y in {top // 2, (top + 1) // 2} for x in {left // 2, (left + 1) // 2}]
    nearest = max(media.psnr(ours.cb, neighbor) for neighbor in neighbors)
    assert media.psnr(ours.cb, np.mean(neighbors, axis=0)) > nearest + 6


def test_crop_to_an_odd_size_shows_nothing_of_what_was_cut(clips, transcode):
    source = clips.make("-f", "lavfi", "-i", "color=black:320x180:duration=0.2,format=yuv420p",
                        "-vf", "geq='if(between(X,5,317)*between(Y,3,175),200,16)':128:128", "-c:v", "libx264",
                        "-qp", 0)
    luma = media.frames(transcode(source, "--crop", "3:4:5:2", *LOSSLESS)).y
    assert np.unique(luma).tolist() == [200]


@pytest.mark.parametrize("scaler, depth, size", [
    *[(scaler, 8, size) for scaler in SCALERS for size in [(160, 90), (500, 282)]],
    ("bicubic", 8, (214, 120)),
    ("bicubic", 8, (58, 34)),
    ("bicubic", 8, (640, 64)),
    ("bicubic", 10, (214, 120)),
])
def test_scale_is_close_to_zimg(clips, transcode, scaler, depth, size):
    source = clips.pattern(depth=depth)
    output = transcode(source, *NO_CROP, "-w", size[0], "-l", size[1], "--scaler", scaler, *LOSSLESS,
                       "-e", ENCODERS[depth])
    for ours, theirs in zip(media.frames(output), media.frames(source, zscale(*size, scaler))):
        assert media.psnr(inside(ours), inside(theirs), depth) > 53


def test_scalers_differ_and_bicubic_is_the_default(clips, transcode):
    def first_frame(*args):
        return media.frame_hashes(transcode(clips.pattern(), *NO_CROP, "-w", 200, "-l", 112, *LOSSLESS, *args))[0]

    results = {scaler: first_frame("--scaler", scaler) for scaler in SCALERS}
    assert len(set(results.values())) == len(SCALERS)
    assert first_frame() == results["bicubic"]


def test_uneven_scale_keeps_the_shape_on_screen(clips, transcode):
    output = transcode(clips.card(), *NO_CROP, "-w", 160, "-l", 180, *FAST)
    assert media.size(output) == (160, 180)
    assert media.video_stream(output)["display_aspect_ratio"] == "16:9"


@pytest.mark.parametrize("flags, ffmpeg", [
    ("--unsharp", "7:7:0.25:7:7:0.25"),
    ("--unsharp=verystrong", "7:7:1.2:7:7:1.2"),
    ("--unsharp=strong --unsharp-tune ultrafine", "3:3:0.8:3:3:0.5"),
    ("--unsharp=light --unsharp-tune verycoarse", "13:13:0.165:9:9:0.1"),
    ("--unsharp=y-strength=1.5:y-size=5:cb-strength=0", "5:5:1.5:5:5:0"),
    ("--unsharp=y-strength=1:y-size-x=13:y-size-y=3:cb-strength=0.5:cb-size-x=3:cb-size-y=9", "13:3:1:3:9:0.5"),
])
def test_unsharp_equals_ffmpeg(clips, transcode, flags, ffmpeg):
    source = clips.pattern()
    output = transcode(source, *NO_CROP, *flags.split(), *LOSSLESS)
    assert media.frame_hashes(output) == media.frame_hashes(source, f"unsharp={ffmpeg}")


@pytest.mark.parametrize("depth", [8, 10])
def test_widest_unsharp_does_not_overflow(clips, transcode, depth):
    source = clips.pattern(depth=depth, frames=2)
    output = transcode(source, *NO_CROP, "--unsharp=y-strength=1:y-size=63", *LOSSLESS, "-e", ENCODERS[depth])

    luma = media.frames(source).y.astype(float)
    blur = np.pad(luma, [(0, 0), (31, 31), (31, 31)], "edge")
    for _ in range(62):
        blur = (blur[:, 1:, 1:] + blur[:, 1:, :-1] + blur[:, :-1, 1:] + blur[:, :-1, :-1]) / 4
    assert np.abs(media.frames(output).y - np.clip(2 * luma - blur, 0, 2**depth - 1)).max() <= 1


def test_unsharp_follows_the_scaler(clips, transcode):
    scaling = (clips.pattern(), *NO_CROP, "-w", 214, "-l", 120, *LOSSLESS)
    expected = media.frame_hashes(transcode(*scaling), "unsharp=7:7:0.25:7:7:0.25")
    assert media.frame_hashes(transcode(*scaling, "--unsharp")) == expected


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_rotation_is_applied_to_the_pixels(clips, transcode, degrees):
    source = clips.rotated(clips.card(), degrees)
    output = transcode(source, *NO_CROP, *FAST)

    assert media.size(output) == ((320, 180) if degrees == 180 else (180, 320))
    assert not any("rotation" in data for data in media.video_stream(output).get("side_data_list", []))
    turned = np.rot90(np.reshape(CARD_COLORS, (2, 2, 3)), -degrees // 90).reshape(4, 3)
    assert np.abs(media.quarter_colors(output) - turned).max() <= 4


@pytest.mark.sanitize
@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_crop_applies_to_the_upright_picture(clips, transcode, degrees):
    source = clips.rotated(clips.pattern(), degrees)
    output = transcode(source, "--crop", "2:12:24:6", *LOSSLESS)
    assert np.array_equal(media.frames(output).y, media.frames(source).y[:, 2:-12, 24:-6])
