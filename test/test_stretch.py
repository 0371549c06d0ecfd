"""--stretch-contrast in whole jobs. unit/stretch.c has its arithmetic."""

import pytest

from support import media
from support.clips import pixel_format
from support.options import ENCODERS, LOSSLESS, NO_CROP


def dull(clips, depth=8, low=70, span=90, tags=()):
    """Noisy ramps of luma, which move up by 40 codes after the sixth frame."""
    luma = f"{low}+{span}*X/(W-1)+40*gte(N,6)+2*random(0)"
    graph = f"nullsrc=96x64,format=yuv420p,geq=lum='{luma}':cb=138:cr=120,format={pixel_format(depth)}"
    return clips.make("-f", "lavfi", "-i", graph, "-frames:v", 10, "-c:v", "ffv1", *tags, container="mkv")


@pytest.mark.parametrize("depth", [8, 10])
@pytest.mark.parametrize("settings", ["", "=clip=0:window=1"])
def test_every_frame_fills_the_nominal_range(clips, transcode, depth, settings):
    output = transcode(dull(clips, depth), *NO_CROP, *LOSSLESS, "-e", ENCODERS[depth], f"--stretch-contrast{settings}")
    unit = 1 << depth - 8
    for luma, cb, cr in zip(*media.frames(output)):
        assert (luma.min(), luma.max()) == (16 * unit, 235 * unit)
        assert abs(cb.mean() / unit - (128 + 10 * 219 / 91)) < 1 and abs(cr.mean() / unit - (128 - 8 * 219 / 91)) < 1


def test_max_gain(clips, transcode):
    output = transcode(dull(clips), *NO_CROP, *LOSSLESS, "--stretch-contrast=max-gain=2")
    assert {int(luma.max()) - int(luma.min()) for luma in media.frames(output).y} == {2 * 91}


@pytest.mark.parametrize("transfer, white", [("smpte2084", 573), ("arib-std-b67", 721)])
def test_hdr_goes_to_diffuse_white_and_highlights_stay(clips, transcode, transfer, white):
    source = dull(clips, 10, 60, 81, ("-color_trc", transfer, "-color_primaries", "bt2020", "-colorspace", "bt2020nc"))
    output = transcode(source, *NO_CROP, *LOSSLESS, "-e", ENCODERS[10], "--stretch-contrast")
    lightest = [int(luma.max()) for luma in media.frames(source).y]
    assert lightest[0] < white < lightest[-1]
    for luma, before in zip(media.frames(output).y, lightest):
        assert luma.min() == 64 and abs(int(luma.max()) - max(white, before)) <= 1


def test_hdr_outliers_stop_at_the_peak(clips, transcode):
    graph = "nullsrc=96x64,format=yuv420p10le,geq=lum='if(X+Y,100+2*X,700)':cb=512:cr=512"
    source = clips.make("-f", "lavfi", "-i", graph, "-frames:v", 1, "-c:v", "ffv1", "-color_trc", "smpte2084",
                        container="mkv")
    luma = media.frames(transcode(source, *NO_CROP, *LOSSLESS, "-e", ENCODERS[10], "--stretch-contrast")).y[0]
    assert (luma[0, 0], luma[1, -1]) == (723, 573)  # 1,000 and 203 cd/m2
