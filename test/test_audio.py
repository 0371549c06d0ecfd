"""Audio encoders, layouts, mixdowns, rates and gain, judged by decoding the output."""

import numpy as np
import pytest

from support import media, sounds
from support.sounds import film, tones

CODECS = {"av_aac": "aac", "ac3": "ac3", "eac3": "eac3", "mp3": "mp3", "opus": "opus", "flac16": "flac",
          "flac24": "flac"}
CONTAINERS = ["mp4", "mkv"]

# FL, FR, FC, LFE and then the surrounds.
PITCHES = [400, 600, 800, 60, 1200, 1400, 1700, 1900]
SIX = PITCHES[:6]


def surround(clips, layout="5.1(side)", channels=6, options=("-c:a", "flac"), level=0.25, container="mkv"):
    return film(clips, tones(*PITCHES[:channels], level=level), *options, layout=layout, seconds=1.2,
                container=container)


def gains(path, pitches=SIX):
    return np.abs(sounds.levels(path, pitches)) / 0.25


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("encoder", CODECS)
def test_every_encoder_is_in_time_from_the_start(clips, transcode, encoder, container):
    source = film(clips, sounds.beeps(0, 1), seconds=1.5, flash=1, rate=44100)
    output = transcode(source, "-E", encoder, container=container)
    assert sounds.stream(output)["codec_name"] == CODECS[encoder]
    assert sounds.play(output).flash == pytest.approx(1, abs=0.0005)
    first, second = sounds.beep_times(output)
    assert second == pytest.approx(1, abs=0.002)
    # Matroska may have no place for the encoder's delay, which is at most 1105 samples.
    assert -0.002 < first < (0.002 if container == "mp4" else 0.027)


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("encoder, pcm, bits", [("flac16", "pcm_s16le", "16"), ("flac24", "pcm_s24le", "24")])
def test_flac_keeps_every_sample(clips, transcode, encoder, pcm, bits, container):
    source = film(clips, "2*random(0)-1|sin(999*t)", "-c:a", pcm, rate=44100)
    output = transcode(source, "-E", encoder, container=container)
    assert sounds.stream(output)["bits_per_raw_sample"] == bits
    assert np.array_equal(sounds.samples(output), sounds.samples(source))

    # STREAMINFO ends with the count of samples and their MD5, which are known only at the end.
    dump = media.probe(output, "-select_streams", "a", "-show_streams", "-show_data")["streams"][0]["extradata"]
    header = bytes.fromhex("".join(line[10:50] for line in dump.splitlines()))
    assert int.from_bytes(header[-20:-16], "big") == 4 * 44100 and any(header[-16:])


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("encoder, layout, channels", [
    *((encoder, "5.1(side)", 6) for encoder in ["av_aac", "ac3", "eac3", "opus", "flac16"]),
    *((encoder, "7.1", 8) for encoder in ["av_aac", "opus", "flac24"]),
])
def test_each_surround_channel_keeps_its_place(clips, transcode, encoder, layout, channels, container):
    output = transcode(surround(clips, layout, channels), "-E", encoder, "-6", "7point1", "-B", 512,
                       container=container)
    # FFmpeg names no layout for AAC that spells its channels out, which is the kind that players refuse.
    assert sounds.stream(output)["channel_layout"].startswith(layout[:3])
    assert gains(output, PITCHES[:channels]) == pytest.approx(np.eye(channels), abs=0.1)


@pytest.mark.parametrize("flags, channels, rate, said", [
    ("-E ac3 -6 7point1 -B 450", 6, 48000, "5.1(side), 48000 Hz, 448 kbit/s; the nearest it has to 450"),
    ("-E ac3 -6 5point1 -B 32 -R 22.05", 6, 32000, "224 kbit/s; the nearest it has to 22050 Hz"),
    ("-E av_aac -6 5point1 -B 160", 6, 48000, "192 kbit/s; the nearest it has to 160 kbit/s"),
    ("-E eac3 -6 mono -B 6", 1, 48000, "40 kbit/s; the nearest it has to 6 kbit/s"),
    ("-E eac3 -6 5point1 -B 2304 -R 32", 6, 32000, "2048 kbit/s; the nearest"),
    ("-E mp3 -6 5point1 -B 640", 2, 48000, "stereo, 48000 Hz, 320 kbit/s; the nearest it has to 640"),
    ("-E mp3 -6 stereo -B 320 -R 8", 2, 16000, "160 kbit/s; the nearest it has to 8000 Hz"),
    ("-E opus -6 mono -B 640 -R 44.1", 1, 48000, "256 kbit/s; the nearest it has to 44100 Hz"),
    ("-E av_aac -6 mono -B 320 -R 8", 1, 8000, "48 kbit/s; the nearest it has to 320 kbit/s"),
    ("-E av_aac -6 6point1", 6, 48000, "the nearest it has to 7 channels"),
])
def test_what_a_codec_cannot_take_goes_to_the_nearest(clips, downshift, tmp_path, flags, channels, rate, said):
    result = downshift("-i", surround(clips, "7.1", 8), "-o", "out.mp4", *flags.split())
    heard = sounds.play(tmp_path / "out.mp4")
    assert (heard.samples.shape[1], heard.rate) == (channels, rate)
    assert said in result.stderr
    assert gains(tmp_path / "out.mp4")[0, 0] > 0.1


@pytest.mark.parametrize("center, side", [(0.707, 0.707), (0.5, 0.707), (0.595, 0.5), (0.707, 0)])
def test_stereo_mixdown_obeys_the_stated_levels(clips, transcode, center, side):
    source = surround(clips, options=("-c:a", "ac3", "-center_mixlev", center, "-surround_mixlev", side))
    found = gains(transcode(source, "-E", "flac16", "-6", "stereo"))
    assert found / found[0, 0] == pytest.approx(np.array([[1, 0, center, 0, side, 0], [0, 1, center, 0, 0, side]]),
                                                abs=0.01)


@pytest.mark.parametrize("mixdown, near, far", [("dpl1", 0.5, 0.5), ("dpl2", 0.866, 0.5)])
def test_matrixed_surrounds_are_in_opposite_phase(clips, transcode, mixdown, near, far):
    left, right = sounds.levels(transcode(surround(clips), "-E", "flac16", "-6", mixdown), SIX)
    assert right[2] / left[2] == pytest.approx(1, abs=0.01)
    assert [right[4] / left[4], left[5] / right[5]] == pytest.approx([-far / near] * 2, abs=0.01)


@pytest.mark.parametrize("mixdown", ["mono", "stereo", "dpl2", "5point1"])
def test_a_mixdown_of_full_scale_channels_does_not_clip(clips, transcode, mixdown):
    source = film(clips, tones(400, level=0.99), "-c:a", "flac", layout="7.1", seconds=1.2)
    output = transcode(source, "-E", "flac24", "-6", mixdown)
    assert 0.5 < np.abs(sounds.samples(output)).max() < 0.991


@pytest.mark.parametrize("flags, expected", [
    ("-6 left_only", [[1, 0]]), ("-6 right_only", [[0, 1]]), ("-6 mono", [[0.5, 0.5]]), ("-6 5point1", np.eye(2)),
    ("--gain 6.02", 2 * np.eye(2)), ("--gain -6.02 -R 32", np.eye(2) / 2),
])
def test_stereo_sources(clips, transcode, flags, expected):
    output = transcode(surround(clips, "stereo", 2), "-E", "flac16", *flags.split())
    assert gains(output, SIX[:2]) == pytest.approx(np.array(expected), abs=0.01)


@pytest.mark.parametrize("mixdown", ["stereo", "dpl2", "right_only"])
def test_mono_stays_mono(clips, transcode, mixdown):
    output = transcode(surround(clips, "mono", 1), "-E", "flac16", "-6", mixdown)
    assert gains(output, SIX[:1]) == pytest.approx(np.ones((1, 1)), abs=0.01)


@pytest.mark.parametrize("layout, channels, container, kept", [
    ("3.0", 3, "mkv", 3), ("quad", 4, "mkv", 2), ("5.1", 6, "mkv", 6), ("hexadecagonal", 16, "mkv", 2),  # All unnamed.
    ("FL+FC+SL", 3, "avi", 2), ("FL+FR+FC+TFL+TFR", 5, "avi", 3), ("FR", 1, "avi", 1), ("6.0(front)", 6, "avi", 2),
])
def test_no_channel_of_a_missing_or_odd_layout_is_lost(clips, transcode, layout, channels, container, kept):
    pitches = [60 if (layout, i) == ("5.1", 3) else 300 + 200 * i for i in range(channels)]
    output = transcode(film(clips, tones(*pitches), layout=layout, seconds=1.2, container=container), "-6", "7point1",
                       "-B", 384)
    assert sounds.samples(output).shape[1] == kept
    assert gains(output, pitches).max(axis=0).min() > 0.05


@pytest.mark.sanitize
def test_layout_and_rate_may_change_along_the_way(clips, transcode, tmp_path):
    parts = [film(clips, f"{sounds.beeps(1)}+{tones(400, level=0.1)}", "-c:a", "ac3", layout=layout, rate=rate,
                  seconds=2, flash=flash, container="ts")
             for layout, rate, flash in [("stereo", 48000, 9), ("5.1(side)", 44100, 9), ("mono", 32000, 1)]]
    source = tmp_path / "joined.ts"
    source.write_bytes(b"".join(part.read_bytes() for part in parts))
    output = transcode(source, "-E", "flac16", "-6", "stereo")
    assert len(sounds.beep_times(output)) == 3 and abs(sounds.lag(output)) < 0.01
    for start in 0.3, 2.3, 4.3:
        assert np.abs(sounds.levels(output, [400], start)).min() > 0.06


@pytest.mark.parametrize("container", CONTAINERS)
def test_name_and_language_are_written(clips, transcode, container):
    source = film(clips, tones(400), *sounds.PCM, "-metadata:s:a", "language=fra", seconds=1.2)
    output = transcode(source, "-A", "Commentaire", container=container)
    assert sounds.stream(output)["tags"]["language"] == "fra"
    assert b"Commentaire" in output.read_bytes()


def test_a_track_that_does_not_decode_is_warned_of(clips, downshift):
    source = film(clips, tones(400), "-c:a", "ac3", "-bsf:a", "noise=amount=1")
    assert "audio track 1 has no sound that can be decoded" in downshift("-i", source, "-o", "out.mp4").stderr


def test_a_track_without_a_decoder_is_an_error(clips, downshift, tmp_path):
    known = film(clips, tones(400), "-c:a", "ac3").read_bytes()
    (tmp_path / "odd.mkv").write_bytes(known.replace(b"A_AC3", b"A_XYZ"))
    result = downshift("-i", "odd.mkv", "-o", "out.mp4", status=2)
    assert "audio track 1: there is no decoder" in result.stderr
    assert not (tmp_path / "out.mp4").exists()
