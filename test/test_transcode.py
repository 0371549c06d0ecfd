"""Whole transcodes of ordinary files, judged by decoding what comes out."""

import numpy as np
import pytest

from support import media
from support.clips import CARD_COLORS, FLASH_TIME, pixel_format
from support.options import ENCODERS, FAST, LOSSLESS, NO_CROP

# ffprobe's names for our containers.
FORMATS = {"mp4": "mov,mp4,m4a,3gp,3g2,mj2", "mkv": "matroska,webm"}


def assert_in_sync(output):
    flash = media.flash_time(output)
    assert media.beep_time(output) == pytest.approx(flash, abs=0.020)
    assert flash - media.frame_times(output)[0] == pytest.approx(FLASH_TIME, abs=0.002)


@pytest.mark.parametrize("container", FORMATS)
@pytest.mark.parametrize("codec, depth", [
    pytest.param("h264", 8, marks=pytest.mark.sanitize),
    ("h264", 10),
    ("hevc", 8),
    pytest.param("hevc", 10, marks=pytest.mark.sanitize),
])
def test_ordinary_file_with_default_settings(clips, transcode, codec, depth, container):
    output = transcode(clips.card(codec=codec, depth=depth, container=container), container=container)

    assert media.probe(output)["format"]["format_name"] == FORMATS[container]
    video = media.video_stream(output)
    assert (video["codec_name"], video["pix_fmt"], video["width"], video["height"]) == ("h264", "yuv420p", 320, 180)
    assert (video["color_space"], video["color_range"]) == ("bt709", "tv")
    assert np.diff(media.frame_times(output)) == pytest.approx([1 / 25] * 49)
    assert np.abs(media.quarter_colors(output) - CARD_COLORS).max() <= 4

    (audio,) = media.streams(output, "audio")
    assert (audio["codec_name"], audio["channels"], audio["sample_rate"]) == ("aac", 2, "48000")
    assert_in_sync(output)


@pytest.mark.parametrize("container", FORMATS)
@pytest.mark.parametrize("depth", [8, 10])
@pytest.mark.parametrize("codec", ["h264", "hevc"])
def test_lossless_equals_the_source(clips, transcode, codec, depth, container):
    source = clips.pattern(codec=codec, depth=depth, frames=30)
    output = transcode(source, *NO_CROP, *LOSSLESS, "-e", ENCODERS[depth], container=container)
    assert media.video_stream(output)["pix_fmt"] == pixel_format(depth)
    assert media.frame_hashes(output) == media.frame_hashes(source)


@pytest.mark.parametrize("source_depth, depth", [(8, 10), (10, 8)])
def test_change_of_depth_keeps_the_levels(clips, transcode, source_depth, depth):
    source = clips.pattern(depth=source_depth)
    output = transcode(source, *NO_CROP, *LOSSLESS, "-e", ENCODERS[depth])
    for ours, original in zip(media.frames(output), media.frames(source)):
        assert np.abs(ours - original * 2.0**(depth - source_depth)).max() <= 0.5


@pytest.mark.parametrize("frames", [1, 2])
def test_shortest_clips(clips, transcode, frames):
    source = clips.pattern(frames=frames)
    assert media.frame_hashes(transcode(source, *NO_CROP, *LOSSLESS)) == media.frame_hashes(source)


def test_fractional_rate_stays_exact(clips, transcode):
    output = transcode(clips.pattern(rate="24000/1001", frames=48), *FAST)
    assert media.frame_times(output) == pytest.approx(np.arange(48) * 1001 / 24000, abs=1e-6)


def test_format_flag_beats_the_extension(clips, transcode):
    output = transcode(clips.pattern(), "-f", "av_mkv", *FAST, container="mp4")
    assert media.probe(output)["format"]["format_name"] == FORMATS["mkv"]


@pytest.mark.parametrize("container", FORMATS)
@pytest.mark.parametrize("audio, sample_rate", [
    ("aac", 44100),
    pytest.param("ac3", 48000, marks=pytest.mark.sanitize),
    ("pcm_s16le", 32000),
])
def test_sound_keeps_its_pitch_level_length_and_place(clips, transcode, audio, sample_rate, container):
    source = clips.card(audio=audio, sample_rate=sample_rate, container="mov")
    output = transcode(source, *FAST, container=container)

    sound = media.sound(output, rate=48000)
    assert len(sound) / 48000 == pytest.approx(2, abs=0.1)
    assert np.argmax(np.abs(np.fft.rfft(sound))) * 48000 / len(sound) == pytest.approx(1000, abs=2)
    assert np.square(sound).sum() == pytest.approx(np.square(media.sound(source, rate=48000)).sum(), rel=0.1)
    assert media.beep_time(output) == pytest.approx(media.flash_time(output), abs=0.020)


def test_audio_flag_chooses_the_track(clips, transcode):
    source = clips.make("-i", clips.card(), "-f", "lavfi", "-i", "sine=440:duration=2", "-map", 0, "-map", 1,
                        "-c:v", "copy", "-c:a", "aac")
    channels = {choice: [stream["channels"] for stream in media.streams(transcode(source, *FAST, *choice), "audio")]
                for choice in [(), ("-a", "2"), ("-a", "none")]}
    assert channels == {(): [2], ("-a", "2"): [1], ("-a", "none"): []}


def test_silent_source_gives_a_silent_file(clips, transcode):
    assert media.streams(transcode(clips.card(audio=None), *FAST), "audio") == []


def test_main_job_on_a_phone_recording(shared_media, transcode):
    source = shared_media("phone-4k60.mp4")
    durations = np.diff(media.frame_times(source))
    expected = media.frames(source, "scale=1080:1920:flags=bicubic:out_range=tv,format=yuv420p,"
                                    "unsharp=7:7:0.25:7:7:0.25")

    for container in FORMATS:
        output = transcode(source, *NO_CROP, "-w", 1080, "-l", 1920, "--unsharp", "-e", "x264",
                           "--encoder-preset", "veryfast", "-q", 22, container=container)

        video = media.video_stream(output)
        assert (video["width"], video["height"], video["sample_aspect_ratio"]) == (1080, 1920, "1:1"), container
        assert len(media.streams(output, "audio")) == 1, container
        assert np.diff(media.frame_times(output)) == pytest.approx(durations, abs=0.001), container

        # A picture that is turned the wrong way, or left in full range, is under 30 dB.
        for ours, theirs in zip(media.frames(output), expected):
            assert media.psnr(ours, theirs) > 34, container
