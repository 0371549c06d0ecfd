"""libhb inside a program with a locale, signals and a priority of its own."""

import json
import os
import signal
import sys

import pytest

from support import media
from support.programs import ROOT, run

# Encodes with a preset in each of some locales, and reports on the threads that are alive as a job starts.
HOST = r"""
import ctypes, json, locale, os, pathlib, re, sys
from support import library
source, preset, *locales = sys.argv[1:]
others, report, points = set(os.listdir("/proc/self/task")), {}, set()

def hear(_, level, message):
    points.add(locale.localeconv()["decimal_point"])
    if message.startswith(b"Left out"):
        for task in set(os.listdir("/proc/self/task")) - others:
            try:
                status = pathlib.Path(f"/proc/self/task/{task}/status").read_text()
            except OSError:
                continue
            if "Threads:\t0" not in status:  # Or it has just ended.
                report.setdefault("masks", []).append(int(re.search(r"SigBlk:\s*(\w+)", status)[1], 16))

callback = library.LOG_CALLBACK(hear)
library.libhb().hb_log_set_callback(callback, None, library.LOG_DEBUG)
for name in locales:
    locale.setlocale(locale.LC_ALL, name)
    points.clear()
    with library.Source(pathlib.Path(source)) as title:
        job = title.job(**json.loads(preset))
        title.encode({**job, "Downshift": {**job["Downshift"], "Backend": "simd"}}, f"{name}.out")
    points.add(locale.localeconv()["decimal_point"])
print(json.dumps({**report, "points": sorted(points), "policy": os.sched_getscheduler(0)}))
"""


def in_host(folder, source, *locales, **preset):
    """Leaves LOCALE.out in the folder."""
    env = {"PYTHONPATH": str(ROOT / "test"), "LOCPATH": str(folder), "OPENBLAS_NUM_THREADS": "1"}
    return json.loads(run(sys.executable, "-c", HOST, source, json.dumps(preset), *locales, cwd=folder, env=env).stdout)


@pytest.mark.parametrize("container, preset", [
    ("mp4", {"VideoOptionExtra": "qcomp=0.7:psy-rd=0.9,0.15", "VideoQualityType": 1, "VideoAvgBitrate": 100,
             "VideoTwoPass": True, "MetadataPassthrough": True}),
    ("mkv", {"VideoEncoder": "x265", "VideoOptionExtra": "qcomp=0.7", "VideoQualitySlider": 24.5}),
], ids=["x264", "x265"])
def test_a_decimal_comma_changes_nothing(clips, tmp_path, container, preset):
    numbers = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'
    (tmp_path / "comma.txt").write_text(numbers)
    # Its status is a warning of the categories that are left out.
    run("localedef", "--force", "--no-archive", "-i", "./comma.txt", "./comma", cwd=tmp_path, status=1)
    source = clips.make("-i", clips.pattern((96, 64)), "-c", "copy", "-metadata", "location=+48.8577+002.2950/")
    assert in_host(tmp_path, source, "C", "comma", FileFormat=f"av_{container}", **preset)["points"] == [","]

    plain, comma = tmp_path / "C.out", tmp_path / "comma.out"
    assert b"qcomp=0.70" in comma.read_bytes() and media.frame_hashes(comma) == media.frame_hashes(plain)
    tags = [media.probe(path, "-show_entries", "format_tags:stream_tags") for path in (plain, comma)]
    assert tags[0] == tags[1] and ("+48.8577" if container == "mp4" else ":00.480") in str(tags[1])


@pytest.mark.parametrize("encoder, speed", [("x264", "veryfast"), ("svt_av1", "12")])
def test_signals_and_priority_stay_the_hosts(clips, tmp_path, encoder, speed):
    """The source has sound to leave out, which is said when all the codecs are open."""
    report = in_host(tmp_path, clips.card((96, 64), seconds=0.2), "C", VideoEncoder=encoder, VideoPreset=speed,
                     AudioList=[], AudioTrackSelectionBehavior="none")
    assert report["policy"] == os.sched_getscheduler(0)
    if "masks" not in report and len(os.sched_getaffinity(0)) == 1:
        pytest.skip("on one core the codecs start no threads")
    assert all(mask >> signal.SIGINT - 1 & 1 for mask in report["masks"])
