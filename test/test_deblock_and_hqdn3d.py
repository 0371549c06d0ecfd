"""The filters that are libavfilter's own, against FFmpeg's command."""

import numpy as np
import pytest

from support import media
from support.options import ENCODERS, LOSSLESS, NO_CROP

EXACT = (*NO_CROP, *LOSSLESS)


@pytest.mark.parametrize("depth, option, reference", [
    (8, "--deblock=strong", "deblock=strong:8:0.5:0.25:0.25:0.25"),
    (10, "--deblock=strength=weak:thresh=20:blocksize=4", "deblock=weak:4:0.2:0.1:0.1:0.1"),
    (10, "--hqdn3d=strong", "hqdn3d=7:7:5:5"),
])
def test_pictures_are_ffmpegs(clips, transcode, depth, option, reference):
    source = clips.pattern(size=(160, 96), depth=depth)
    output = transcode(source, *EXACT, "-e", ENCODERS[depth], option)
    assert media.frame_hashes(output) == media.frame_hashes(source, reference) != media.frame_hashes(source)


def test_each_plane_has_its_own_strength_and_zero_is_none(clips, transcode):
    source = clips.pattern(size=(160, 96))
    settings = "y-spatial=0:y-temporal=0:cb-spatial=2:cb-temporal=3:cr-spatial=9:cr-temporal=8"
    y, cb, cr = media.frames(transcode(source, *EXACT, f"--hqdn3d={settings}"))
    assert np.array_equal(y, media.frames(source).y)
    assert np.array_equal(cb, media.frames(source, "hqdn3d=1:2:1:3").cb)
    assert np.array_equal(cr, media.frames(source, "hqdn3d=1:9:1:8").cr)


def test_a_fresh_start_of_the_denoiser_does_not_show(clips, transcode):
    source = clips.pattern(size=(64, 48), frames=104)
    ours = media.frames(transcode(source, *EXACT, "--hqdn3d=strong")).y
    endless = media.frames(source, "hqdn3d=7:7:5:5").y
    assert np.array_equal(ours[:100], endless[:100])
    assert media.psnr(ours[100], endless[100]) > 60
