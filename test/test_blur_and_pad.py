"""--blur and --pad, as whole jobs. test/unit/blur.c has the accuracy of the bell."""

import numpy as np
import pytest

from support import cards, media
from support.clips import BT709_TAGS
from support.options import LOSSLESS, NO_CROP

EXACT = (*NO_CROP, *LOSSLESS)
KEEP_FIELDS = ("--no-deinterlace", *EXACT)


def noise(clips, size=(96, 64)):
    """Any blur changes nearly every sample of it."""
    data = np.random.default_rng(1).integers(16, 236, size[0] * size[1] * 3 // 2, np.uint8)
    return clips.make(*cards.raw_input(clips, data, size, "yuv420p", 2), *cards.EXACT_H264_709)


def two_fields(clips):
    """Each field is flat, in a colour of its own."""
    planes = ":".join(f"{name}='if(mod(Y,2),{odd},{even})'"
                      for name, even, odd in (("lum", 60, 180), ("cb", 90, 150), ("cr", 200, 70)))
    return clips.make("-f", "lavfi", "-i", f"color=s=64x48,format=yuv420p,geq={planes},setfield=tff", "-frames:v", 2,
                      "-c:v", "ffv1", "-field_order", "tt", "-flags", "+ildct", *BT709_TAGS, container="mkv")


def inside(plane, x, y, width, height):
    mask = np.zeros(plane.shape, bool)
    mask[..., y:y + height, x:x + width] = True
    return mask


def gaussian(length, sigma):
    weights = np.exp(-0.5 * (np.subtract.outer(np.arange(length), np.arange(length)) / sigma) ** 2)
    return weights / weights.sum(axis=1, keepdims=True)


def test_blur_has_a_sigma_for_each_axis(clips, transcode):
    source = noise(clips)
    blurred = media.frames(transcode(source, "--blur=sigma=4:sigma-y=1", *EXACT))
    for before, after, unit in zip(media.frames(source), blurred, (1, 2, 2)):
        height, width = before.shape[1:]
        assert np.abs(gaussian(height, 1 / unit) @ before @ gaussian(width, 4 / unit).T - after).max() < 0.6


@pytest.mark.every_case
@pytest.mark.parametrize("degrees, flags, box", [
    (0, "--crop 0:0:0:0", (21, 10, 30, 15)),
    (0, "--crop 4:0:6:10 -w 40 -l 90", (7, 9, 16, 23)),
    (90, "--crop 0:0:0:24", (21, 10, 19, 15)),
], ids=["plain", "cropped and scaled", "turned and cut"])
def test_a_region_follows_the_picture_and_all_else_is_untouched(clips, transcode, degrees, flags, box):
    source = clips.rotated(noise(clips), degrees) if degrees else noise(clips)
    sharp, blurred, partly = (media.frames(transcode(source, *flags.split(), *LOSSLESS, *blur))
                              for blur in ((), ["--blur=sigma=3"], ["--blur=sigma=3:region=21,10,30,15"]))
    x, y, width, height = box
    chroma_box = (x // 2, y // 2, (x + width + 1) // 2 - x // 2, (y + height + 1) // 2 - y // 2)
    for plane, place in enumerate((box, chroma_box, chroma_box)):
        assert np.array_equal(partly[plane], np.where(inside(sharp[plane], *place), blurred[plane], sharp[plane]))


@pytest.mark.parametrize("region", ["96,0,10,10", "0,0,96,8"], ids=["beside", "cropped away"])
def test_a_region_that_misses_the_picture_is_refused(clips, downshift, tmp_path, region):
    flags = ("--crop", "8:0:0:0", f"--blur=region={region}")
    log = downshift("-i", noise(clips), "-o", "out.mp4", *flags, status=2).stderr
    assert f"region={region} misses the picture" in log
    assert not (tmp_path / "out.mp4").exists()


@pytest.mark.every_case
@pytest.mark.parametrize("flags, red", [
    ("", (63, 102, 240)), ("--color-matrix 601", (81, 90, 240)), ("--color-range full", (54, 99, 255)),
    ("-e x264_10bit", (250, 409, 960))])
def test_bars_are_coded_as_the_output_is(clips, transcode, flags, red):
    source, flags = noise(clips), (*flags.split(), *EXACT)
    padded = media.frames(transcode(source, "--pad=top=2:bottom=8:left=6:right=20:color=0xFF0000", *flags))
    assert padded.y.shape[1:] == (74, 122)
    for plane, picture, code, unit in zip(padded, media.frames(transcode(source, *flags)), red, (1, 2, 2)):
        bars = ((0, 0), (2 // unit, 8 // unit), (6 // unit, 20 // unit))
        assert np.array_equal(plane, np.pad(picture, bars, constant_values=code))


@pytest.mark.parametrize("transfer, white", [("smpte2084", 573), ("arib-std-b67", 721)])
def test_white_bars_on_hdr_are_the_white_of_graphics(clips, transcode, transfer, white):
    source = clips.make("-i", noise(clips), "-pix_fmt", "yuv420p10le", "-c:v", "libx264", "-color_trc", transfer,
                        "-color_primaries", "bt2020", "-colorspace", "bt2020nc", container="mkv")
    padded = media.frames(transcode(source, "--pad=top=4:color=white", "-e", "x264_10bit", *EXACT))
    assert [plane[0, 0, 0] for plane in padded] == [white, 512, 512]


def test_blurred_bars_are_an_enlargement_that_covers_the_frame(clips, transcode):
    """A blur leaves a ramp as it is, so the bars show where each of their samples came from."""
    ramps = "geq=lum='40+2*X+Y':cb='100+2*X':cr='80+2*Y'"
    source = clips.make("-f", "lavfi", "-i", f"color=s=48x80,format=yuv420p,{ramps}", "-frames:v", 2,
                        *cards.EXACT_H264_709)
    padded = media.frames(transcode(source, "--pad=left=48:right=48:color=blur", *EXACT))
    for plane, picture, unit in zip(padded, media.frames(source), (1, 2, 2)):
        side = 48 // unit
        assert np.array_equal(plane[..., side:2 * side], picture)

        corner, across, down = picture[0, 0, 0], *(int(picture[0, y, 1 - y]) - int(picture[0, 0, 0]) for y in (0, 1))
        y, x = np.indices(plane.shape[1:])
        enlarged = corner + across * (x - 1) / 3 + down * (y + 80 // unit - 1) / 3
        bars = np.r_[8 // unit:side, 2 * side:3 * side - 8 // unit]
        assert np.abs(plane - enlarged)[..., bars].max() <= 1


def test_blurred_bars_show_no_detail(clips, transcode):
    """Neighbours in the noise differ by 73 on average. Enlarged twice and blurred at sigma 4, they differ by 1.2."""
    luma = media.frames(transcode(noise(clips), "--pad=left=96:color=blur", *EXACT)).y.astype(int)
    assert np.abs(np.diff(luma[..., :96])).mean() == pytest.approx(1.2, abs=0.3)


@pytest.mark.parametrize("top, bottom, moved", [(4, 8, False), (6, 6, True)])
def test_fields_keep_their_order_and_colours(clips, downshift, tmp_path, top, bottom, moved):
    source, output = two_fields(clips), tmp_path / "out.mkv"
    log = downshift("-i", source, "-o", output, f"--pad=top={top}:bottom={bottom}", "--blur", *KEEP_FIELDS).stderr
    assert ("top bar is 4 rows high" in log) == moved
    assert media.video_stream(output)["field_order"] in ("tt", "tb")
    assert media.frame_hashes(output) == media.frame_hashes(source, "pad=64:60:0:4")


def test_a_padded_height_that_cannot_hold_fields_is_reported(clips, downshift):
    log = downshift("-i", two_fields(clips), "-o", "out.mkv", "--pad=bottom=2", *KEEP_FIELDS).stderr
    assert "cannot stay marked as interlaced" in log


@pytest.mark.sanitize
@pytest.mark.oclgrind
def test_the_device_gives_the_same_pictures_in_one_trip(clips, downshift, transcode, tmp_path):
    source = clips.pattern((52, 36), 2)
    flags = ("--blur=sigma=2:region=3,5,30,20", "--pad=left=10:right=14:top=2:color=blur", *EXACT)
    stats = downshift("-i", source, "-o", "out.mp4", "--backend", "opencl", "--stats=json", *flags).stats
    assert {kernel["Backend"] for kernel in stats["Compute"]["Kernels"]} == {"opencl"}
    assert stats["CpuCopies"] == 0 and stats["Compute"]["Uploads"] == 2
    assert media.frame_hashes(tmp_path / "out.mp4") == media.frame_hashes(transcode(source, "--backend", "c", *flags))
