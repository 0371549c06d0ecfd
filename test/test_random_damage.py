"""Files are cut and damaged at seeded random places. Each gives a result or a clear error, and no loss goes unsaid.

DOWNSHIFT_DAMAGE_SEEDS=N runs N seeds of each kind of file in place of a few.
"""

import functools
import json
import os
import random
import re

import pytest

from support import subtitles
from support.options import FAST, NO_CROP
from support.programs import DOWNSHIFT, run
from support.timing import H264, moving

SEEDS = int(os.environ.get("DOWNSHIFT_DAMAGE_SEEDS", 2))

CUES = [(start, start + 700, f"Line {start}") for start in range(500, 11000, 1500)]
HEVC = ("-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "log-level=error:keyint=25:pools=none")

# The container, the picture, the sound, the subtitles and the muxer's options.
KINDS = {
    "mp4": ("mp4", H264, "aac", "mov_text", ("-movflags", "faststart")),
    "mp4-index-last": ("mp4", HEVC, "ac3", "mov_text", ()),
    "mp4-fragments": ("mp4", H264, "aac", None, ("-movflags", "frag_keyframe+empty_moov")),
    "mov": ("mov", ("-c:v", "mjpeg"), "pcm_s16le", None, ("-movflags", "faststart")),
    "mkv": ("mkv", H264, "flac", "ass", ()),
    "webm": ("webm", ("-c:v", "libvpx-vp9", "-deadline", "realtime", "-g", 25), "libopus", "webvtt", ()),
    "avi": ("avi", ("-c:v", "mpeg4", "-bf", 2), "libmp3lame", None, ()),
    "flv": ("flv", H264, "aac", None, ()),
    "wmv": ("wmv", ("-c:v", "wmv2"), "wmav2", None, ()),
    "ts": ("ts", H264, "aac", None, ()),
    "mpg": ("mpg", ("-c:v", "mpeg2video", "-bf", 2), "mp2", None, ()),
    "y4m": ("y4m", ("-c:v", "wrapped_avframe"), None, None, ()),
}

# These state no length, and may start and end anywhere.
STREAMS = {"ts", "mpg"}

EXACTLY = ("-fflags", "+bitexact", "-flags", "+bitexact", "-threads", 1)


@functools.cache
def sample(clips, kind):
    """Long enough to be encoded in segments."""
    container, video, sound, text, options = KINDS[kind]
    film = moving(clips, *options, *EXACTLY, "-r", 10, "-ar", 48000, seconds=12, rate=10, sound=sound, codec=video,
                  container=container)
    if not text:
        return film
    script = film.with_name(f"cues-{os.getpid()}.srt")
    script.write_text(subtitles.srt(CUES))
    return clips.make("-i", film, "-i", script, "-c", "copy", "-c:s", text, *options, *EXACTLY, container=container)


def spoil(data, chance):
    """Gives what was done, and the result. Headers and indexes are at the ends, so those get more than their share."""
    edge = chance.randrange(3000)
    at = chance.choice([edge, len(data) - 1 - edge, *(chance.randrange(len(data)) for _ in range(3))])
    size = min(int(2 ** chance.uniform(0, 14)), len(data) - at)
    how = chance.choice(["cut", "cut", "zeros", "noise", "removed", "bits"])
    if how == "bits":
        middle = bytearray(data[at:at + size])
        for _ in range(8):
            middle[chance.randrange(size)] ^= 1 << chance.randrange(8)
    else:
        middle = {"zeros": bytes(size), "noise": chance.randbytes(size)}.get(how, b"")
    return f"{how} at {at}+{size} of {len(data)}", data[:at] + middle + (b"" if how == "cut" else data[at + size:])


def contents(path):
    """The packets of each kind of track: frames, 21 ms of sound, and cues."""
    found = run("ffprobe", "-v", "error", "-count_packets", "-show_entries", "stream=codec_type,nb_read_packets", "-of",
                "json", path).stdout
    return {stream["codec_type"]: int(stream.get("nb_read_packets", 0)) for stream in json.loads(found)["streams"]}


def flags(kind):
    return *FAST, *NO_CROP, "--all-subtitles", *(["-E", "ac3", "-B", 64] if KINDS[kind][2] else [])


@functools.cache
def whole_contents(clips, kind):
    output = sample(clips, kind).with_name(f"whole-{os.getpid()}.mkv")
    run(DOWNSHIFT, "-i", sample(clips, kind), "-o", output, *flags(kind), "--strict")
    return contents(output)


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("kind", KINDS)
def test_damage_gives_a_result_or_a_clear_error(clips, downshift, tmp_path, kind, seed):
    whole = sample(clips, kind)
    what, data = spoil(whole.read_bytes(), random.Random(f"{kind} {seed}"))
    source = tmp_path / f"source{whole.suffix}"
    source.write_bytes(data)

    result = downshift("-i", source.name, "-o", "out.mkv", *flags(kind), status=None, timeout=120)
    story = f"{what}\n{result}"
    outputs = {0: ["out.mkv"], 2: [], 5: ["out.incomplete.mkv"]}
    assert result.returncode in outputs, story
    assert [path.name for path in tmp_path.glob("out*.mkv")] == outputs[result.returncode], story
    if result.returncode != 0:
        assert source.name in result.stderr.splitlines()[-1], story
    if result.returncode == 2:
        return

    kept = contents(tmp_path / outputs[result.returncode][0])
    assert kept["video"] > 0, story
    if result.returncode == 5 or (kind in STREAMS and what.startswith("cut")):
        return
    lost = {track: count - kept.get(track, 0) for track, count in whole_contents(clips, kind).items()
            if kept.get(track, 0) < count - 2 * (track == "audio")}
    assert not lost or (not what.startswith("cut") and re.search(r"is damaged", result.stderr)), f"{lost}: {story}"
