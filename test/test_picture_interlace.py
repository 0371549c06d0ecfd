"""Interlaced sources: deinterlaced by default, and kept as fields on request."""

import numpy as np
import pytest

from support import cards, media
from support.clips import BT709_TAGS
from support.options import LOSSLESS, NO_CROP

KEEP = ("--no-deinterlace", *LOSSLESS)
FRAMES = 8
BWDIF = "bwdif=send_frame"


def moving(clips, order, size=(320, 192), container="mkv", encoding=None, pixel_format="yuv420p"):
    """Every field shows another moment. An `order` of None makes progressive frames."""
    graph = f"testsrc2={size[0]}x{size[1]}:rate=50,format=yuv444p,scroll=0.01,"
    graph += f"interlace=scan={order}:lowpass=0" if order else "framestep=2"
    encoding = encoding or ("-c:v", "libx264", "-preset", "ultrafast", "-crf", 12,
                            *(("-flags", "+ildct", "-x264-params", f"{order}=1") if order else ()))
    return clips.make("-f", "lavfi", "-i", f"{graph},scale=interl=1,format={pixel_format}", "-frames:v", FRAMES,
                      "-vf", f"setfield={order or 'prog'}", *encoding, *BT709_TAGS, container=container)


def field_orders(path):
    frames = media.probe(path, "-select_streams", "v", "-show_entries", "frame=interlaced_frame,top_field_first")
    return {("tff" if frame["top_field_first"] else "bff") if frame["interlaced_frame"] else None
            for frame in frames["frames"]}


def combing(luma):
    luma = luma.astype(float)
    return np.abs(luma[:, 1:-1] - (luma[:, :-2] + luma[:, 2:]) / 2).mean()


def test_the_baseline_profile_refuses_fields(clips, downshift):
    flags = ("--no-deinterlace", "--encoder-profile", "baseline", *NO_CROP)
    log = downshift("-i", moving(clips, "tff"), "-o", "out.mkv", *flags, status=2).stderr
    assert "cannot hold interlaced" in log.splitlines()[-1]


@pytest.mark.parametrize("order", ["tff", "bff"])
def test_deinterlaced_in_its_own_order(clips, downshift, tmp_path, order):
    source, output = moving(clips, order), tmp_path / "out.mkv"
    log = downshift("-i", source, "-o", output, *NO_CROP, *LOSSLESS).stderr
    assert log.count("Deinterlacing") == 1
    assert field_orders(output) == {None}
    assert media.frame_times(output) == pytest.approx(media.frame_times(source))
    assert media.frame_hashes(output) == media.frame_hashes(source, f"{BWDIF}:parity={order}")
    assert combing(media.frames(output).y) < combing(media.frames(source).y) / 3


def test_deinterlacing_comes_before_the_scale(clips, transcode):
    source, scaling = moving(clips, "tff"), (*NO_CROP, "-w", 200, "-l", 120, *LOSSLESS)
    in_two_steps = transcode(transcode(source, *NO_CROP, *LOSSLESS), *scaling)
    assert media.frame_hashes(transcode(source, *scaling)) == media.frame_hashes(in_two_steps)


@pytest.mark.parametrize("pixel_format", ["uyvy422", "yuv411p", "yuv422p10le", "nv12", "rgb24"])
def test_any_format_is_deinterlaced_in_its_own_colours(clips, transcode, pixel_format):
    filters = "null" if pixel_format == "rgb24" else cards.to_yuv(pixel_format, "bt601")
    codec = {"rgb24": "png", "uyvy422": "rawvideo", "nv12": "rawvideo"}.get(pixel_format, "ffv1")
    source = cards.card(clips, f"{filters},setfield=tff", ("-c:v", codec, "-field_order", "tt", "-flags", "+ildct"),
                        container="mkv")
    assert field_orders(source) != {None}
    cards.assert_card(cards.shown(transcode(source, *LOSSLESS)))


def test_progressive_frames_are_not_copied(clips, downshift):
    result = downshift("-i", moving(clips, None), "-o", "out.mp4", *NO_CROP, *LOSSLESS, "--stats=json")
    assert "Deinterlacing" not in result.stderr
    assert result.stats["CpuCopies"] == 0


@pytest.mark.sanitize
def test_flags_and_size_that_change(clips, downshift, transcode, tmp_path):
    kinds = [(None, (320, 192)), ("tff", (320, 192)), ("bff", (640, 384)), (None, (320, 192)), ("bff", (320, 192))]
    parts = [moving(clips, order, size, "h264") for order, size in kinds]
    flags = (*NO_CROP, "-w", 320, "-l", 192, *LOSSLESS)
    log = downshift("-i", cards.joined(clips, *parts), "-o", "out.mp4", *flags).stderr
    assert log.count("Deinterlacing") == 1

    one_by_one = [frame for part in parts for frame in media.frame_hashes(transcode(cards.joined(clips, part), *flags))]
    assert media.frame_hashes(tmp_path / "out.mp4") == one_by_one
    assert np.diff(media.frame_times(tmp_path / "out.mp4")) == pytest.approx(0.04)


def test_field_order_that_changes_within_a_run(clips, transcode):
    source = cards.joined(clips, *(moving(clips, order, container="h264") for order in ("tff", "bff")))
    luma = media.frames(transcode(source, *NO_CROP, *LOSSLESS)).y
    original = media.frames(source).y
    assert np.array_equal(luma[:FRAMES, 0::2], original[:FRAMES, 0::2])
    assert np.array_equal(luma[FRAMES:, 1::2], original[FRAMES:, 1::2])
    assert combing(luma) < combing(original) / 3


def test_a_result_depends_only_on_the_frames_next_to_it(clips, transcode):
    whole = moving(clips, "tff", encoding=("-c:v", "ffv1", "-flags", "+ildct"))
    piece = clips.make("-i", whole, "-vf", "trim=start_frame=2:end_frame=7", "-c:v", "ffv1", "-flags", "+ildct",
                       "-fps_mode", "passthrough", container="mkv")
    from_whole, from_piece = (media.frame_hashes(transcode(source, *NO_CROP, *LOSSLESS)) for source in (whole, piece))
    assert from_piece[1:-1] == from_whole[3:6] != media.frame_hashes(whole)[3:6]


def two_colored_fields(clips, order, pixel_format):
    """The first field is dark and blue, the second light and yellow."""
    first = f"eq(mod(Y,2),{int(order == 'bff')})"
    graph = f"color=s=64x96:d=0.12,format={pixel_format},geq='if({first},60,180)':'if({first},200,50)':128:i=n"
    return clips.make("-f", "lavfi", "-i", graph, "-vf", f"setfield={order}", *cards.EXACT_H264_709, "-flags", "+ildct",
                      "-x264-params", f"{order}=1")


@pytest.mark.parametrize("order", ["tff", "bff"])
@pytest.mark.parametrize("pixel_format, flipped, flags", [
    ("yuv420p", False, "--crop 0:0:0:0"),
    ("yuv420p", False, "--crop 1:3:0:0"),
    ("yuv420p", False, "--crop 2:2:3:1"),
    ("yuv420p", False, "--crop 4:0:0:0 -w 48 -l 92"),
    ("yuv420p", True, "--crop 0:0:0:0"),
    ("yuv420p", True, "--crop 3:1:0:0"),
    ("yuv422p", False, "--crop 0:0:0:0"),
    ("yuv422p10le", True, "--crop 1:3:0:0"),
])
def test_kept_fields_stay_apart_and_in_order(clips, transcode, order, pixel_format, flipped, flags):
    source = two_colored_fields(clips, order, pixel_format.removesuffix("10le"))
    if pixel_format.endswith("10le"):
        source = clips.make("-i", source, "-pix_fmt", pixel_format, *cards.EXACT_H264_709, "-flags", "+ildct",
                            "-x264-params", f"{order}=1")
    output = transcode(cards.with_matrix(clips, source, 1, 0, 0, -1 if flipped else 1), *flags.split(), *KEEP)

    (kept,) = field_orders(output)
    first = {"tff": 0, "bff": 1}[kept]
    y, cb, _ = media.frames(output)
    found = [np.unique(plane[:, field::2]).tolist() for plane in (y, cb) for field in (first, 1 - first)]
    assert found == [[60], [180], [200], [50]]


@pytest.mark.parametrize("turn, flags, reason", [
    ((1, 0, 0, 1), "--crop 0:0:0:0 -w 64 -l 48", "height is scaled"),
    ((1, 0, 0, 1), "--crop 2:0:0:0", "multiple of 4"),
    ((0, 1, -1, 0), "--crop 0:0:0:0", "turned"),
])
def test_fields_that_cannot_be_kept_get_a_warning(clips, downshift, tmp_path, turn, flags, reason):
    source = cards.with_matrix(clips, two_colored_fields(clips, "tff", "yuv420p"), *turn)
    assert reason in downshift("-i", source, "-o", "out.mp4", *flags.split(), *KEEP).stderr
    assert field_orders(tmp_path / "out.mp4") == {None}


def test_a_camcorder_recording(shared_media, transcode):
    source = shared_media("camcorder-1080i.mts")
    output = transcode(source, *NO_CROP, *LOSSLESS)
    assert media.frame_hashes(output) == media.frame_hashes(source, BWDIF)
