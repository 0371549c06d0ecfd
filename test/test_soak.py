"""Many jobs in one process, paused, canceled and closed at random moments: test/soak is the program.

SOAK_JOBS and SOAK_SEED choose another run."""

import itertools
import json
import os
import random
from typing import NamedTuple

import pytest

from support import media, segments
from support.programs import BUILD, TIMEOUT, run
from support.subtitles import srt

IS_SANITIZED = bool(os.environ.get("SANITIZE"))
JOBS = int(os.environ.get("SOAK_JOBS", 24 if IS_SANITIZED else 200))
SEED = int(os.environ.get("SOAK_SEED", 1))
ROUNDS = 2 if IS_SANITIZED else 5

# Without its caches and arenas, what glibc holds is what the program holds.
EXACT_MALLOC = "glibc.malloc.tcache_count=0:glibc.malloc.arena_max=1:glibc.pthread.stack_cache_size=0"

# The growth that is let pass. Blocks of one size are padded differently from time to time.
SLACK = {"heap": 8192, "mappings": 0, "threads": 0, "descriptors": 0, "opencl": 0}

# x265 3.5 loses its parameters each time that it is opened.
X265_BYTES_A_JOB = 4096

LOSSLESS = {"VideoQualitySlider": 0, "VideoPreset": "ultrafast", "DownshiftBackend": "simd", "PictureCropMode": 2}
FILTERED = {**LOSSLESS, "PictureForceWidth": 48, "PictureForceHeight": 40, "PictureSharpenFilter": "unsharp"}


class Kind(NamedTuple):
    name: str
    share: int  # Of the jobs.
    source: str
    preset: dict
    status: int = 0
    changes: dict = {}  # To the job that the preset gives.


def make_kinds(clips):
    short = str(clips.make(*segments.moving(25, 0.8, "64x64"), "-f", "lavfi", "-i", "sine=duration=0.8",
                           *segments.h264(), "-c:a", "aac"))
    long = str(clips.make(*segments.moving(rate=2, seconds=32), *segments.h264()))
    whole = clips.make(*segments.moving(25, 0.8), *segments.h264(), "-movflags", "+faststart").read_bytes()
    cut_short = str(clips.holding(whole[:len(whole) * 2 // 3], "mp4"))
    cues = str(clips.holding(srt([(100, 600, "Hello")]).encode(), "srt"))

    def encoder(name, preset, **more):
        return {**LOSSLESS, "VideoEncoder": name, "VideoPreset": preset, "VideoQualitySlider": 30, **more}

    return [
        Kind("plain", 2, short, {**LOSSLESS, "AudioTrackSelectionBehavior": "none"}),
        Kind("cpu", 3, short, FILTERED),
        # Large enough for the kernels' threads.
        Kind("bands", 1, short, {**LOSSLESS, "PictureForceWidth": 384, "PictureForceHeight": 256,
                                 "DownshiftStopAt": ["frames", 4]}),
        Kind("opencl", 4, short, {**FILTERED, "DownshiftBackend": "opencl"}),
        Kind("segments", 4, long, {**LOSSLESS, "DownshiftParallel": 2}),
        Kind("two-passes", 3, long, encoder("x264", "veryfast", VideoQualityType=1, VideoAvgBitrate=20,
                                            VideoTwoPass=True)),
        Kind("sound", 3, short, {**LOSSLESS, "FileFormat": "av_mkv", "DownshiftAudioTracks": [1, 1],
                                 "DownshiftAudioEncoders": ["opus", "copy"]}),
        Kind("burned", 2, short, {**LOSSLESS, "DownshiftSrtFiles": cues, "DownshiftSrtBurned": 1}),
        Kind("fields", 2, short, {**LOSSLESS, "PictureDeinterlaceFilter": "decomb", "PictureDenoiseFilter": "hqdn3d",
                                  "PictureCombDetectPreset": "default", "DownshiftStartAt": ["frames", 3]}),
        Kind("x265", 1, short, encoder("x265", "ultrafast")),
        Kind("svt-av1", 1, short, encoder("svt_av1", "12")),
        Kind("vp9", 1, short, encoder("VP9", "veryfast", FileFormat="av_webm")),
        Kind("no-source", 1, short, LOSSLESS, 2, {"Source": {"Path": "missing.mp4"}}),
        Kind("no-folder", 1, short, LOSSLESS, 3, {"Destination": {"File": "missing/out.mp4"}}),
        Kind("full-disk", 1, short, {**LOSSLESS, "FileFormat": "av_mkv"}, 4, {"Destination": {"File": "/dev/full"}}),
        Kind("cut-short", 1, cut_short, LOSSLESS, 5),
    ]


def soak(folder, kinds, jobs, rounds, **more):
    """Gives the names of what there is more of after the last round than after the first, and how the jobs ended."""
    deck = [number for turn in range(max(kind.share for kind in kinds))
            for number, kind in enumerate(kinds) if turn < kind.share]
    order = list(itertools.islice(itertools.cycle(deck), jobs))
    random.Random(SEED).shuffle(order)
    plan = {"seed": SEED, "kinds": [kind._asdict() for kind in kinds],
            "rounds": [order[i::rounds] for i in range(rounds)], **more}
    (folder / "plan.json").write_text(json.dumps(plan))
    for name in ("work", "done"):
        (folder / name).mkdir()
    result = run(BUILD / "test" / "soak" / "soak", "plan.json", cwd=folder, env={"GLIBC_TUNABLES": EXACT_MALLOC},
                 timeout=TIMEOUT + jobs)
    print(result.stdout)
    first, *_, last, ends = map(json.loads, result.stdout.splitlines())
    last["heap"] -= X265_BYTES_A_JOB * sum(kinds[number].name == "x265" for each in plan["rounds"][1:]
                                           for number in each)
    return {name for name, slack in SLACK.items() if last[name] > first[name] + slack}, ends


@pytest.mark.sanitize
def test_nothing_grows_and_every_output_is_right(clips, tmp_path):
    kinds = make_kinds(clips)
    grown, ends = soak(tmp_path, kinds, JOBS, ROUNDS)
    # A sanitizer has its own allocator and mappings, and LSan looks for leaks instead.
    assert grown <= ({"heap", "mappings"} if IS_SANITIZED else set())
    assert sum(ends.values()) == JOBS and ends["done"] > 0 and ends["canceled"] > 0
    assert [path.name for path in (tmp_path / "work").iterdir() if "incomplete" not in path.name] == []

    pictures = {}
    for kind in (kind for kind in kinds if kind.status == 0):
        outputs = sorted((tmp_path / "done").glob(f"{kind.name}.*"))
        pictures[kind.name] = media.frame_hashes(outputs[-1])
        assert [path for path in outputs if media.frame_hashes(path) != pictures[kind.name]] == []
        if kind.name in ("plain", "segments", "sound"):
            assert pictures[kind.name] == media.frame_hashes(kind.source)
    assert pictures["opencl"] == pictures["cpu"] != pictures["plain"] != pictures["burned"]


@pytest.mark.every_case
@pytest.mark.parametrize("leak", SLACK)
def test_a_planted_leak_is_seen(clips, tmp_path, leak):
    grown, _ = soak(tmp_path, make_kinds(clips)[:1], jobs=8, rounds=2, leak=leak)
    assert leak in grown
