"""A kill or a failing disk, at each point of a job: nothing is lost, and running it again puts all right."""

import errno
import os
import random
import re

import pytest

from support.injection import EARLIER, EXHAUSTIVE, Trial, some
from support.options import NO_CROP
from support.segments import STATS, h264, moving

TWO_PASSES = ("-b", 30, "--two-pass")
JOBS = {
    "segments": (),
    "two passes": TWO_PASSES,
    "one piece": ("--no-segments",),
    "faststart": ("-O",),
    "x265": ("-e", "x265", *TWO_PASSES, "--encoder-preset", "superfast", "--stop-at", "seconds:8"),
    "vp9": ("-e", "VP9", *TWO_PASSES, "--stop-at", "seconds:4"),
}
CALLS = ("open", "write", "fsync", "close", "link", "rename", "unlink", "mkdir")
FOLDER = ".out.mp4.downshift"

# What the encoders say of their statistics, for which they give no cause.
ENCODERS_COMPLAINT = "stats|statistics|^error: x265"


@pytest.fixture
def trial_of(clips, tmp_path):
    def make(job, *args, system=("cores:1",)):
        if job == "preset":
            return Trial(tmp_path, {}, "mine.json", "--preset-export", "Mine", "--preset-export-file", "mine.json")
        source = clips.make(*moving(seconds=25), *h264())
        trial = Trial(tmp_path, {"in.mp4": source}, "out.mp4", "-i", "in.mp4", "-o", "out.mp4", *NO_CROP, STATS,
                      "--encoder-preset", "veryfast", "--parallel", 1, *JOBS[job], *args, system=system)
        assert trial.sound.stats["Segments"]["Count"] == (1 if job == "one piece" or "--stop-at" in trial.args else 3)
        return trial

    return make


def points(trial, call):
    """The number of each such call; but of the writes to one file, only the first two, the middle and the last two."""
    by_file = {}
    for number, (inode, path, *_) in enumerate(trial.sound.reports(call), 1):
        by_file.setdefault((inode, path) if call == "write" else number, []).append(number)
    return sorted({number for each in by_file.values() for number in (*each[:2], each[len(each) // 2], *each[-2:])})


def suffer(trial, order, cause=None):
    trial.reset()
    outcome = trial.run(order)
    trial.check(outcome, cause)
    trial.rerun(after=outcome)
    return outcome


@pytest.mark.parametrize("system", [(), ("named",)], ids=["nameless", "named"])
@pytest.mark.parametrize("job", ["segments", "two passes", "one piece", "faststart"])
def test_kills_at_random_moments(trial_of, job, system):
    """The count of allocations is a clock that the machine's load does not change."""
    trial, moments, kills = trial_of(job, "--parallel", 2, system=system), random.Random(f"{job}{system}"), 0
    length = int(trial.sound.reports("allocations")[0][0])
    while kills < (40 if EXHAUSTIVE else 13):
        trial.reset()
        for _ in range(moments.randint(2, 5)):
            outcome = trial.run(f"alloc:{moments.randint(1, length)}:kill")
            trial.check(outcome, "never")
            kills += outcome.killed
        trial.rerun(after=outcome)


@pytest.mark.parametrize("job", ["two passes", "faststart", "preset"])
def test_a_kill_before_each_call(trial_of, job):
    trial = trial_of(job)
    for order in some([f"{call}:{number}:kill" for call in CALLS for number in points(trial, call)], 3):
        assert suffer(trial, order).killed


def test_a_kill_between_naming_and_renaming_the_output(trial_of):
    trial = trial_of("one piece")
    trial.reset()
    assert trial.run("rename:1:kill").killed and trial.litter()
    trial.rerun()


@pytest.mark.parametrize("job", ["two passes", "faststart", "preset", "x265", "vp9"])
def test_each_call_fails(trial_of, job):
    trial = trial_of(job)
    faults = [(call, f"{number}{lasting}", code) for call in CALLS for number in points(trial, call)
              for lasting, code in [("", errno.EIO), *[("+", errno.ENOSPC)] * (call == "write")]]
    for call, number, code in some(faults, 1 if job in ("x265", "vp9") else 6):
        cause = f"{os.strerror(code)}|{ENCODERS_COMPLAINT}"
        assert suffer(trial, f"{call}:{number}:{code}", cause).struck


@pytest.mark.parametrize("job", ["two passes", "x265"])
def test_statistics_that_the_encoder_fails_to_finish_are_not_kept(trial_of, job):
    trial = trial_of(job, "--stop-at", "seconds:8")
    faults = [(call, number) for call in ("write", "rename")
              for number, path in enumerate(trial.calls(call), 1) if ".statistics" in path]
    assert len(faults) >= 4
    for call, number in faults:
        assert suffer(trial, f"{call}:{number}:{errno.ENOSPC}", ENCODERS_COMPLAINT).returncode == 4


@pytest.mark.parametrize("job", ["faststart", "preset"])
def test_short_and_interrupted_calls_are_no_failure(trial_of, job):
    trial = trial_of(job)
    faults = [f"{call}:{number}:{errno.EINTR}"
              for call in ("write", "fsync", "close") for number in points(trial, call)]
    for order in ["write:1+:short", f"write:1:{errno.EINTR}", f"fsync:1:{errno.EINTR}", *some(faults, 2)]:
        trial.reset()
        assert trial.rerun(order).struck


def test_a_failure_that_shows_only_on_closing_keeps_the_earlier_file(trial_of):
    trial = trial_of("preset")
    written = trial.sound.reports("write")[0][0]
    number = [inode for inode, *_ in trial.sound.reports("close")].index(written) + 1
    assert suffer(trial, f"close:{number}:{errno.EDQUOT}", os.strerror(errno.EDQUOT)).returncode != 0


def test_data_is_flushed_before_its_name_and_the_name_before_anything_else(trial_of):
    trial = trial_of("faststart")
    events = re.findall(r"^@(write|fsync|rename|mkdir|unlink) (\d+) (\S+)", trial.sound.stderr, re.M)
    named = [(at, call, inode, path) for at, (call, inode, path) in enumerate(events) if call in ("rename", "mkdir")]
    assert [os.path.basename(path) for *_, path in named] == \
        [FOLDER, "record.json", "00000.segment", "00001.segment", "00002.segment", "out.mp4"]
    for at, call, inode, path in named:
        if call == "rename":
            assert [event[0] for event in events[:at] if event[1] == inode][-1] == "fsync"
        following = next(event for event in events[at + 1:] if event[0] != "write")
        assert (following[0], following[2]) == ("fsync", os.path.dirname(path) or ".")


def test_a_folder_that_cannot_be_flushed_draws_a_warning(trial_of):
    trial = trial_of("one piece")
    assert "Input/output error" in trial.rerun(f"fsync:2:{errno.EIO}").log


def test_a_record_that_cannot_be_read_for_now_costs_no_segments(trial_of):
    trial = trial_of("segments")
    trial.reset()
    assert trial.run(f"rename:{len(trial.calls('rename'))}:kill").killed
    opened = [os.path.basename(path) for _, path in trial.run("trace:files", "fsync:1:kill").reports("open")]
    outcome = trial.run(f"open:{opened.index('record.json') + 1}:{errno.EMFILE}")
    assert "record.json: Too many open files" in outcome.complaint and trial.output.read_bytes() == EARLIER
    assert trial.rerun().stats["Segments"]["Resumed"] == 3


def test_a_run_to_a_device_that_is_killed_before_its_record_is_cleared_up(trial_of):
    trial, to_device = trial_of("segments"), ("-o", "/dev/null", "-f", "av_mkv", "--work-dir", ".")
    assert trial.run("rename:1:kill", args=to_device).killed and trial.litter()
    assert trial.run(args=to_device).returncode == 0 and not trial.litter()


PLANTS = {
    "symbolic link": lambda path, outside: path.symlink_to(outside / "precious"),
    "dangling link": lambda path, outside: path.symlink_to(outside / "absent"),
    "hard link": lambda path, outside: os.link(outside / "precious", path),
    "fifo": lambda path, outside: os.mkfifo(path),
    "link to a fifo": lambda path, outside: path.symlink_to(outside / "fifo"),
}
NAMES = ["record.json", ".downshift-0-0.part", "00000.segment", "00000.first.segment",
         *(f"00000.statistics{kind}{temporary}" for kind in ("", ".mbtree", ".cutree") for temporary in ("", ".temp"))]


@pytest.fixture
def outside(tmp_path_factory):
    """A folder that must stay as it is. Whoever opens the FIFO in it hangs."""
    folder = tmp_path_factory.mktemp("outside")
    for name in ("precious", "00000.segment", "record.json"):
        (folder / name).write_text("precious")
    os.mkfifo(folder / "fifo")
    before = sorted(folder.iterdir())
    yield folder
    assert sorted(folder.iterdir()) == before
    assert all(path.read_text() == "precious" for path in before if path.is_file())


@pytest.mark.parametrize("plant", PLANTS)
def test_nothing_in_the_folder_leads_outside_it(trial_of, outside, plant):
    trial = trial_of("two passes", "--stop-at", "seconds:8")
    for names in (NAMES, NAMES[4:]):
        trial.reset()
        assert trial.run(f"rename:{len(trial.calls('rename'))}:kill").killed
        for name in names:
            (trial.home / FOLDER / name).unlink(missing_ok=True)
            PLANTS[plant](trial.home / FOLDER / name, outside)
        trial.rerun()


@pytest.mark.parametrize("name", ["record.json", "00000.segment", "00000.statistics.temp"])
def test_a_link_that_cannot_be_removed_is_not_followed(trial_of, outside, name):
    trial = trial_of("two passes", "--stop-at", "seconds:8")
    trial.reset()
    (trial.home / FOLDER).mkdir()
    (trial.home / FOLDER / name).symlink_to(outside / "precious")
    outcome = trial.run(f"unlink:1+:{errno.EACCES}")
    assert outcome.returncode == 3 and name in outcome.log


@pytest.mark.parametrize("name, target", [(FOLDER, "."), (f"{FOLDER}/lock", "absent")])
def test_a_folder_or_lock_that_is_a_link_is_refused(trial_of, outside, name, target):
    trial = trial_of("segments")
    (trial.home / name).parent.mkdir(exist_ok=True)
    (trial.home / name).symlink_to(outside / target)
    outcome = trial.run()
    assert outcome.returncode == 3 and "is a symbolic link" in outcome.log
    assert trial.run(args=["--no-segments"]).returncode == 0
