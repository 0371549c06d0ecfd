"""--colorspace, --lut and --grayscale. unit/color.c and unit/cube.c have the ramps and the file format."""

import numpy as np
import pytest

from support import cards, media
from support.options import ENCODERS, LOSSLESS, NO_CROP

EXACT = (*NO_CROP, *LOSSLESS)
BT709 = ("bt709", "bt709", "bt709")
HDR10 = ("bt2020", "smpte2084", "bt2020nc")


def zscale(source, target, levels="limited", nits=100):
    names = zip(("pin", "tin", "min", "p", "t", "m"), (*source, *target))
    return "zscale=" + ":".join(f"{key}={name}" for key, name in names) + f":r={levels}:npl={nits}:agamma=0"


def gradients(clips, tags=BT709, depth=8, nits=100):
    """Smooth, so that it does not matter how chroma is resampled. White is at `nits`."""
    y, x = np.mgrid[0:1:128j, 0:1:256j]
    hues = np.stack([np.cos(2 * np.pi * (y + phase / 3)) for phase in range(3)], -1)
    picture = np.round(255 * x[..., None] * (0.7 + 0.3 * hues)).astype("u1")
    filters = f"format=gbrp,{zscale(('bt709', 'bt709', 'gbr'), tags, nits=nits)},format=yuv420p{'10le' * (depth > 8)}"
    return clips.make(*cards.raw_input(clips, picture, (256, 128), "rgb24", 1), "-vf", filters, *cards.EXACT_H264,
                      "-color_primaries", tags[0], "-color_trc", tags[1], "-colorspace", tags[2], "-color_range", "tv")


def assert_close(ours, theirs, decibels, depth=8):
    scores = [media.psnr(a, b, depth) for a, b in zip(ours, theirs)]
    assert min(scores) > decibels, scores


@pytest.mark.parametrize("setting, tags, levels", [
    ("bt601-6-625", ("bt470bg", "bt709", "smpte170m"), "tv"),
    ("bt2020", ("bt2020", "bt2020-10", "bt2020nc"), "tv"),
    ("transfer=iec61966-2-1:range=pc", ("bt709", "iec61966-2-1", "bt709"), "pc"),
])
def test_colorspace_converts_as_zimg_does(clips, transcode, setting, tags, levels):
    source = gradients(clips, depth=10)
    output = transcode(source, "--colorspace", setting, "-e", ENCODERS[10], *EXACT)
    assert cards.tags(output) == (*tags, levels)
    theirs = media.frames(source, f"{zscale(BT709, tags, levels)},format=yuv420p10le")
    assert_close(media.frames(output), theirs, 55, depth=10)


def test_colorspace_converts_an_untagged_source_from_the_guess(clips, transcode):
    source = cards.card(clips, cards.to_yuv(matrix="bt601") + ",setparams=colorspace=unknown", cards.EXACT_H264)
    output = transcode(source, "--colorspace", "matrix=bt709", *EXACT)
    assert cards.tags(output)[2] == "bt709"
    cards.assert_card(cards.shown(output))


@pytest.mark.parametrize("curve", ["hable:desat=0", "mobius:param=0.5:desat=2", "reinhard:param=0.3:desat=0",
                                   "gamma:desat=0", "linear:desat=1", "clip:param=0.1:desat=0"])
def test_tone_curves_are_ffmpegs(clips, transcode, curve):
    source = gradients(clips, HDR10, 10, nits=1000)
    output = transcode(source, "--colorspace", f"tonemap={curve}", "-e", ENCODERS[10], *EXACT)
    assert cards.tags(output) == (*BT709, "tv")
    linear = ("bt709", "linear", "gbr")
    theirs = media.frames(source, f"{zscale(HDR10, linear, 'full')},format=gbrpf32le,setparams=colorspace=bt709,"
                          f"tonemap={curve}:peak=10,{zscale(linear, BT709)},format=yuv420p10le")
    assert_close(media.frames(output), theirs, 48, depth=10)


def test_another_range_alone_keeps_hdr(clips, transcode):
    output = transcode(gradients(clips, HDR10, 10, nits=1000), "--colorspace", "range=pc", "-e", ENCODERS[10], *EXACT)
    assert cards.tags(output) == (*HDR10, "pc")


@pytest.mark.parametrize("setting, reason", [("transfer=smpte2084", "x264_10bit"),
                                             ("tonemap=mobius:param=1", "below 1")])
def test_what_cannot_be_made_is_refused(clips, downshift, setting, reason):
    assert reason in downshift("-i", gradients(clips), "-o", "out.mp4", "--colorspace", setting, status=2).stderr


def cube(clips, function, size=17):
    b, g, r = np.mgrid[0:1:size * 1j, 0:1:size * 1j, 0:1:size * 1j].reshape(3, -1)
    rows = "".join("{:.6f} {:.6f} {:.6f}\n".format(*row) for row in zip(*function(r, g, b)))
    return clips.holding(f"LUT_3D_SIZE {size}\n{rows}".encode(), "cube")


def graded(r, g, b):
    return 0.1 + 0.8 * r * r * (3 - 2 * r), 0.8 * g + 0.2 * r * b, np.sin(b * np.pi / 2)


def lut3d(table):
    rgb = ("bt709", "bt709", "gbr")
    return f"{zscale(BT709, rgb, 'full')},format=gbrpf32le,lut3d={table},{zscale(rgb, BT709)},format=yuv420p"


@pytest.mark.sanitize
def test_lut_is_applied_as_by_ffmpeg(clips, transcode):
    source, table = gradients(clips), cube(clips, graded)
    assert_close(media.frames(transcode(source, "--lut", table, *EXACT)), media.frames(source, lut3d(table)), 50)


def test_lut_follows_the_tone_mapping(clips, transcode):
    source, table = gradients(clips, HDR10, 10, nits=1000), cube(clips, graded)
    theirs = media.frames(transcode(source, "--colorspace", "bt709", *EXACT), lut3d(table))
    assert_close(media.frames(transcode(source, "--colorspace", "bt709", "--lut", table, *EXACT)), theirs, 48)


def test_an_identity_lut_changes_nothing(clips, transcode):
    source = clips.pattern(frames=2)
    output = transcode(source, "--lut", cube(clips, lambda *rgb: rgb), *EXACT)
    assert media.frame_hashes(output) == media.frame_hashes(source)


def test_a_bad_lut_is_refused_before_any_work(clips, downshift, tmp_path):
    table = clips.holding(b"LUT_1D_SIZE 2\n0 0 0\n1 1\n", "cube")
    log = downshift("-i", gradients(clips), "-o", "out.mp4", "--lut", table, status=2).stderr
    assert f"{table}, line 3: expected 3 numbers" in log
    assert not list(tmp_path.iterdir())


def test_the_output_never_replaces_the_lut(clips, downshift, tmp_path):
    text = cube(clips, graded).read_bytes()
    (tmp_path / "look.cube").write_bytes(text)
    (tmp_path / "out.mp4").symlink_to("look.cube")
    assert "look-up table" in downshift("-i", gradients(clips), "-o", "out.mp4", "--lut", "look.cube", status=2).stderr
    assert (tmp_path / "look.cube").read_bytes() == text


@pytest.mark.parametrize("depth", [8, 10])
def test_grayscale_keeps_only_luma(clips, transcode, depth):
    source = clips.pattern(frames=2, depth=depth)
    y, cb, cr = media.frames(transcode(source, "--grayscale", "-e", ENCODERS[depth], *EXACT))
    assert np.array_equal(y, media.frames(source).y)
    assert np.unique([cb, cr]).tolist() == [1 << depth - 1]
