"""Several runs at once in one process."""

from concurrent.futures import ThreadPoolExecutor

from support import library
from support.segments import h264, moving, pictures


def test_svt_av1_runs_take_turns(clips, tmp_path):
    """Presets 4 and 12 divide a picture differently, by a table that the library has only one of."""
    with library.Source(clips.make(*moving(25, 2, "96x64"), *h264())) as source:
        def encode(preset):
            job = source.job(VideoEncoder="svt_av1", VideoPreset=preset)
            return pictures(source.encode(job, tmp_path / f"{preset}.mkv"))

        presets = ("4", "12")
        alone = [encode(preset) for preset in presets]
        with ThreadPoolExecutor(2) as pool:
            assert list(pool.map(encode, presets)) == alone
