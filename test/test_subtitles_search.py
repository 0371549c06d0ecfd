"""The foreign audio search, and the flags of subtitle tracks that a job can clear."""

import pytest

from support import media, subtitles
from support.options import FAST

BOX = (100, 100, 40, 10)
FULL = subtitles.pgs([(start, start + 80, BOX, False) for start in range(0, 1920, 160)])
MIXED = subtitles.pgs([(200, 400, BOX, False), (1000, 1200, BOX, True)])
SPARSE = subtitles.pgs([(400, 600, BOX, False)])
SEARCH = ("-s", "scan", "--subtitle-burned")


@pytest.fixture
def film(clips, tmp_path):
    """English sound, and English subtitles unless the options say otherwise."""
    spoken = clips.make("-i", subtitles.plain(clips), "-f", "lavfi", "-i", "sine=duration=2", "-c:v", "copy", "-c:a",
                        "flac", container="mkv")

    def make(*tracks, options=()):
        return subtitles.mux(tmp_path / "in.mkv", spoken, *tracks,
                             options=("-c", "copy", "-metadata:s", "language=eng", *options))

    return make


@pytest.mark.every_case
@pytest.mark.parametrize("tracks, options, flags, frames", [
    pytest.param((FULL, MIXED), (), ("-F",), range(25, 30), marks=pytest.mark.sanitize),
    ((FULL, SPARSE), (), (), range(10, 15)),
    ((FULL, SPARSE), (), ("-F",), range(10, 15)),
    ((SPARSE,), ("-disposition:s:0", "forced"), ("-F",), range(10, 15)),
    ((FULL, MIXED), (), (), ()),
    ((FULL, MIXED), ("-metadata:s:s:1", "language=fra"), ("-F",), ()),
], ids=["forced", "sparse", "sparse_unforced", "forced_track", "too_full", "other_language"])
def test_the_search_burns_in_what_it_finds(film, transcode, tracks, options, flags, frames):
    output = transcode(film(*tracks, options=options), *FAST, "-q", 0, *SEARCH, *flags)
    assert subtitles.marked_frames(output) == list(frames)


def test_the_find_comes_first_and_is_not_kept_twice(film, transcode):
    output = transcode(film(FULL, SPARSE), *FAST, "-s", "1,2,scan", "--subtitle-default=3", container="mkv")
    assert [stream["disposition"]["default"] for stream in media.streams(output, "subtitle")] == [1, 0]
    assert [start for start, _, _ in subtitles.packets(output)] == [400, 600]


def test_a_source_without_subtitles_is_not_searched(film, downshift):
    result = downshift("-i", film(), "-o", "out.mp4", *FAST, *SEARCH, "-F")
    assert "search" not in result.stderr and "warning" not in result.stderr.lower()


def test_the_sources_default_and_name_can_be_dropped(film, transcode):
    source = film(SPARSE, options=("-disposition:s:0", "default", "-metadata:s:s:0", "title=Signs"))
    for flags, expected in [((), (1, "Signs")), (("--subtitle-default=none", "--no-keep-subname"), (0, None))]:
        (stream,) = media.streams(transcode(source, *FAST, "-s", 1, *flags, container="mkv"), "subtitle")
        assert (stream["disposition"]["default"], stream["tags"].get("title")) == expected
