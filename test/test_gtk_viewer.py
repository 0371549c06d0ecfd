"""The desktop viewer's renderer, and its reading of a document. test/unit/viewer_geometry.c has its arithmetic."""

import pytest

from support.programs import BUILD, run


@pytest.mark.skipif(not (BUILD / "downshift-gtk").exists(), reason="the desktop front-end is not built")
def test_model(clips):
    clip = clips.make("-f", "lavfi", "-i", "testsrc2=128x96:r=25:d=4,setsar=3/2", "-c:v", "libx264", container="mp4")
    run(BUILD / "test" / "gtk" / "viewer", clip)
