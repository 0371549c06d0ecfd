"""How the filters' flags combine, and --rotate."""

import numpy as np
import pytest

from support import media
from support.options import FAST, LOSSLESS, NO_CROP


@pytest.mark.parametrize("flagged, flag, ffmpeg", [
    (0, "--rotate", "hflip,vflip"),
    (0, "--rotate=angle=90", "transpose=clock"),
    (0, "--rotate=hflip=1", "hflip"),
    (0, "--rotate=angle=270:hflip=1", "transpose=cclock_flip"),
    (90, "--rotate=angle=90:hflip=1", "transpose=clock_flip"),
    (90, "--rotate=angle=270", "transpose=cclock"),
])
def test_rotate_turns_the_upright_picture_before_the_crop(clips, transcode, flagged, flag, ffmpeg):
    source = clips.rotated(clips.pattern(), flagged)
    ours = media.frames(transcode(source, flag, "--crop", "2:12:24:6", *LOSSLESS))
    expected = media.frames(source, ffmpeg)
    assert np.array_equal(ours.y, expected.y.reshape(12, -1, ours.y.shape[2] + 30)[:, 2:-12, 24:-6])


@pytest.mark.parametrize("flags, filters, warning", [
    ("--lapsharp --unsharp", "lapsharp", "--unsharp has no effect with --lapsharp"),
    ("--denoise --nlmeans=light", "nlmeans", "--hqdn3d has no effect with --nlmeans"),
    ("--lapsharp --unsharp --no-lapsharp", "unsharp", None),
    ("--unsharp --no-lapsharp --lapsharp-tune film", "unsharp", "--lapsharp-tune has no effect"),
    ("--no-blur -g --blur -7", "deblock, blur, grayscale", None),
])
def test_a_job_has_one_filter_of_each_family(clips, downshift, flags, filters, warning):
    log = downshift("-i", clips.pattern(), "-o", "out.mp4", *NO_CROP, *FAST, *flags.split()).stderr
    assert f"Video: 320x180, crop (0/0/0/0): 320x180 kept, {filters}, x264" in log
    assert warning in log if warning else "warning" not in log
