"""Jobs that stop partway and are run again, and the folder that makes that possible."""

import contextlib
import fcntl
import json
import os
import shutil
import signal
import subprocess
import time

import pytest

from support import programs, subtitles
from support.options import NO_CROP
from support.segments import STATS, h264, moving

FOLDER = ".out.mp4.downshift"
ONE_CORE = ("taskset", "-c", min(os.sched_getaffinity(0)))
SETTINGS = (*NO_CROP, "--encoder-preset", "veryfast", "--parallel", 1)
TWO_PASSES = ("-b", 30, "--two-pass")


class Job:
    """source.mp4 to out.mp4."""

    def __init__(self, clips, home, source):
        self.clips = clips
        self.home, self.folder, self.output = home, home / FOLDER, home / "out.mp4"
        self.source = home / "source.mp4"
        shutil.copy(source, self.source)

    def command(self, *args, prefix=()):
        return [*prefix, programs.DOWNSHIFT, "-i", self.source, "-o", "out.mp4", *SETTINGS, STATS, *args]

    def run(self, *args, prefix=(), **options):
        return programs.run(*self.command(*args, prefix=prefix), cwd=self.home, **options)

    def uninterrupted(self, *args, prefix=()):
        if not args and not prefix:
            return self.clips.transcoded(self.source, *SETTINGS).read_bytes()
        self.run(*args, "-o", "reference.mp4", prefix=prefix)
        return (self.home / "reference.mp4").read_bytes()

    def fill_disk(self, *args, prefix=(), room=100000):
        """There is room for each segment, but not for the output."""
        result = self.run(*args, prefix=(*prefix, "prlimit", f"--fsize={room}"), status=4)
        assert not self.output.exists()
        return result

    def finish(self, expected, *args):
        """Gives the number of segments that were resumed."""
        self.result = self.run(*args)
        assert self.output.read_bytes() == expected
        assert not list(self.home.glob(".*"))
        return self.result.stats["Segments"]["Resumed"]

    def segments(self):
        return sorted(self.folder.glob("?????.segment"))

    @contextlib.contextmanager
    def started(self, *args, until=f"{FOLDER}/00001.segment", stdout=subprocess.DEVNULL):
        with subprocess.Popen(list(map(str, self.command(*args))), cwd=self.home, stdout=stdout,
                              stderr=subprocess.PIPE, text=True) as process:
            try:
                deadline = time.monotonic() + programs.TIMEOUT
                while not list(self.home.glob(until)):
                    assert process.poll() is None and time.monotonic() < deadline
                    time.sleep(0.002)
                yield process
            finally:
                process.kill()


def source_of(clips, seconds):
    return clips.make(*moving(seconds=seconds), *h264(), "-movflags", "faststart")


@pytest.fixture
def job(clips, tmp_path):
    return Job(clips, tmp_path, source_of(clips, 80))


@pytest.fixture
def long_job(clips, tmp_path):
    return Job(clips, tmp_path, source_of(clips, 240))


def flip_byte(path, position):
    before = path.stat()
    data = bytearray(path.read_bytes())
    data[position] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def frames_encoded(result):
    return sum(stage["Buffers"] for stage in result.stats["Stages"] if stage["Name"] == "video encoder")


@pytest.mark.parametrize("number", [signal.SIGKILL, pytest.param(signal.SIGINT, marks=pytest.mark.sanitize)])
def test_resume_after_a_signal(long_job, number):
    with long_job.started() as process:
        process.send_signal(number)
        log = process.communicate()[1]
    assert process.returncode == (1 if number == signal.SIGINT else -number)
    assert FOLDER in log
    assert log.count("will go on from them") == (number == signal.SIGINT)
    assert not long_job.output.exists()

    kept = len(long_job.segments())
    assert long_job.finish(long_job.uninterrupted(), "--parallel", 4) == kept
    assert frames_encoded(long_job.result) <= 1200 - 50 * kept


def test_a_run_that_cannot_stop_in_time_has_said_where_it_is(long_job):
    """A pipe with room for one report holds up the second."""
    reading, writing = os.pipe()
    with open(reading), open(writing, "wb", buffering=0) as pipe:
        pipe.write(bytes(fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 4096) - 40))
        with long_job.started(stdout=pipe) as process:
            process.send_signal(signal.SIGINT)
            assert FOLDER in process.communicate()[1]
    assert process.returncode == 1
    assert long_job.segments()


@pytest.mark.sanitize
def test_resume_after_a_full_disk(job):
    result = job.fill_disk("--parallel", 2)
    assert "File too large" in result.stderr and f"kept in {FOLDER};" in result.stderr.replace("./", "")
    assert sorted(path.suffix for path in job.folder.iterdir() if path.suffix != ".segment") == ["", ".json"]
    kept = len(job.segments())
    assert job.finish(job.uninterrupted()) == kept > 0


def test_disk_too_full_for_one_segment_leaves_nothing(job):
    job.fill_disk(room=2000)
    assert not list(job.home.glob(".*"))


def test_statistics_cut_off_by_a_full_disk_are_not_kept(clips, tmp_path):
    """At this rate they are larger than the segment, and x264 does not see their last block fail."""
    job = Job(clips, tmp_path, clips.make("-f", "lavfi", "-i", "color=gray:64x48:rate=1:duration=15", *h264()))
    assert "cannot write all of" in job.fill_disk(*TWO_PASSES, room=2000).stderr
    job.finish(job.uninterrupted(*TWO_PASSES), *TWO_PASSES)


def test_resume_with_more_cores(job):
    job.fill_disk(prefix=ONE_CORE)
    job.segments()[0].unlink()
    assert job.finish(job.uninterrupted(prefix=ONE_CORE)) > 0


def test_moved_source_resumes(job):
    job.fill_disk()
    job.source = shutil.copyfile(job.source, job.home / "moved.mp4")
    assert job.finish(job.uninterrupted()) > 0


def test_one_changed_byte_of_the_source_is_noticed(job):
    before = job.uninterrupted()
    job.fill_disk()
    flip_byte(job.source, job.source.stat().st_size // 16)
    after = job.uninterrupted()
    assert after != before
    assert job.finish(after) == 0


def test_source_replaced_during_the_job_fails_it_and_spoils_no_segment(long_job, clips):
    expected, original = long_job.uninterrupted(), long_job.source.with_name("original.mp4")
    other = clips.make(*moving(seconds=240, filters="negate"), *h264(), "-movflags", "faststart")
    with long_job.started() as process:
        process.send_signal(signal.SIGSTOP)
        long_job.source.rename(original)
        shutil.copy(other, long_job.source)
        process.send_signal(signal.SIGCONT)
        assert "source.mp4 was changed while it was being read" in process.stderr.read()
        assert process.wait() == 4 and not long_job.output.exists()
    original.rename(long_job.source)
    assert long_job.finish(expected) >= 2


def test_other_files_in_the_folder_are_left_alone(job):
    job.folder.mkdir()
    job.source = job.source.rename(job.folder / "source.mp4")
    job.run()
    assert list(job.folder.iterdir()) == [job.source]


def test_changed_subtitles_are_noticed(job):
    cues, options = job.home / "cues.srt", ("--srt-file", "cues.srt", "--srt-burn")
    cues.write_text(subtitles.srt([(1000, 9000, "Bat")]))
    job.fill_disk(*options)
    flip_byte(cues, cues.read_bytes().index(b"B"))
    assert job.finish(job.uninterrupted(*options), *options) == 0


def test_a_changed_lut_is_noticed(job):
    table, options = job.home / "look.cube", ("--lut", "look.cube")
    table.write_text("LUT_1D_SIZE 2\n0 0 0\n1 1 0.9\n")
    job.fill_disk(*options)
    table.write_text("LUT_1D_SIZE 2\n0 0 0\n1 1 0.5\n")
    assert job.finish(job.uninterrupted(*options), *options) == 0


@pytest.mark.parametrize("options", [("-q", 23), ("--unsharp",), ("--start-at", "seconds:1"), ("--no-resume",)])
def test_other_settings_start_afresh(job, options):
    job.fill_disk()
    assert job.finish(job.uninterrupted(*options), *options) == 0
    assert ("Starting afresh" in job.result.stderr) == (options != ("--no-resume",))


@pytest.mark.sanitize
def test_bad_segments_are_redone(job):
    job.fill_disk()
    damaged, cut, missing, misplaced, *sound = job.segments()
    shutil.copy(missing, misplaced)
    flip_byte(damaged, 1000)
    os.truncate(cut, cut.stat().st_size - 1)
    missing.unlink()
    assert job.finish(job.uninterrupted()) == len(sound)


def test_bad_statistics_are_redone(job):
    job.fill_disk(*TWO_PASSES)
    flip_byte(job.folder / "00000.statistics", 900)
    os.truncate(job.folder / "00001.statistics.mbtree", 10)
    (job.folder / "00002.statistics").unlink()
    for segment in job.segments():
        segment.unlink()
    job.finish(job.uninterrupted(*TWO_PASSES), *TWO_PASSES)
    assert frames_encoded(job.result) == 3 * 50 + 400


@pytest.mark.parametrize("change", [lambda text: text[:20], lambda text: text.replace('"Version": 1', '"Version": 2')],
                         ids=["cut", "newer"])
def test_record_that_cannot_be_read_starts_afresh(job, change):
    job.fill_disk()
    record = job.folder / "record.json"
    record.write_text(change(record.read_text()))
    assert job.finish(job.uninterrupted()) == 0
    assert "no record that can be read" in job.result.stderr


def test_record_of_version_1_is_read(job):
    job.fill_disk(prefix=ONE_CORE)
    record = job.folder / "record.json"
    record.write_text('{ "Version": 1, "Key": "%s", "EncoderThreads": 1 }\n' % json.loads(record.read_text())["Key"])
    assert job.finish(job.uninterrupted(prefix=ONE_CORE)) > 0


def test_second_run_on_one_output_is_refused(long_job):
    with long_job.started() as first:
        first.send_signal(signal.SIGSTOP)
        for options in (), ("--no-resume",):
            assert "another run is writing" in long_job.run(*options, status=3).stderr
        long_job.run("--no-segments", "--stop-at", "seconds:1")
        first.send_signal(signal.SIGCONT)
        assert first.wait() == 0
    assert long_job.output.read_bytes() == long_job.uninterrupted()
    assert not list(long_job.home.glob(".*"))


def test_success_in_one_piece_clears_an_earlier_run(job):
    job.fill_disk()
    job.run("--no-segments")
    assert not list(job.home.glob(".*"))


def test_work_folder_serves_outputs_of_one_name(job):
    (job.home / "other").mkdir()
    job.fill_disk("--work-dir", "work")
    job.fill_disk("--work-dir", "work", "-o", "other/out.mp4", "-q", 20)
    assert not job.folder.exists()
    assert job.finish(job.uninterrupted(), "--work-dir", "work") > 0
    assert job.run("--work-dir", "work", "-o", "other/out.mp4", "-q", 20).stats["Segments"]["Resumed"] > 0
    assert not list((job.home / "work").iterdir())


@pytest.mark.parametrize("work_dir", ["no/such/folder", "source.mp4", "/proc"])
def test_unusable_work_folder_is_refused(job, work_dir):
    assert f"cannot keep segments in {work_dir}/" in job.run("--work-dir", work_dir, status=3).stderr
    assert list(job.home.iterdir()) == [job.source]


def test_output_to_a_device_clears_up_after_killed_runs_but_not_live_ones(long_job):
    options, work = ("-o", "/dev/null", "-f", "av_mkv", "--work-dir", "work"), long_job.home / "work"
    short = (*options, "--stop-at", "seconds:25")
    with long_job.started(*options, until="work/.*/00000.segment") as process:
        process.send_signal(signal.SIGSTOP)
        assert long_job.run(*short).stats["Segments"]["Count"] == 3
        assert list(work.glob(".*/00000.segment"))
    long_job.run(*short)
    assert not list(work.iterdir())
