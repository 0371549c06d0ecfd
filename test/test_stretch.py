"""--stretch-contrast in whole jobs. unit/stretch.c has its arithmetic."""

import pytest

from support import media
from support.clips import pixel_format
from support.options import ENCODERS, LOSSLESS, NO_CROP


def dull(clips, depth=8, low=70, span=90):
    """Noisy ramps of luma, which move up by 40 codes after the sixth frame."""
    luma = f"{low}+{span}*X/(W-1)+40*gte(N,6)+2*random(0)"
    graph = f"nullsrc=96x64,format=yuv420p,geq=lum='{luma}':cb=138:cr=120,format={pixel_format(depth)}"
    return clips.make("-f", "lavfi", "-i", graph, "-frames:v", 10, "-c:v", "ffv1", container="mkv")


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
