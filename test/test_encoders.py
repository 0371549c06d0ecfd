"""x265, SVT-AV1 and VP9, judged by decoding what they write."""

import re
import struct

import numpy as np
import pytest

from support import media
from support.options import NO_CROP
from support.programs import DOWNSHIFT, run
from support.segments import STATS, h264, moving, packets, pictures, size_of_video

QUICK = {"x265": ("--encoder-preset", "superfast"), "svt_av1": ("--encoder-preset", 12),
         "VP9": ("--encoder-preset", "veryfast")}
SIZE = (96, 64)
GRADING = "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50):max-cll=900,400"
EXACT_X265 = ("--encoder-preset", "ultrafast", "-x", "lossless")


def using(encoder):
    return ("-e", encoder, *QUICK[re.sub(r"_\d+bit", "", encoder)], *NO_CROP)


def hdr10_source(clips):
    return clips.make(*moving(seconds=1, size="96x64"), "-pix_fmt", "yuv420p10le", "-c:v", "libx265", "-x265-params",
                      f"log-level=none:colorprim=bt2020:transfer=smpte2084:colormatrix=bt2020nc:{GRADING}")


def key_times(path):
    found = media.probe(path, "-select_streams", "v", "-show_entries", "packet=pts_time,flags")["packets"]
    return [round(float(packet["pts_time"]), 2) for packet in found if "K" in packet["flags"]]


@pytest.mark.parametrize("encoder, container, codec, tag, depth", [
    pytest.param("x265", "mp4", "hevc", "hvc1", 8, marks=pytest.mark.sanitize),
    ("x265_10bit", "mkv", "hevc", None, 10), ("x265_12bit", "mp4", "hevc", "hvc1", 12),
    ("svt_av1", "webm", "av1", None, 8), ("svt_av1_10bit", "mp4", "av1", "av01", 10),
    ("VP9", "webm", "vp9", None, 8), ("VP9_10bit", "mp4", "vp9", "vp09", 10),
])
def test_pictures_and_tags(clips, downshift, tmp_path, encoder, container, codec, tag, depth):
    source, output = clips.pattern(SIZE), tmp_path / f"out.{container}"
    result = downshift("-i", source, "-o", output, *using(encoder), "-q", 8, "--pixel-aspect", "4:3", "-w", SIZE[0],
                       "-l", SIZE[1], STATS)
    stream = media.video_stream(output)
    assert stream["codec_name"] == codec and tag in (None, stream["codec_tag_string"])
    assert stream["sample_aspect_ratio"] == "4:3"
    assert [stream[f"color_{key}"] for key in ("primaries", "transfer", "space", "range")] == [*["bt709"] * 3, "tv"]
    for got, wanted in zip(media.frames(output), media.frames(source)):
        assert media.psnr(got, wanted.astype(int) << depth - 8, depth) > 33
    assert result.stats["CpuCopies"] == 0
    assert not re.search(r"x265 \[|Svt\[|SvtMalloc|\[lib", result.stderr + result.stdout)


@pytest.mark.parametrize("flags", [
    (), ("--lapsharp",), ("--stretch-contrast",), ("--colorspace", "bt601-6-525"),
    ("--unsharp", "--pad", "width=128:height=96:color=red"),
], ids=["plain", "lapsharp", "stretch", "colour", "pad"])
def test_twelve_bits_hold_the_pictures_of_ten(clips, transcode, flags):
    source = clips.pattern(SIZE, frames=2)
    ten, twelve = (media.frames(transcode(source, "-e", encoder, *EXACT_X265, *NO_CROP, *flags))
                   for encoder in ("x265_10bit", "x265_12bit"))
    for coarse, fine in zip(ten, twelve):
        assert np.abs(4 * coarse.astype(int) - fine).max() <= 4


def test_nv12_from_the_colour_table_is_made_planar(clips, transcode):
    source, flags = clips.pattern(SIZE, frames=2), (*NO_CROP, "--colorspace", "bt601-6-525")
    assert (media.frame_hashes(transcode(source, "-e", "x265", *EXACT_X265, *flags)) ==
            media.frame_hashes(transcode(source, "-q", 0, *flags)))


@pytest.mark.parametrize("encoder, container, in_stream", [
    ("x265_10bit", "mp4", True), ("x265_12bit", "mkv", True), ("svt_av1_10bit", "mkv", True),
    ("VP9_10bit", "webm", False),
])
def test_hdr10_is_kept(clips, transcode, encoder, container, in_stream):
    output = transcode(hdr10_source(clips), *using(encoder), container=container)
    stream = media.video_stream(output)
    assert (stream["color_transfer"], stream["color_primaries"]) == ("smpte2084", "bt2020")
    for holder in [stream, *media.probe(output, "-show_frames")["frames"][:in_stream]]:
        facts = {key: value for side in holder["side_data_list"] for key, value in side.items()}
        assert (facts["max_content"], facts["max_average"]) == (900, 400)
        for key, value in ("max_luminance", 1000), ("green_y", 0.69), ("red_x", 0.68):
            top, bottom = map(int, facts[key].split("/"))
            assert top / bottom == pytest.approx(value, rel=1e-3)


def ebml_float(element, value):
    return bytes.fromhex(element) + b"\x88" + struct.pack(">d", value)


@pytest.mark.parametrize("right, wrong, lost", [
    (ebml_float("55d9", 1000), ebml_float("55d9", 10000000), "max_luminance"),
    (ebml_float("55d1", 0.68), ebml_float("55d1", 34000), "red_x"),
    # MaxCLL takes a byte from MaxFALL.
    (bytes.fromhex("55bc820384 55bd820190"), bytes.fromhex("55bc83100000 55bd8190"), "max_content"),
], ids=["luminance", "primaries", "light level"])
def test_impossible_hdr10_numbers_are_left_out(clips, transcode, right, wrong, lost):
    """VP9 leaves them to the container, which takes any."""
    graded = transcode(hdr10_source(clips), *using("VP9_10bit"), "--stop-at", "frames:2", container="mkv").read_bytes()
    assert graded.count(right) == 1
    output = transcode(clips.holding(graded.replace(right, wrong), "mkv"), "-e", "x264_10bit", container="mkv")
    kept = {key for side in media.video_stream(output)["side_data_list"] for key in side}
    assert {"max_luminance", "red_x", "max_content"} - kept == {lost}


def test_x265_leaves_primaries_that_it_lacks_to_the_container(clips, transcode):
    source = clips.make("-i", clips.pattern(SIZE, frames=2), "-c", "copy",
                        "-bsf:v", "h264_metadata=colour_primaries=22")
    assert b"nclx\0\x16\0\1\0\1" in transcode(source, *using("x265")).read_bytes()


@pytest.mark.parametrize("encoder", QUICK)
def test_uneven_times_and_keyframes_at_chapters(clips, transcode, encoder):
    marks = "".join(f"[CHAPTER]\nTIMEBASE=1/10\nSTART={start}\nEND={end}\n" for start, end in ((0, 13), (13, 30)))
    source = clips.make(*moving(rate=10, seconds=3, size="96x64", filters="select='not(between(n,4,8))'"),
                        "-i", clips.holding(f";FFMETADATA1\n{marks}".encode(), "txt"), "-fps_mode", "vfr", *h264(),
                        container="mkv")
    output = transcode(source, *using(encoder))
    assert media.frame_times(output) == pytest.approx(media.frame_times(source))
    assert key_times(output) == [0, 1.3]


@pytest.mark.parametrize("encoder", QUICK)
@pytest.mark.parametrize("frames", [1, 2])
def test_shortest_streams(clips, transcode, encoder, frames):
    output = transcode(clips.pattern(SIZE, frames=frames), *using(encoder))
    assert media.frame_times(output) == pytest.approx(np.arange(frames) / 25)


def noisy_source(clips, seconds=6):
    return clips.make(*moving(rate=25, seconds=seconds, size="96x64"), *h264("qp=10"))


@pytest.mark.parametrize("encoder", ["x265", "VP9"])
def test_two_passes_meet_the_bit_rate(clips, downshift, tmp_path, encoder):
    result = downshift("-i", noisy_source(clips), "-o", "out.mkv", *using(encoder), "-b", 150, "--two-pass", "--turbo")
    assert "task 2 of 2" in result.stdout
    assert size_of_video(tmp_path / "out.mkv") * 8 / 6000 == pytest.approx(150, rel=0.1)
    assert not list(tmp_path.glob(".*"))


def test_svt_av1_meets_the_bit_rate_in_one_pass(clips, downshift, tmp_path):
    """Some of its releases overshoot for the first seconds, so the source is longer."""
    source = noisy_source(clips, seconds=30)
    result = downshift("-i", source, "-o", "out.mkv", *using("svt_av1"), "-b", 150, "--two-pass")
    assert "task 1 of 1" in result.stdout and "cannot make two passes" in result.stderr
    assert size_of_video(tmp_path / "out.mkv") * 8 / 30000 == pytest.approx(150, rel=0.3)


def test_x265_settings_reach_it(clips, transcode):
    output = transcode(clips.pattern(SIZE), "-e", "x265_10bit", "-q", 24.5, "--encoder-preset", "fast",
                       "--encoder-tune", "psnr", "--encoder-profile", "main10", "--encoder-level", "4.1",
                       "-x", "bframes=2:no-sao")
    settings = re.search(rb"x265 \(build.*? options: ([ -~]*)", output.read_bytes())[1].decode().split()
    assert {"crf=24.5", "rc-lookahead=15", "psy-rd=0.00", "bframes=2", "no-sao", "keyint=250"} <= set(settings)
    assert (media.video_stream(output)["profile"], media.video_stream(output)["level"]) == ("Main 10", 123)


@pytest.mark.parametrize("encoder, option", [("x265", "keyint=4"), ("svt_av1", "keyint=4"), ("VP9", "g=4")])
def test_options_apply_and_an_unknown_one_is_named_once(clips, downshift, tmp_path, encoder, option):
    result = downshift("-i", clips.pattern(SIZE), "-o", "out.mkv", *using(encoder), "-x", option)
    assert key_times(tmp_path / "out.mkv") == [0, 0.16, 0.32] and "warning" not in result.stderr
    result = downshift("-i", clips.pattern(SIZE), "-o", "out.mkv", *using(encoder), "-x", "nonsense=1")
    assert result.stderr.count("nonsense") == 1


@pytest.mark.parametrize("encoder, options", [
    ("x265", "input_res=2048x2048:input-csp=i444:no-annexb"), ("svt_av1", "width=2048:height=2048:input-depth=10"),
    ("VP9", "video_size=2048x2048:pixel_format=yuv444p10le:flags=+pass1"),
])
def test_options_cannot_misdescribe_the_pictures(clips, downshift, tmp_path, encoder, options):
    source = clips.pattern(SIZE, frames=2)
    result = downshift("-i", source, "-o", "out.mkv", *using(encoder), "-q", 8, "-x", options)
    assert result.stderr.count("follows from the job") == 3
    assert media.psnr(media.frames(tmp_path / "out.mkv").y, media.frames(source).y) > 33


@pytest.mark.parametrize("flags, words", [
    ("-e svt_av1 -w 48 -l 32", ["svt_av1", "64x64", "48x32"]),
    ("-e x265 -x bframes=many", ["x265", "bframes", "many"]),
    ("-e x265 -x ctu=7", ["x265 refuses", "ctu=7"]),
    ("-e VP9 -x qmax=many", ["VP9", "qmax", "many"]),
    ("-e x265 -f webm", ["WebM cannot hold x265", "VP9"]),
    ("-e VP9 -f webm -E ac3", ["WebM cannot hold ac3", "opus"]),
    ("-e x265 --encoder-tune film", ["film", "grain"]),
    ("-e x265_10bit --encoder-profile main", ["main10"]),
    ("-e svt_av1 --encoder-preset fast", ["fast", "12"]),
])
def test_refusals(clips, downshift, tmp_path, flags, words):
    result = downshift("-i", clips.pattern(SIZE), "-o", "out.mkv", *flags.split(), status=2)
    assert all(word in result.stderr for word in words), result
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("audio, flags, codec", [
    ("aac", (), "vorbis"), ("aac", ("-E", "copy", "--audio-fallback", "opus"), "opus"),
    ("libopus", ("-E", "copy"), "opus"),
])
def test_webm_sound(clips, transcode, audio, flags, codec):
    source = clips.card(SIZE, audio=audio, container="mp4")
    output = transcode(source, *using("VP9"), *flags, container="webm")
    assert b"webm" in output.read_bytes()[:64]
    assert [stream["codec_name"] for stream in media.streams(output, "audio")] == [codec]
    assert media.beep_time(output) == pytest.approx(media.flash_time(output), abs=0.01)


def test_webm_text_becomes_webvtt(clips, transcode):
    cues = clips.holding(b"1\n00:00:00,100 --> 00:00:00,300\n<i>Hello</i>\n", "srt")
    output = transcode(clips.pattern(SIZE), *using("VP9"), "--srt-file", cues, container="webm")
    assert media.streams(output, "subtitle")[0]["codec_name"] == "webvtt"
    assert [(float(cue.pts), float(cue.duration)) for cue in packets(output, "s")] == [(0.1, 0.2)]
    assert b"<i>Hello</i>" in output.read_bytes()


def long_source(clips):
    return clips.make(*moving(rate=10, seconds=35, size="64x64", filters="select='lt(mod(n*n,7),2)+between(t,15,22)'"),
                      "-fps_mode", "vfr", *h264())


@pytest.mark.parametrize("encoder", QUICK)
def test_segments_join_cleanly(clips, downshift, tmp_path, encoder):
    source, joined, whole = long_source(clips), tmp_path / "joined.mp4", tmp_path / "whole.mp4"
    result = downshift("-i", source, "-o", joined, *using(encoder), "--parallel", 2, STATS)
    downshift("-i", source, "-o", whole, *using(encoder), "--no-segments")
    assert result.stats["Segments"]["Count"] > 1
    assert [time for time, _ in pictures(joined)] == [time for time, _ in pictures(source)]
    stream = packets(joined)
    assert all(one.dts < other.dts <= other.pts for one, other in zip(stream, stream[1:]))
    assert size_of_video(joined) == pytest.approx(size_of_video(whole), rel=0.05)
    wanted = media.frames(source).y
    assert media.psnr(media.frames(joined).y, wanted) > media.psnr(media.frames(whole).y, wanted) - 0.3


@pytest.mark.parametrize("encoder, flags", [("x265", ("--encoder-level", "4.0")), ("VP9", ("-b", 20))])
def test_rate_limits_keep_a_job_in_one_piece(clips, downshift, encoder, flags):
    result = downshift("-i", long_source(clips), "-o", "out.mp4", *using(encoder), *flags, STATS)
    assert result.stats["Segments"]["Count"] == 1


@pytest.mark.parametrize("encoder", QUICK)
def test_resume(clips, downshift, tmp_path, encoder):
    """There is room for each segment, but not for the output."""
    job = ("-i", long_source(clips), *using(encoder), "--parallel", 1, STATS)
    downshift(*job, "-o", "reference.mp4")
    room = (tmp_path / "reference.mp4").stat().st_size * 9 // 10
    run("prlimit", f"--fsize={room}", DOWNSHIFT, *job, "-o", "out.mp4", cwd=tmp_path, status=4)
    assert downshift(*job, "-o", "out.mp4").stats["Segments"]["Resumed"] > 0
    assert pictures(tmp_path / "out.mp4") == pictures(tmp_path / "reference.mp4")


def test_svt_av1_segments_never_run_side_by_side(clips, downshift, tmp_path):
    result = downshift("-i", long_source(clips), "-o", "out.mkv", *using("svt_av1"), "--parallel", 3, STATS)
    assert result.stats["Segments"]["Count"] > 1 and result.stats["Segments"]["Parallel"] == 1
