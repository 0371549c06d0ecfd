"""Chapters, tags, the place of the index, and the line that names what is left out."""

import pytest

from support import media
from support.options import FAST
from support.timing import EXACT, moving, shown

CHAPTERS = [(0, "Opening"), (0.52, "Café = 日本語 🎬"), (1.8, 'The "chase"; part 1'), (3.0, "End")]
TAGS = {"title": "Été à Paris", "date": "2021-07-14", "creation_time": "2021-07-14T10:20:30.000000Z",
        "location": "+48.8577+002.2950/"}


@pytest.fixture
def with_chapters(clips, tmp_path):
    def make(chapters=CHAPTERS, container="mkv"):
        text = ";FFMETADATA1\n"
        for (start, name), end in zip(chapters, [start for start, _ in chapters[1:]] + [4]):
            escaped = name.replace("=", r"\=").replace(";", r"\;")
            text += f"[CHAPTER]\nTIMEBASE=1/1000\nSTART={start * 1000:.0f}\nEND={end * 1000:.0f}\ntitle={escaped}\n"
        marks = tmp_path / "marks.txt"
        marks.write_text(text, encoding="utf-8")
        return clips.make("-i", moving(clips), "-i", marks, "-map_chapters", 1, "-c", "copy", container=container)

    return make


def chapters_of(path):
    return [(round(float(chapter["start_time"]), 3), chapter["tags"]["title"])
            for chapter in media.probe(path, "-show_chapters")["chapters"]]


def keyframe_times(path):
    packets = media.probe(path, "-select_streams", "v:0", "-show_entries", "packet=pts_time,flags")["packets"]
    return {round(float(packet["pts_time"]), 3) for packet in packets if "K" in packet["flags"]}


def tags_of(path):
    return {key.lower(): value for key, value in media.probe(path)["format"]["tags"].items()}


def left_out(result):
    return [line for line in result.stderr.splitlines() if "Left out" in line]


@pytest.mark.parametrize("source_container, container",
                         [pytest.param("mkv", "mp4", marks=pytest.mark.sanitize), ("mp4", "mkv")])
def test_each_chapter_keeps_its_name_and_gets_a_keyframe(with_chapters, downshift, tmp_path, source_container,
                                                         container):
    output = tmp_path / f"out.{container}"
    result = downshift("-i", with_chapters(container=source_container), "-o", output)
    assert chapters_of(output) == CHAPTERS
    assert keyframe_times(output) >= {start for start, _ in CHAPTERS}
    assert not left_out(result)


@pytest.mark.parametrize("container", ["mp4", "mkv"])
def test_marks_stay_put_when_the_first_is_not_at_the_start(with_chapters, transcode, container):
    assert chapters_of(transcode(with_chapters(CHAPTERS[1:]), *FAST, container=container))[-3:] == CHAPTERS[1:]


def test_chapters_without_names_are_numbered_in_mp4(with_chapters, clips, transcode):
    source = clips.make("-i", with_chapters(), "-c", "copy", "-map_metadata:c", -1, container="mkv")
    numbered = [(start, f"Chapter {n}") for n, (start, _) in enumerate(CHAPTERS, 1)]
    assert chapters_of(transcode(source, *FAST)) == numbered


@pytest.mark.parametrize("flags, container, frames, marks", [
    (("-c", "2-3"), "mp4", slice(13, 75), [(0, 1), (1.28, 2)]),
    (("-c", "4"), "mkv", slice(75, 100), []),
    (("--start-at", "seconds:1", "--stop-at", "seconds:2.4"), "mkv", slice(25, 85), [(0, 1), (0.8, 2), (2, 3)]),
])
def test_chapters_of_a_range(with_chapters, transcode, flags, container, frames, marks):
    source = with_chapters()
    output = transcode(source, *EXACT, *flags, container=container)
    assert shown(output).hashes == shown(source).hashes[frames]
    assert chapters_of(output) == [(start, CHAPTERS[n][1]) for start, n in marks]
    assert keyframe_times(output) >= {start for start, _ in marks}


def test_chapters_that_are_turned_off_are_named(with_chapters, downshift, tmp_path):
    (line,) = left_out(downshift("-i", with_chapters(), "-o", "out.mkv", "--no-markers", *FAST))
    assert "4 chapters" in line
    assert chapters_of(tmp_path / "out.mkv") == []


def tagged(clips, container):
    flags = [word for key, value in TAGS.items() for word in ("-metadata", f"{key}={value}")]
    return clips.make("-i", moving(clips), "-c", "copy", *flags, container=container)


@pytest.mark.parametrize("source_container, container", [("mov", "mp4"), ("mp4", "mkv"), ("mkv", "mp4")])
def test_title_date_and_location_are_kept_with_a_notice(clips, downshift, tmp_path, source_container, container):
    result = downshift("-i", tagged(clips, source_container), "-o", f"out.{container}", *FAST)
    assert tags_of(tmp_path / f"out.{container}").items() >= TAGS.items()
    assert "location" in result.stderr and "--no-metadata" in result.stderr


@pytest.mark.parametrize("container", ["mp4", "mkv"])
def test_no_metadata(clips, downshift, tmp_path, container):
    result = downshift("-i", tagged(clips, "mp4"), "-o", f"out.{container}", "--no-metadata", *FAST)
    assert not tags_of(tmp_path / f"out.{container}").keys() & TAGS.keys()
    assert "location" not in result.stderr


def top_level_boxes(path):
    data, names = path.read_bytes(), []
    while data:
        names.append(data[4:8])
        data = data[int.from_bytes(data[:4], "big"):]
    return [name for name in names if name in (b"moov", b"mdat")]


def test_optimize_puts_the_index_first(with_chapters, transcode):
    source = with_chapters()
    assert top_level_boxes(transcode(source, *EXACT)) == [b"mdat", b"moov"]
    output = transcode(source, *EXACT, "-O")
    assert top_level_boxes(output) == [b"moov", b"mdat"]
    assert shown(output) == shown(source)
    assert chapters_of(output) == CHAPTERS


def test_one_line_names_all_that_is_left_out(clips, downshift, tmp_path):
    (tmp_path / "words.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello\n")
    source = clips.make("-i", moving(clips, sound="aac"), "-i", tmp_path / "words.srt", "-map", "0:v", "-map", "0:v",
                        "-map", "0:a", "-map", "0:a", "-map", "1", "-c", "copy", "-metadata:s:a:1", "language=fra",
                        "-metadata:s:s:0", "language=spa", "-attach", tmp_path / "words.srt", "-metadata:s:t",
                        "mimetype=text/plain", container="mkv")
    (line,) = left_out(downshift("-i", source, "-o", "out.mp4", *FAST))
    for named in ("audio 2 (fr", "--all-audio", "subtitle 1 (spa)", "1 other video track", "1 attached file"):
        assert named in line


@pytest.mark.parametrize("container", ["mp4", "mkv"])
def test_an_incomplete_file_has_no_chapter_beyond_the_break(with_chapters, downshift, tmp_path, container):
    data = with_chapters().read_bytes()
    (tmp_path / "cut.mkv").write_bytes(data[:len(data) * 2 // 5])
    downshift("-i", "cut.mkv", "-o", f"out.{container}", *FAST, status=5)
    output = tmp_path / f"out.incomplete.{container}"
    end = media.frame_times(output)[-1] + 0.04
    assert chapters_of(output) == [chapter for chapter in CHAPTERS if chapter[0] < end] == CHAPTERS[:2]
    assert float(media.probe(output)["format"]["duration"]) == pytest.approx(end, abs=0.002)
