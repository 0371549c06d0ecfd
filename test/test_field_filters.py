"""The named deinterlacers, comb detection and detelecine."""

import re

import numpy as np
import pytest

from support import cards, media
from support.options import LOSSLESS, NO_CROP

EXACT = (*NO_CROP, *LOSSLESS)
SELECTIVE = ("--comb-detect", "--decomb")
FILM_RATE = 24000 / 1001
PAN = "testsrc2=160x96:rate={},scroll=0.012"
FIELDS = PAN.format(50) + ",interlace=scan={}:lowpass=0"
FILM = PAN.format("24000/1001")


def clip(clips, graph, flag="prog", frames=12, pixel_format="yuv420p", container="mkv"):
    """Lossless, and flagged as `flag` whatever it shows."""
    fields = () if flag == "prog" else ("-flags", "+ildct", "-x264-params", f"{flag}=1")
    return clips.make("-f", "lavfi", "-i", graph, "-vf", f"setfield={flag}", "-frames:v", frames,
                      "-pix_fmt", pixel_format, "-c:v", "libx264", "-preset", "ultrafast", "-qp", 0, *fields,
                      container=container)


def assert_rate(path, rate):
    times = np.array(media.frame_times(path))
    assert times == pytest.approx(np.arange(len(times)) / rate, abs=1e-5)


@pytest.mark.parametrize("order, flag, options, reference, rate", [
    ("tff", "tff", "--deinterlace", "yadif=0:tff", 25),
    ("tff", "tff", "--deinterlace=mode=1:parity=1", "yadif=2:bff", 25),
    ("bff", "prog", "--bwdif=bob", "bwdif=1:bff", 50),
    ("bff", "prog", "--comb-detect --decomb", "bwdif=0:bff", 25),
    ("tff", "tff", "--comb-detect=fast --decomb=mode=17", "yadif=1:tff", 50),
])
def test_deinterlacers(clips, transcode, order, flag, options, reference, rate):
    source = clip(clips, FIELDS.format(order), flag)
    output = transcode(source, *EXACT, *options.split())
    assert media.frame_hashes(output) == media.frame_hashes(source, reference)
    assert_rate(output, rate)


def test_slow_motion_is_decombed(clips, transcode):
    source = clip(clips, "testsrc2=320x240:rate=50,interlace")
    assert media.frame_hashes(transcode(source, *EXACT, *SELECTIVE)) == media.frame_hashes(source, "bwdif=0:tff")


def test_without_comb_detection_every_frame_is_filtered(clips, transcode):
    source = clip(clips, PAN.format(25), pixel_format="yuv420p10le")
    output = transcode(source, *EXACT, "-e", "x264_10bit", "--bwdif")
    assert media.frame_hashes(output) == media.frame_hashes(source, "bwdif=0:tff") != media.frame_hashes(source)


@pytest.mark.sanitize
def test_only_combed_frames_change_and_bobbing_repeats_the_rest(clips, transcode):
    source = clip(clips, f"{PAN.format(25)},trim=end_frame=6[a];{FIELDS.format('tff')}[b];[a][b]concat", frames=14)
    output = transcode(source, *EXACT, "--comb-detect", "--bwdif=bob")
    result, original = media.frame_hashes(output), media.frame_hashes(source)
    assert result[0:12:2] == result[1:12:2] == original[:6]
    assert result[12:] == media.frame_hashes(source, "bwdif=1:tff")[12:]
    assert_rate(output, 50)


@pytest.mark.parametrize("graph, flag", [
    (PAN.format(25), "tff"),
    ("color=s=160x96,geq='if(mod(Y,2),230,20)':128:128[a];testsrc2=64x32[b];[a][b]overlay", "tff"),
    ("color=s=160x96,geq='if(mod(Y+N,2)*between(X,4*N,4*N+60),230,20)':128:128", "prog"),
    ("color=s=160x96,geq='if(mod(Y,2),230,20)':128:128,fade=in:0:10", "prog"),
], ids=["false flag", "still lines", "moving lines", "fading lines"])
def test_progressive_pictures_are_not_touched(clips, downshift, tmp_path, graph, flag):
    source = clip(clips, graph, flag)
    result = downshift("-i", source, "-o", "out.mp4", *EXACT, *SELECTIVE, "--detelecine", "--stats=json")
    assert media.frame_hashes(tmp_path / "out.mp4") == media.frame_hashes(source)
    assert result.stats["CpuCopies"] == 0


@pytest.mark.parametrize("setting", ["spatial-thresh=250", "motion-thresh=250", "block-width=2:block-height=2"])
def test_comb_settings_count(clips, transcode, setting):
    source = clip(clips, FIELDS.format("tff"), "tff")
    output = transcode(source, *EXACT, f"--comb-detect={setting}", "--decomb")
    assert media.frame_hashes(output) == media.frame_hashes(source)


@pytest.mark.parametrize("order, flag, depth, skipped, options", [
    pytest.param("top", "tff", 8, 0, "", marks=pytest.mark.sanitize),
    ("bottom", "prog", 10, 0, "-e x264_10bit --cfr --comb-detect --decomb"),
    ("top", "prog", 8, 2, ""),
])
def test_detelecine_gives_the_film_back(clips, transcode, order, flag, depth, skipped, options):
    pixels = "yuv420p" if depth == 8 else "yuv420p10le"
    pulldown = f"{FILM},telecine={order},trim=start_frame={skipped},setpts=PTS-STARTPTS"
    output = transcode(clip(clips, pulldown, flag, 20, pixels), *EXACT, "--detelecine", *options.split())
    film = media.frame_hashes(clip(clips, FILM, frames=20, pixel_format=pixels))
    assert media.frame_hashes(output) == film[skipped:skipped + 16]
    assert_rate(output, FILM_RATE)


def with_repeat_flags(mpeg2):
    """Marks the frames as progressive, and every other one as lasting three fields."""
    data = bytearray(mpeg2)
    for number, extension in enumerate(re.finditer(b"\0\0\1\xb5[\x80-\x8f]", mpeg2)):
        top_first, repeats = number % 4 in (0, 3), number % 2 == 0
        data[extension.end() + 2] = data[extension.end() + 2] & 0x7d | top_first << 7 | repeats << 1
        data[extension.end() + 3] |= 0x80
    return bytes(data)


def test_detelecine_evens_out_soft_pulldown(clips, transcode):
    stream = clips.make("-f", "lavfi", "-i", PAN.format("30000/1001"), "-frames:v", 24, "-flags", "+ildct",
                        container="m2v")
    source = clips.make("-fflags", "+genpts", "-i", clips.holding(with_repeat_flags(stream.read_bytes()), "m2v"),
                        "-c", "copy", container="ts")
    assert len(set(np.diff(media.frame_times(source)).round(3))) == 2
    output = transcode(source, *EXACT, "--detelecine")
    assert media.frame_hashes(output) == media.frame_hashes(source)
    assert_rate(output, FILM_RATE)


def test_detelecine_drops_no_frame_of_video(clips, transcode):
    source = clip(clips, PAN.format("60000/1001") + ",interlace=lowpass=0", "tff")
    assert media.frame_hashes(transcode(source, *EXACT, "--detelecine")) == media.frame_hashes(source, "bwdif=0")


@pytest.mark.sanitize
def test_sizes_that_change_down_to_tiny(clips, transcode):
    parts = [clip(clips, f"{FIELDS.format('tff')},crop={size}", frames=7, container="h264")
             for size in ("160:96", "2:2", "34:18")]
    output = transcode(cards.joined(clips, *parts), *EXACT, "--detelecine", "--comb-detect", "--decomb=bob",
                       "--deblock", "--hqdn3d")
    assert len(media.frame_hashes(output)) == 42
    assert_rate(output, 50)


@pytest.mark.parametrize("flag, moving", [("prog", 4), ("tff", 10)])
def test_few_frames_bear_out_a_progressive_flag(clips, downshift, flag, moving):
    fields = () if flag == "prog" else ("-flags", "+ildct", "-top", 1)
    source = clips.make("-f", "lavfi", "-i", "testsrc2=1280x960,scroll=0.01", "-frames:v", 24, "-c:v", "mpeg2video",
                        "-g", 8, "-q:v", 4, *fields, container="mkv")
    result = downshift("-i", source, "-o", "out.mp4", "-v2", "--stop-at", "frames:1", "-w", 64, *SELECTIVE)
    assert f" {moving} move, {moving} are progressive" in result.stderr
