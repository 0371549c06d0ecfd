"""Many filters at once, where one's history, layout or depth could upset the next."""

import pytest

from support.options import ENCODERS, LOSSLESS, NO_CROP
from support.segments import STATS, h264, moving, pictures

CHAIN = ("--deblock", "--chroma-smooth", "--rotate=angle=90:hflip=1", "--colorspace=bt2020", "--lapsharp",
         "--blur=region=3,5,20,30", "--stretch-contrast=window=9", "--pad=left=6:top=10:color=blur")


@pytest.mark.parametrize("depth, pixels, more", [
    (8, "yuv444p10le", "--bwdif=bob --nlmeans=y-frame-count=3"),
    (10, "yuv422p", "--hqdn3d --rate 3 --cfr"),
])
def test_simd_in_segments_equals_c_in_one_piece(clips, downshift, transcode, tmp_path, depth, pixels, more):
    source = clips.make(*moving(size="38x26", filters="eq=contrast=0.5"), "-pix_fmt", pixels, *h264())
    flags = *CHAIN, *more.split(), "-e", ENCODERS[depth], *NO_CROP, *LOSSLESS
    result = downshift("-i", source, "-o", "joined.mp4", *flags, "--backend", "simd", "--parallel", 3, STATS)
    assert result.stats["Segments"]["Count"] > 1
    assert pictures(tmp_path / "joined.mp4") == pictures(transcode(source, *flags, "--backend", "c", "--no-segments"))
