"""The desktop queue: its model, and its file as the command sees it."""

import os

import pytest

from support.programs import BUILD, DOWNSHIFT, ROOT, run

SAMPLE = ROOT / "test" / "gtk" / "queue-v1.json"


@pytest.mark.skipif(not (BUILD / "downshift-gtk").exists(), reason="the desktop front-end is not built")
def test_model():
    run(BUILD / "test" / "gtk" / "queue", SAMPLE)


def test_the_command_runs_the_jobs_that_are_left(tmp_path):
    frame = b"FRAME\n" + b"x" * (64 * 64 * 3 // 2)
    (tmp_path / "source.y4m").write_bytes(b"YUV4MPEG2 W64 H64 F5:1 Ip A1:1 C420mpeg2\n" + 3 * frame)
    run(DOWNSHIFT, "--queue-import-file", SAMPLE, cwd=tmp_path)
    assert sorted(os.listdir(os.fsencode(tmp_path))) == [b"caf\xe9.mp4", b"source.y4m", b"started.mp4"]
