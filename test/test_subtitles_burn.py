"""Subtitles that are drawn on the picture."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import media
from support.subtitles import GREY, bright_box, marked_frames, mux, pgs, plain, srt, ssa

BOX = (100, 140, 120, 20)


def drawn_box(color="FFFFFF", box=BOX):
    x, y, width, height = box
    return ssa([(0, 2000, rf"{{\an7\pos({x},{y})\c&H{color}&\p1}}m 0 0 l {width} 0 {width} {height} 0 {height}")])


@pytest.fixture
def burn(clips, transcode, tmp_path):
    """burn(track, *args) gives a lossless film with the track drawn on it."""
    def run(track, *args, film=None, options=()):
        source = mux(tmp_path / "in.mkv", film or plain(clips), track, options=("-c:s", "copy", *options))
        return transcode(source, "-s", 1, "--subtitle-burned", "-q", 0, "--encoder-preset", "ultrafast", *args)
    return run


def first_box(path):
    return bright_box(media.frames(path).y[0])


def test_only_frames_with_text_are_touched(clips, downshift, tmp_path):
    (tmp_path / "a.srt").write_text(srt([(400, 800, "Hello"), (1200, 1400, "{braces}")]))
    result = downshift("-i", plain(clips), "-o", "out.mp4", "--srt-file", "a.srt", "--srt-burn", "-q", 0,
                       "--stats=json")
    output = tmp_path / "out.mp4"
    assert marked_frames(output) == [*range(10, 20), *range(30, 35)] and result.stats["CpuCopies"] == 15
    assert media.streams(output, "subtitle") == []
    x, y, width, _ = bright_box(media.frames(output).y[10])
    assert abs(x + width / 2 - 160) <= 2 and y > 150


@pytest.mark.parametrize("track", [drawn_box(), pgs([(0, 2000, BOX, False)])], ids=["script", "bitmap"])
@pytest.mark.parametrize("args, expected", [
    ([], BOX), (["--crop", "20:0:40:0"], (60, 120, 120, 20)), (["-w", 160, "-l", 90], (50, 70, 60, 10)),
    (["-w", 160, "-l", 180], (50, 140, 60, 20)), (["--pad=left=30:right=50:top=8:bottom=40"], (130, 148, 120, 20))])
def test_place_follows_crop_scale_and_pad(burn, track, args, expected):
    assert np.abs(np.subtract(first_box(burn(track, *args)), expected)).max() <= 1


def test_text_keeps_its_shape_with_non_square_pixels(burn):
    track = srt([(0, 2000, "\N{FULL BLOCK}" * 8)])
    _, _, width, height = first_box(burn(track))
    _, _, narrow, same = first_box(burn(track, "-w", 160, "-l", 180))
    assert abs(narrow - width / 2) <= 2 and abs(same - height) <= 1


@pytest.mark.parametrize("track", [
    pgs([(0, 2000, (100, 156, 120, 20), False)]), ssa([(0, 2000, "HHHH")]), ssa([(0, 2000, r"{\pos(160,174)}HHHH")]),
    srt([(0, 2000, "\N{FULL BLOCK}" * 8)])], ids=["bitmap", "script", "positioned", "srt"])
def test_subtitles_in_a_cropped_bar_move_into_the_picture(burn, track):
    _, _, width, height = first_box(burn(track))
    _, y, new_width, new_height = first_box(burn(track, "--crop", "30:30:0:0"))
    assert 100 < y + new_height < 120 and 0.6 * width <= new_width <= width + 1 and new_height >= 0.6 * height


def test_bitmap_for_a_taller_screen_is_not_squeezed(clips, burn):
    film = plain(clips, 0.2, "1280x536")
    _, y, width, height = first_box(burn(pgs([(0, 200, (600, 1000, 600, 60), False)], (1920, 1080)), film=film))
    assert abs(width - 400) <= 1 and abs(height - 40) <= 1 and 500 < y + height < 536


@pytest.mark.parametrize("args, red", [
    ([], (63, 102, 240)), (["--color-matrix", "601"], (81, 90, 240)), (["--color-range", "full"], (54, 99, 255)),
    (["-e", "x264_10bit"], (250, 409, 960))])
def test_colour_is_coded_as_the_output_is(burn, args, red):
    y, cb, cr = media.frames(burn(drawn_box("0000FF"), *args))
    assert (y[0, 150, 160], cb[0, 75, 80], cr[0, 75, 80]) == red


@pytest.mark.parametrize("transfer, white", [("smpte2084", 573), ("arib-std-b67", 721)])
def test_white_on_hdr_is_the_white_of_graphics(clips, burn, transfer, white):
    film = clips.make("-i", plain(clips, 0.2), "-pix_fmt", "yuv420p10le", "-c:v", "libx264", "-color_trc", transfer,
                      "-color_primaries", "bt2020", "-colorspace", "bt2020nc", container="mkv")
    assert media.frames(burn(drawn_box(), "-e", "x264_10bit", film=film)).y[0, 150, 160] == white


def test_half_transparent_ink_mixes(burn):
    luma = media.frames(burn(drawn_box().replace(r"\p1", r"\1a&H80&\p1"))).y
    assert abs(luma[0, 150, 160] - (GREY + 235) / 2) <= 1


def test_pictures_do_not_depend_on_where_the_job_starts(burn):
    track = ssa([(0, 700, "first"), (400, 1900, "second"), (600, 1500, r"{\fad(600,200)}third"),
                 (200, 2000, r"{\move(0,40,300,40)}moving")])
    whole = media.frame_hashes(burn(track))
    assert len(set(whole)) > 40
    assert media.frame_hashes(burn(track, "--start-at", "seconds:0.8", "--stop-at", "seconds:0.6")) == whole[20:35]


def test_the_sources_font_is_used(burn, tmp_path):
    found = subprocess.check_output(["fc-match", "-f", "%{file}|%{family[0]}", "monospace"], text=True)
    path, family = found.split("|")
    alias = "Q" * len(family)
    data = Path(path).read_bytes()
    for encoding in ("ascii", "utf-16-be"):
        data = data.replace(family.encode(encoding), alias.encode(encoding))
    (tmp_path / "own.ttf").write_bytes(data)

    def width(name, *options):
        return first_box(burn(ssa([(0, 2000, rf"{{\fn{name}}}llllllll")]), options=options))[2]

    attached = width(alias, "-attach", tmp_path / "own.ttf", "-metadata:s:t", "mimetype=application/octet-stream")
    assert attached == width(family) != width(alias)


def test_bitmap_keeps_its_shape_on_a_picture_that_is_turned(clips, burn):
    track = pgs([(0, 200, (80, 200, 160, 20), False)], (320, 240))
    output = burn(track, "--rotate=angle=90", "--crop", "0:0:0:0", film=plain(clips, 0.2, "320x240"))
    assert first_box(output) == pytest.approx((60, 290, 120, 15), abs=1)
