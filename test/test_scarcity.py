"""Too little memory, or too few threads or descriptors: the job narrows, or says what it lacks."""

import errno
import os
import re
import resource
import warnings

import pytest

from support import subtitles
from support.injection import EARLIER, Trial, some
from support.options import NO_CROP
from support.segments import STATS, h264, moving, pictures

MIB = 1 << 20
MANY_CORES = "cores:32"

# By resource: values at which the job may fail, values at which it must not, and what the error names.
LIMITS = {
    "address space": (resource.RLIMIT_AS, range(2 * MIB, 160 * MIB, 6 * MIB), [200 * MIB, 400 * MIB, 900 * MIB], "-v"),
    "data": (resource.RLIMIT_DATA, range(2 * MIB, 160 * MIB, 6 * MIB), [200 * MIB, 400 * MIB, 900 * MIB], "-d"),
    "threads": (resource.RLIMIT_NPROC, range(1, 20), [20, 30, 50, 80, 130], "-u"),
    "files": (resource.RLIMIT_NOFILE, range(3, 16), [16, 20, 30], "-n"),
    "file size": (resource.RLIMIT_FSIZE, [0, 30, 1000, 10000, 100000], [MIB], "-f"),
}


@pytest.fixture
def long_trial(clips, tmp_path):
    """Six segments and a sound track. It is lossless, so that its pictures do not depend on its threads."""
    source = clips.make(*moving(seconds=60, size="32x32"), "-f", "lavfi", "-i", "sine=duration=60:sample_rate=8000",
                        *h264(), "-c:a", "aac", "-b:a", "4k")
    return Trial(tmp_path, {"in.mp4": source}, "out.mp4", "-i", "in.mp4", "-o", "out.mp4", *NO_CROP, STATS, "-q", 0,
                 "--encoder-preset", "ultrafast", "-E", "copy", "--parallel", 6)


def run_within(trial, limit, value, *args):
    orders = [MANY_CORES, f"limit:{limit}:{value}"]
    trial.reset()
    if limit == resource.RLIMIT_NPROC:
        if os.getuid() != 0:
            pytest.skip("the limit is on all of a user's threads, and only root can become a user who has none")
        trial.home.chmod(0o777)
        trial.output.chmod(0o666)
        orders.append(f"user:{1_000_000 + os.getpid()}")
    return trial.run(*orders, args=args)


@pytest.mark.parametrize("name", LIMITS)
def test_a_low_limit_narrows_the_job(long_trial, name):
    limit, _, enough, _ = LIMITS[name]
    expected = pictures(long_trial.output)
    others = [(value, args) for value in enough for args in [(), ("--no-segments",)]][1:]
    for value, args in [(enough[0], ()), *some(others, 1)]:
        outcome = run_within(long_trial, limit, value, *args)
        assert outcome.returncode == 0 and not long_trial.litter(), outcome
        assert pictures(long_trial.output) == expected


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_that_is_too_low_is_named(long_trial, name):
    limit, too_few, _, flag = LIMITS[name]
    expected, failures = pictures(long_trial.output), 0
    for value in [too_few[1], *some(too_few, 2)]:
        outcome = run_within(long_trial, limit, value)
        if outcome.returncode == 0:
            assert pictures(long_trial.output) == expected
        else:
            assert outcome.returncode in (3, 4) and f"ulimit {flag}" in outcome.complaint, outcome
            assert long_trial.output.read_bytes() == EARLIER
            failures += 1
    assert failures


def test_a_job_resumes_with_fewer_threads_than_it_began_with(long_trial):
    expected = pictures(long_trial.output)
    assert long_trial.run(MANY_CORES, "rename:4:kill", args=["--parallel", 1]).killed
    outcome = long_trial.run(MANY_CORES, f"limit:{resource.RLIMIT_DATA}:{200 * MIB}")
    assert outcome.returncode == 0 and outcome.stats["Segments"]["Resumed"] == 2, outcome
    assert pictures(long_trial.output) == expected


@pytest.mark.parametrize("lasting", ["", "+"], ids=["once", "from then on"])
def test_each_thread_fails_to_start(long_trial, lasting):
    for number in some(range(1, 60), 4):
        long_trial.reset()
        outcome = long_trial.run(f"thread:{number}{lasting}:{errno.EAGAIN}")
        long_trial.check(outcome, "thread")
        assert outcome.returncode != 2


def is_ours(frame):
    return frame.startswith(("libhb", "downshift"))


def first_outside_libc(frames):
    return next(frame for frame in frames if not frame.startswith("libc.so"))


def requester(frames):
    """The library that wants the memory, rather than those that pass its wish on."""
    libraries = [re.match(r"\w+", frame)[0] for frame in frames]
    if "libjansson" in libraries[:2]:
        return "libjansson"
    return next((library for library in libraries if library not in ("libc", "libavutil")), "libc")


ALLOCATING_JOBS = {
    "mp4": ("out.mp4", "-E", "av_aac", "-s", 1, "--srt-file", "cues.srt", "-w", 48),
    "mkv in two passes": ("out.mkv", "-E", "copy", "-s", 1, "-b", 50, "--two-pass"),
}


@pytest.mark.parametrize("job", ALLOCATING_JOBS)
def test_an_allocation_fails_at_each_place(clips, tmp_path, job):
    """A place is a call stack. A library that crashes over an allocation of its own is counted, and harms nothing."""
    cues = clips.holding(subtitles.srt([(100, 500, "Hello <i>there</i>"), (600, 900, "Again")]).encode(), "srt")
    source = clips.make(*moving(seconds=1), "-f", "lavfi", "-i", "sine=duration=1:sample_rate=48000", "-i", cues,
                        *h264(), "-c:a", "ac3", "-metadata", "title=Film", "-metadata:s:a", "language=fra",
                        container="mkv")
    output, *args = ALLOCATING_JOBS[job]
    # On one core every run makes the same allocations, and FFmpeg has no threads of its own.
    trial = Trial(tmp_path, {"in.mkv": source, "cues.srt": cues}, output, "-i", "in.mkv", "-o", output, *args,
                  "--encoder-preset", "veryfast", system=["cores:1"])

    by_library = {}
    for site, *frames in trial.run("trace:sites").reports("site"):
        by_library.setdefault(requester(frames), []).append((frames, site))
    assert {"libhb", "libjansson", "libavformat", "libavcodec", "libx264"} <= set(by_library)

    struck, crashes = 0, []
    for frames, site in [case for cases in by_library.values() for case in some(sorted(cases), 6)]:
        trial.reset()
        outcome = trial.run(f"site:{site}:{errno.ENOMEM}")
        struck += outcome.struck
        if crash := outcome.reports("crash"):
            assert not is_ours(first_outside_libc(crash[0])) and not is_ours(first_outside_libc(frames)), outcome
            assert trial.output.read_bytes() == EARLIER
            crashes.append(first_outside_libc(crash[0]))
        else:
            trial.check(outcome, "memory|thread")
    assert struck > len(crashes) + 20
    if crashes:
        warnings.warn(f"{len(crashes)} of {struck} failures crashed another library: {crashes}")
