"""Subtitle tracks that are kept or converted."""

import re
import subprocess
from pathlib import Path

import pytest

from support import media
from support.clips import ffmpeg
from support.subtitles import bright_box, cues, marked_frames, mux, packets, pgs, plain, srt, ssa

LINES = [(200, 700, "Grüße"), (1000, 1600, "two\nlines")]
BOX = (100, 140, 120, 20)
BOXES = [(200, 600, BOX, False), (1000, 1600, BOX, True)]


def codecs(path):
    return [stream["codec_name"] for stream in media.streams(path, "subtitle")]


@pytest.mark.parametrize("container, codec", [("mkv", "subrip"), ("mp4", "mov_text")])
@pytest.mark.parametrize("source, encoder", [("in.mkv", "copy"), ("in.mkv", "webvtt"), ("in.mp4", "mov_text")])
def test_text_keeps_its_words_and_times(clips, transcode, tmp_path, source, encoder, container, codec):
    film = mux(tmp_path / source, plain(clips), srt(LINES), options=("-c:s", encoder))
    output = transcode(film, "-s", 1, container=container)
    assert codecs(output) == [codec]
    assert [(start, end, text.replace("\r", "")) for start, end, text in cues(output)] == LINES


def test_cues_of_a_fragmented_mp4_end_on_time(clips, transcode, tmp_path):
    lines = [(0, 700, "one"), (1000, 1400, "two"), (1700, 1900, "three")]
    film = mux(tmp_path / "in.mp4", plain(clips), srt(lines), options=("-c:s", "mov_text", "-movflags", "empty_moov"))
    assert cues(transcode(film, "-s", 1, container="mkv"))[:2] == lines[:2]


@pytest.mark.parametrize("container, name_tag", [("mkv", "title"), ("mp4", "handler_name")])
def test_language_name_and_flags(clips, transcode, tmp_path, container, name_tag):
    film = mux(tmp_path / "in.mkv", plain(clips), srt(LINES), srt(LINES), options=(
        "-c:s", "copy", "-metadata:s:s:0", "language=fre", "-metadata:s:s:0", "title=Signs", "-disposition:s:0",
        "forced", "-metadata:s:s:1", "language=jpn", "-disposition:s:1", "default"))

    def described(*args):
        return [(each["tags"]["language"], each["disposition"]["default"], each["disposition"]["forced"])
                for each in media.streams(transcode(film, *args, container=container), "subtitle")]

    assert described("--all-subtitles") == [("fre", 0, 1), ("jpn", 1, 0)]
    assert described("-s", "2,1", "--subtitle-default=2") == [("jpn", 0, 0), ("fre", 1, 1)]
    named = media.streams(transcode(film, "-s", "1,2", "--subname", ",Full", container=container), "subtitle")
    assert [each["tags"][name_tag] for each in named] == ["Signs", "Full"]


def test_script_stays_a_script_with_its_fonts(clips, transcode, tmp_path):
    font = Path(subprocess.check_output(["fc-match", "-f", "%{file}", "serif"], text=True))
    film = mux(tmp_path / "in.mkv", plain(clips), ssa([(200, 700, r"{\pos(10,20)\fs30}Sign")]),
               options=("-c:s", "copy", "-attach", font, "-metadata:s:t", "mimetype=font/ttf"))
    output = transcode(film, "-s", 1, container="mkv")
    assert codecs(output) == ["ass"] and cues(output) == cues(film)
    assert b"Style: Default,sans-serif,20" in output.read_bytes()
    assert [each["tags"]["filename"] for each in media.streams(output, "attachment")] == [font.name]
    assert font.read_bytes() in output.read_bytes()
    assert media.streams(transcode(film, container="mkv"), "attachment") == []


def test_script_in_mp4_keeps_only_words_and_emphasis(clips, transcode, tmp_path):
    script = ssa([(0, 400, r"{\p1}m 0 0 l 9 9 0 9"), (400, 800, r"{a note}é{\i1\blur2}b{\i0}\Nc\hd"),
                  (1000, 1200, r"{\pos(1,1)}sign"), (1000, 1200, r"{\pos(2,2)}sign")])
    output = transcode(mux(tmp_path / "in.mkv", plain(clips), script), "-s", 1)
    assert cues(output) == [(400, 800, "éb\nc d"), (1000, 1200, "sign")]
    assert "é<i>b</i>" in ffmpeg("-i", output, "-f", "srt", "-").stdout


def test_colour_survives_conversion(clips, transcode, tmp_path):
    film = mux(tmp_path / "in.mkv", plain(clips), srt([(0, 400, 'a <font color="#ff8000">b</font> c')]))
    there_and_back = transcode(transcode(film, "-s", 1), "-s", 1, container="mkv")
    assert cues(there_and_back)[0][2].startswith('a <font color="#ff8000">b</font>')


def test_overlapping_cues_share_samples_in_mp4(clips, transcode, tmp_path):
    lines = [(200, 1200, "long"), (600, 900, "short"), (1000, 1500, "late")]
    film = mux(tmp_path / "in.mkv", plain(clips), srt(lines))
    assert cues(transcode(film, "-s", 1, container="mkv")) == lines
    assert cues(transcode(film, "-s", 1)) == [(200, 600, "long"), (600, 900, "long\nshort"), (900, 1000, "long"),
                                              (1000, 1200, "long\nlate"), (1200, 1500, "late")]


@pytest.mark.parametrize("container", ["mkv", "mp4"])
def test_times_follow_the_origin_and_the_range(clips, transcode, tmp_path, container):
    lines = [(100, 400, "before"), (500, 1300, "across"), (1800, 2600, "cut"), (2700, 2900, "after")]
    film = mux(tmp_path / "in.mkv", plain(clips, 3), srt(lines), options=("-c:s", "copy", "-output_ts_offset", 3600))
    output = transcode(film, "-s", 1, "--start-at", "seconds:1", "--stop-at", "seconds:1", container=container)
    assert cues(output) == [(0, 300, "across"), (800, 1000, "cut")]


@pytest.mark.parametrize("container", ["mkv", "mp4"])
def test_sparse_and_empty_tracks_in_a_long_film(clips, downshift, tmp_path, container):
    late = [(7190_000, 7191_000, "The End")]
    film = mux(tmp_path / "in.mkv", plain(clips, 7200, "64x64", "1/10"), srt(late), srt([(9000_000, 9001_000, "x")]))
    output = tmp_path / f"out.{container}"
    result = downshift("-i", film, "-o", output, "--all-subtitles", "--stop-at", "seconds:7200")
    assert [cues(output, 0), cues(output, 1)] == [late, []]
    assert "track 2 (und) has no cues" in result.stderr


def test_track_too_large_for_memory_is_intact(clips, downshift, transcode, tmp_path):
    lines = [(i, i + 1, f"{i} " * 300 + "end") for i in range(1900)]
    film = mux(tmp_path / "in.mkv", plain(clips), srt(lines))
    assert cues(transcode(film, "-s", 1, container="mkv")) == lines
    result = downshift("-i", film, "-o", "lost.mkv", "-s", 1, env={"TMPDIR": tmp_path / "none"}, status=4)
    assert "TMPDIR" in result.stderr and not (tmp_path / "lost.mkv").exists()


def bitmap_film(clips, tmp_path, name, encoder):
    options = ("-c:s", encoder) if encoder == "copy" else ("-c:s", encoder, "-s", "320x180")
    film = mux(tmp_path / "pgs.mkv", plain(clips), pgs(BOXES))
    ffmpeg("-fix_sub_duration", "-i", film, "-map", 0, "-c:v", "copy", *options, tmp_path / name)
    return tmp_path / name


@pytest.mark.parametrize("source, encoder, container, codec", [
    ("in.mkv", "copy", "mkv", "hdmv_pgs_subtitle"), ("in.m2ts", "copy", "mkv", "hdmv_pgs_subtitle"),
    ("in.mkv", "dvdsub", "mkv", "dvd_subtitle"), ("in.mkv", "dvdsub", "mp4", "dvd_subtitle"),
    ("in.ts", "dvbsub", "mkv", "dvb_subtitle")])
def test_bitmaps_are_copied_and_still_show(clips, transcode, tmp_path, source, encoder, container, codec):
    film = bitmap_film(clips, tmp_path, source, encoder)
    output = transcode(film, "-s", 1, "--start-at", "seconds:0.4", "-q", 0, container=container)
    assert codecs(output) == [codec]
    assert packets(output)[0][0] == 0
    burned = transcode(output, "-s", 1, "--subtitle-burned", "-q", 0)
    assert marked_frames(burned) == [*range(5), *range(15, 30)]
    assert bright_box(media.frames(burned).y[0]) == BOX


def test_forced_cues_only(clips, transcode, tmp_path):
    film = mux(tmp_path / "in.mkv", plain(clips), pgs(BOXES))
    assert marked_frames(transcode(film, "-s", 1, "-F", "--subtitle-burned", "-q", 0)) == [*range(25, 40)]
    copied = transcode(film, "-s", 1, "-F", "-q", 0, container="mkv")
    assert media.streams(copied, "subtitle")[0]["disposition"]["forced"] == 1
    assert marked_frames(transcode(copied, "-s", 1, "--subtitle-burned", "-q", 0)) == [*range(25, 40)]


def test_mp4_burns_the_first_bitmap_track_and_names_the_rest(clips, downshift, tmp_path):
    film = mux(tmp_path / "in.mkv", plain(clips), pgs(BOXES[:1]), pgs(BOXES[1:]), srt(LINES))
    result = downshift("-i", film, "-o", "out.mp4", "--all-subtitles", "-q", 0)
    assert "track 1 (und) burned in: MP4 cannot hold" in result.stderr and "track 2 (und) left out" in result.stderr
    assert marked_frames(tmp_path / "out.mp4") == [*range(5, 15)]
    assert cues(tmp_path / "out.mp4") == LINES


def caption_pairs():
    """One pair of bytes a frame: HELLO shows from frame 10 to 20, and BYE from frame 40 on."""
    load, show, erase, nothing = b"\x14\x20\x14\x2e\x14\x70", b"\x14\x2f", b"\x14\x2c", b"\0\0"
    stream = (load + b"HELLO\0").ljust(20, b"\0") + show + nothing * 9 + erase + load + b"BYE\0"
    stream = (stream.ljust(80, b"\0") + show).ljust(100, b"\0")
    with_parity = bytes(byte | (bin(byte).count("1") % 2 == 0) << 7 for byte in stream)
    return [with_parity[i:i + 2] for i in range(0, len(with_parity), 2)]


@pytest.mark.parametrize("codec", ["copy", "libx264"])
def test_captions_in_video_with_reordered_frames(clips, transcode, tmp_path, codec):
    stream = clips.make("-i", plain(clips), "-c:v", "mpeg2video", "-bf", 2, "-g", 600, container="m2v").read_bytes()
    pairs = caption_pairs()

    def add_user_data(match):
        shown = int.from_bytes(match[1], "big") >> 6
        return match[0] + b"\0\0\1\xb2GA94\3\x41\xff\xfc" + pairs[shown] + b"\xff"

    (tmp_path / "cc.m2v").write_bytes(re.sub(b"\0\0\1\0(..).*?(?=\0\0\1\1)", add_user_data, stream, flags=re.DOTALL))
    ffmpeg("-fflags", "+genpts", "-i", tmp_path / "cc.m2v", "-c:v", codec, tmp_path / "cc.ts")
    output = transcode(tmp_path / "cc.ts", "--all-subtitles", container="mkv")
    assert cues(output) == [(400, 800, "HELLO"), (1600, 2000, "BYE")]


def test_captions_in_dvd_form(clips, transcode, tmp_path):
    stream = clips.make("-i", plain(clips), "-c:v", "mpeg2video", "-g", 1, container="m2v").read_bytes()
    pairs = iter(caption_pairs())
    (tmp_path / "cc.m2v").write_bytes(re.sub(
        b"(?=\0\0\1\0)", lambda _: b"\0\0\1\xb2CC\1\xf8\x82\xff" + next(pairs) + b"\xfe\x80\x80", stream))
    ffmpeg("-fflags", "+genpts", "-i", tmp_path / "cc.m2v", "-c:v", "copy", tmp_path / "cc.ts")
    output = transcode(tmp_path / "cc.ts", "-s", 1, container="mkv")
    assert cues(output) == [(400, 800, "HELLO"), (1600, 2000, "BYE")]


def test_real_captions(shared_media, transcode):
    found = cues(transcode(shared_media("captions-608.ts"), "-s", 1, "--encoder-preset", "ultrafast"))
    assert [start for start, _, _ in found] == [1119, 5119, 7077] and found[0][2].startswith("ASUKA")
