"""Passthrough, and its fallback."""

import numpy as np
import pytest

from support import sounds
from support.sounds import beeps, film


def source_in(clips, encoder, container, rate=48000):
    return film(clips, beeps(1), "-c:a", encoder, "-strict", "experimental", seconds=1.5, flash=1, rate=rate,
                container=container)


@pytest.mark.parametrize("name, encoder, kind, container", [
    *((*source, container) for container in ["mp4", "mkv"] for source in [
        ("aac", "aac", "mp4"), ("aac", "aac", "mkv"), ("ac3", "ac3", "ts"), ("eac3", "eac3", "mkv"),
        ("mp3", "libmp3lame", "avi"), ("mp3", "libmp3lame", "mp4"), ("mp2", "mp2", "ts"), ("opus", "libopus", "mkv"),
        ("opus", "libopus", "mp4"), ("flac", "flac", "mkv"), ("dts", "dca", "mkv"), ("truehd", "truehd", "mkv"),
        ("alac", "alac", "mov")]),
    ("vorbis", "libvorbis", "mkv", "mkv"), ("pcm", "pcm_s24le", "mkv", "mkv"),
])
def test_packets_are_copied_in_time(clips, transcode, name, encoder, kind, container):
    source = source_in(clips, encoder, kind)
    output = transcode(source, "-E", f"copy:{name}", container=container)
    before, after = sounds.packets(source), sounds.packets(output)
    assert len(after) >= len(before) - 2  # The encoder's run-up may go.
    assert [packet["data_hash"] for packet in after] == [packet["data_hash"] for packet in before[-len(after):]]
    # Matroska's milliseconds are longer than TrueHD's packets.
    assert np.diff([packet["dts"] for packet in after]).min() >= (0 if (name, container) == ("truehd", "mkv") else 1)
    assert sounds.lag(output) == pytest.approx(sounds.lag(source), abs=0.004)


def test_rounded_timestamps_become_even_again(clips, transcode):
    output = transcode(source_in(clips, "aac", "mkv", rate=44100), "-E", "copy")
    assert set(np.diff([packet["dts"] for packet in sounds.packets(output)])) == {1024}


@pytest.mark.parametrize("container", ["mp4", "mkv"])
@pytest.mark.sanitize
def test_adts_headers_are_taken_off(clips, transcode, container):
    source = source_in(clips, "aac", "ts")
    output = transcode(source, "-E", "copy", container=container)
    before, after = sounds.packets(source), sounds.packets(output)
    assert [int(packet["size"]) + 7 for packet in after[1:]] == [int(p["size"]) for p in before[1 - len(after):]]
    assert sounds.stream(output)["extradata_size"] == 2
    assert abs(sounds.lag(output)) < 0.002


def test_aac_that_changes_its_channels_is_not_copied_wrongly(clips, downshift, tmp_path):
    parts = [film(clips, beeps(1), "-c:a", "aac", layout=layout, seconds=8, container="ts")
             for layout in ["stereo", "mono"]]
    (tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    result = downshift("-i", "joined.ts", "-o", "out.mp4", "-E", "copy", status=4)
    assert "changes channels or rate" in result.stderr and not (tmp_path / "out.mp4").exists()


@pytest.mark.parametrize("options, kind, mask, reason", [
    (("-c:a", "aac"), "mp4", "ac3,mp3", "aac is not among the kinds to be copied"),
    (("-c:a", "libvorbis"), "mkv", "vorbis", "vorbis cannot be stored in MP4"),
    (sounds.PCM, "mov", "pcm", "pcm_s16le cannot be stored in MP4"),
    (("-c:a", "aac", "-mpegts_flags", "latm"), "ts", "aac", "aac_latm is packed for broadcast"),
])
def test_the_fallback_says_why(clips, downshift, tmp_path, options, kind, mask, reason):
    source = film(clips, beeps(3), *options, container=kind)
    result = downshift("-i", source, "-o", "out.mp4", "-E", "copy", "--audio-copy-mask", mask, "--audio-fallback",
                       "eac3")
    assert f"track 1 is encoded, not copied: {reason}" in result.stderr
    assert sounds.stream(tmp_path / "out.mp4")["codec_name"] == "eac3"
    assert abs(sounds.lag(tmp_path / "out.mp4")) < 0.005
