"""Vorbis and ALAC, quality, compression, DRC, the level of a mix, dither and the names of tracks."""

import numpy as np
import pytest

from support import media, sounds
from support.sounds import film, tones

NOISE = "0.3*sin(2*PI*440*t)+0.02*random(0)"


def size_of_sound(path):
    return sum(int(packet["size"]) for packet in sounds.packets(path))


@pytest.mark.parametrize("rate, bitrate", [(44100, 160), (8000, 500), (22050, 6), (32000, 6), (48000, 6)])
def test_vorbis_is_in_time_at_any_rate(clips, transcode, rate, bitrate):
    source = film(clips, sounds.beeps(0.2, 1), seconds=1.5, flash=1, rate=rate)
    output = transcode(source, "-E", "vorbis", "-B", bitrate, container="mkv")
    assert sounds.stream(output)["codec_name"] == "vorbis"
    assert sounds.lag(output) == pytest.approx(0, abs=0.003)


@pytest.mark.parametrize("encoder, pcm, container", [("alac16", "pcm_s16le", "mp4"), ("alac24", "pcm_s24le", "mkv")])
def test_alac_keeps_every_sample(clips, transcode, encoder, pcm, container):
    source = film(clips, NOISE, "-c:a", pcm, seconds=1)
    assert np.array_equal(sounds.samples(transcode(source, "-E", encoder, container=container)), sounds.samples(source))


@pytest.mark.parametrize("encoder, flag, small, large", [
    ("av_aac", "-Q", 1, 5), ("mp3", "-Q", 10, 0), ("vorbis", "-Q", -2, 8), ("flac16", "-C", 12, 0),
])
def test_quality_and_compression_decide_the_size(clips, transcode, encoder, flag, small, large):
    source = film(clips, NOISE, seconds=1)
    sizes = [size_of_sound(transcode(source, "-E", encoder, flag, value, container="mkv")) for value in (small, large)]
    assert sizes[0] < 0.98 * sizes[1]


def with_compression_words(path, output):
    """Rewrites mono AC-3, in which FFmpeg's encoder suggests no gain, so that each frame suggests -6 dB."""
    frame_bytes, dynrnge = 768, 67
    frames = np.unpackbits(np.frombuffer(path.read_bytes(), np.uint8)).reshape(-1, frame_bytes * 8)
    assert not frames[:, dynrnge].any()
    word = np.tile([1, 1, 1, 1, 0, 0, 0, 0, 0], (len(frames), 1)).astype(np.uint8)
    output.write_bytes(np.packbits(np.hstack([frames[:, :dynrnge], word, frames[:, dynrnge + 1:-8]])).tobytes())
    return output


def test_drc_scales_what_the_source_suggests(clips, transcode, tmp_path):
    plain = clips.make("-f", "lavfi", "-i", f"aevalsrc={tones(400)}:s=48000:d=1.2", "-b:a", "192k", container="ac3")
    source = clips.make("-f", "lavfi", "-i", "color=gray:32x32:duration=1.2", "-i",
                        with_compression_words(plain, tmp_path / "drc.ac3"), "-c:a", "copy", container="mkv")
    for flags, level in [((), 0.25), (("-D", 0.5), 0.25 * 0.5 ** 0.5), (("-D", 1), 0.125)]:
        output = transcode(source, "-E", "flac24", *flags)
        assert abs(sounds.levels(output, [400])[0, 0]) == pytest.approx(level, rel=0.02)


def test_a_mix_is_turned_down_unless_that_is_refused(clips, transcode):
    source = film(clips, tones(400, 600, 800), layout="3.0", seconds=1.2)
    for normalize, level in [(1, 0.25 / (1 + 0.5 ** 0.5)), (0, 0.25)]:
        output = transcode(source, "-E", "flac24", "-6", "stereo", "--normalize-mix", normalize)
        assert abs(sounds.levels(output, [400])[0, 0]) == pytest.approx(level, rel=0.01)


def test_dither_keeps_what_is_below_the_last_bit(clips, transcode):
    faint = 0.4 / 32768
    source = film(clips, tones(400, level=f"{faint:.10f}"), "-c:a", "pcm_s24le", layout="mono", seconds=1.2)
    for method, level in [("none", 0), ("auto", faint), ("lipshitz_ns", faint)]:
        output = transcode(source, "-E", "flac16", "--adither", method)
        assert abs(sounds.levels(output, [400])[0, 0]) == pytest.approx(level, abs=faint / 10)


@pytest.mark.parametrize("flags, status, words", [
    (("-E", "opus", "-Q", 5), 0, "no scale of quality"),
    (("-C", 5), 0, "no levels of compression"),
    (("--adither", "triangular"), 0, "dither has no effect"),
    (("-D", 2), 0, "DRC has no effect"),
    (("-E", "fdk_haac"), 0, "no HE-AAC encoder"),
    (("-E", "mp3", "-Q", 11), 2, "0 to 10"),
    (("-E", "vorbis"), 2, "MP4 cannot hold vorbis"),
])
def test_what_cannot_be_had_is_said_once(clips, downshift, flags, status, words):
    result = downshift("-i", film(clips, NOISE, seconds=1), "-o", "out.mp4", *flags, status=status)
    assert result.stderr.count(words) == 1


@pytest.mark.parametrize("flags, name", [
    (("--no-keep-aname",), None),
    (("--automatic-naming-behaviour", "unnamed"), "Director"),
    (("--automatic-naming-behaviour", "unnamed", "--no-keep-aname"), "Stereo"),
    (("--automatic-naming-behaviour", "all", "-6", "mono"), "Mono"),
])
def test_a_track_is_named_as_asked(clips, transcode, flags, name):
    source = film(clips, NOISE, *sounds.PCM, "-metadata:s:a", "title=Director", seconds=1)
    (stream,) = media.streams(transcode(source, *flags, container="mkv"), "audio")
    assert stream["tags"].get("title") == name
