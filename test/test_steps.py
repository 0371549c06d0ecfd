"""A job as a plan, its tasks and their join."""

import json
import os
import re
import shutil
import subprocess

import numpy as np
import pytest

from support import programs, sounds
from support.options import NO_CROP
from support.segments import SECONDS, STATS, h264, moving, packets

SETTINGS = (*NO_CROP, "--encoder-preset", "veryfast")
TWO_PASSES = ("-b", 30, "--two-pass")
ONE_CORE = ("taskset", "-c", min(os.sched_getaffinity(0)))


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    home = tmp_path_factory.mktemp("steps")
    programs.run("ffmpeg", *moving(), "-f", "lavfi", "-i", f"sine=r=8000:d={SECONDS}", *h264(), home / "in.mp4")
    programs.run("ffmpeg", "-i", home / "in.mp4", "-c", "copy", home / "in.ts")
    (home / "in.srt").write_text("1\n00:00:01,000 --> 00:00:30,000\nHello\n")
    return home


class Job:
    """It is planned with relative names, and its steps run in another folder."""

    def __init__(self, home):
        self.home, self.plan, self.output = home, home / "plan.json", home / "out.mp4"
        self.folder = home / ".out.mp4.downshift"

    def run(self, *args, **options):
        return programs.run(programs.DOWNSHIFT, "-i", "in.mp4", "-o", "out.mp4", *SETTINGS, *args, cwd=self.home,
                            **options)

    def local(self, *args):
        self.run(*args)
        content = self.output.read_bytes()
        self.output.unlink()
        return content

    def write(self, *args):
        return self.run(*args, "--write-plan", "plan.json").stdout.split()

    def step(self, *args, prefix=(), status=0):
        return programs.run(*prefix, programs.DOWNSHIFT, "--plan", self.plan, *args, cwd="/", status=status)

    def finish(self, expected, prefix=()):
        while ready := self.step().stdout.split():
            for task in reversed(ready):
                self.step("--task", task, prefix=prefix)
        assert f"Wrote {self.output}" in self.step("--join").stderr
        assert self.output.read_bytes() == expected
        assert not list(self.home.glob(".*"))


@pytest.fixture
def job(sources, tmp_path):
    return Job(shutil.copytree(sources, tmp_path / "a $job"))


@pytest.mark.parametrize("args, tasks", [
    (("-i", "in.ts", "-E", "copy"), 2),
    (("-E", "flac16", *TWO_PASSES), 3),
    (("--no-segments",), 1),
    (("-e", "copy"), 1),
])
def test_the_file_is_that_of_a_local_run(job, args, tasks):
    expected = job.local(*args)
    assert len(job.write(*args, "--plan-tasks", 2)) == tasks
    job.finish(expected, prefix=ONE_CORE)
    assert "is gone" in job.step("--task", 1, status=3).stderr


def test_aac_in_pieces_has_no_seam_and_is_the_same_on_one_core(job):
    # Bursts make the encoder switch windows, and the joins are at 44 and 87 s.
    sound = "aevalsrc='0.2*sin(2*PI*440*t)+0.3*sin(2*PI*3000*t)*lt(mod(t,0.0971),0.004)':s=48000:d=90"
    programs.run("ffmpeg", *moving(rate=1, seconds=90), "-f", "lavfi", "-i", sound, *h264(), "-c:a", "pcm_s16le",
                 job.home / "in.mov")
    original = sounds.samples(job.home / "in.mov")[:4200 * 1024]

    def encode(*args):
        job.run("-i", "in.mov", "-B", 96, *args)
        error = sounds.samples(job.output)[:len(original)] - original
        return packets(job.output, "a"), (error.reshape(-1, 1024) ** 2).sum(axis=1)

    (whole, whole_noise), (pieces, noise) = encode(), encode("--short-segments")
    assert [(each.pts, each.duration) for each in pieces] == [(each.pts, each.duration) for each in whole]
    assert pieces[:2048] == whole[:2048] and pieces[2048:] != whole[2048:]
    for join in 2048, 4096:
        assert noise[join - 2:join + 2].max() <= whole_noise[join - 50:join + 50].max()
        assert np.median(noise[join:join + 100]) < 1.5 * np.median(whole_noise[join:join + 100])

    expected = job.output.read_bytes()
    job.output.unlink()
    job.write("-i", "in.mov", "-B", 96, "--short-segments", "--plan-tasks", 1)
    job.finish(expected, prefix=ONE_CORE)


def test_the_tasks_stats_count_their_frames(job):
    tasks = job.write("-a", "none", "--plan-tasks", 2)
    frames = [int(re.search(r"(\d+) frames in", job.step("--task", task, "--stats").stderr)[1]) for task in tasks]
    job.step("--join")
    assert min(frames) > 0 and sum(frames) == len(packets(job.output))


def test_join_names_what_is_missing_or_damaged(job):
    expected = job.local()
    tasks = job.write()
    job.step("--task", 2)
    assert f"run tasks 1, 3-{tasks[-1]} first" in job.step("--join", status=3).stderr
    for task in tasks:
        job.step("--task", task)
    os.truncate(job.folder / "00000.sound.segment", 5000)
    (job.folder / "00002.segment").unlink()
    assert "run tasks 1, 4 first" in job.step("--join", status=4).stderr
    assert job.step().stdout.split() == ["1", "4"] and not job.output.exists()
    job.finish(expected)


def test_tasks_may_run_twice_at_once(job):
    args = (*TWO_PASSES, "-a", "none")
    expected = job.local(*args)
    assert job.write(*args, "--plan-tasks", 1) == ["1"]
    assert "run task 1 first" in job.step("--task", 2, status=3).stderr
    twins = [subprocess.Popen([programs.DOWNSHIFT, "--plan", job.plan, "--task", "1"]) for _ in range(2)]
    assert [twin.wait(programs.TIMEOUT) for twin in twins] == [0, 0]
    assert json.loads(job.step("--json").stdout) == {"Progress": 0.5, "Tasks": [
        {"Task": 1, "Round": 1, "State": "done"}, {"Task": 2, "Round": 2, "State": "ready"}]}
    os.truncate(job.folder / "00001.statistics.mbtree", 10)
    job.finish(expected)


def test_a_new_plan_and_a_local_run_take_over(job):
    args = ("-a", "none", "--srt-file", "in.srt")
    expected = job.local(*args)
    tasks = job.write(*args)
    job.step("--task", 2)
    (job.folder / "00002.receipt").unlink()
    assert job.write(*args) == [task for task in tasks if task != "2"]
    assert job.run(*args, STATS).stats["Segments"]["Resumed"] == 1
    assert job.output.read_bytes() == expected and not job.folder.exists()


@pytest.mark.parametrize("args, releases", [
    ((), r"x264 \d+( r\d+\S* \w+)?"),
    (("-e", "x265", "-E", "mp3"), r"x265 \d\S+, LAME \d\S+"),
    (("-e", "svt_av1", "--encoder-preset", 10, "--pad", "width=64:height=64", "-E", "opus"),
     r"SVT-AV1 v?\d\S+, Opus libopus \d\S+"),
    (("-e", "VP9", "-E", "vorbis", "-f", "av_mkv"), r"libvpx v?\d\S+, Vorbis .* \d\S+"),
])
def test_another_release_of_an_encoder_is_refused(job, args, releases):
    job.write(*args)
    plan = json.loads(job.plan.read_text())
    assert re.fullmatch(releases, plan["Encoders"])
    job.plan.write_text(json.dumps({**plan, "Encoders": plan["Encoders"] + "1"}))
    assert f"another version of an encoder: {plan['Encoders']}," in job.step("--task", 2, status=2).stderr


@pytest.mark.sanitize
def test_a_worker_without_the_font_is_refused(job):
    (job.home / "fonts.conf").write_text("<fontconfig/>")
    no_fonts = ("env", f"FONTCONFIG_FILE={job.home / 'fonts.conf'}")
    job.write("--srt-file", "in.srt", "--srt-burn")
    job.step("--task", 1, prefix=no_fonts)
    assert "fonts" in job.step("--task", 2, prefix=no_fonts, status=2).stderr
    job.step("--task", 2)


def test_other_files_and_versions_are_refused(job):
    job.write("--srt-file", "in.srt")
    for name, old, new, reason in [("in.mp4", b"x264", b"y264", "not the source that was planned"),
                                   ("in.srt", b"Hello", b"Hallo", "subtitle file"),
                                   ("plan.json", b'"Downshift 0', b'"Downshift 9', "another version")]:
        content = (job.home / name).read_bytes()
        (job.home / name).write_bytes(content.replace(old, new))
        assert reason in job.step("--task", 2, status=2).stderr
        (job.home / name).write_bytes(content)
    assert "no task 99" in job.step("--task", 99, status=2).stderr
    assert "own files" in job.run("--write-plan", "in.mp4", status=2).stderr
    assert "for one file" in job.run("--write-plan", "p", "-i", ".", "-o", "new/", status=2).stderr
    assert "target size" in job.run("--write-plan", "p", "--target-size", "1MB", status=2).stderr
