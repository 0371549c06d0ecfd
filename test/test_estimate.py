"""--estimate: its range has the size of the real file, and it leaves nothing behind. `scripts/bench estimate` measures
its times."""

import json
import os
import re
import signal
import subprocess

import pytest

from support import library, programs, subtitles
from support.options import NO_CROP
from support.segments import h264

FAST = (*NO_CROP, "--encoder-preset", "veryfast")
SECONDS = 60


def pictures(seconds):
    """The last third is far busier than the rest, so that no one place speaks for all."""
    return "-f", "lavfi", "-i", (f"testsrc2=64x48:rate=25:duration={seconds},noise=alls=8:allf=t,"
                                 f"noise=alls=30:allf=t:enable='gte(t,{seconds * 2 / 3})'")


def make(clips, seconds=SECONDS, container="mkv"):
    sound = ("-f", "lavfi", "-i", f"anoisesrc=r=32000:duration={seconds}:seed=1:amplitude=0.1")
    return clips.make(*pictures(seconds), *sound, *h264("crf=16:keyint=50"), "-c:a", "ac3", "-b:a", "32k",
                      container=container)


@pytest.fixture
def film(clips):
    return make(clips)


def blocks(result, label):
    return [json.loads(body) for body in re.findall(rf"^{label}: ({{$.*?^}})", result.stdout, re.MULTILINE | re.DOTALL)]


@pytest.fixture
def estimate(downshift, tmp_path):
    """Also checks that nothing is left, beside the output or among the temporary files."""
    def run(source, *flags):
        scratch = tmp_path / "scratch"
        scratch.mkdir(exist_ok=True)
        before = set(tmp_path.rglob("*"))
        # With an environment of its own the program starts slowly, so only the jobs that need such files get one.
        env = {"TMPDIR": scratch} if {"-2", "--target-size"} & set(flags) else None
        result = downshift("-i", source, "-o", "never.mkv", *flags, "--estimate", "--json", env=env)
        assert set(tmp_path.rglob("*")) == before
        [found] = blocks(result, "Estimate")
        assert all(0 < each["Low"] <= each["Likely"] <= each["High"] for each in (found["Bytes"], found["Seconds"]))
        return found

    return run


def assert_holds(found, path, widest):
    low, high = found["Bytes"]["Low"], found["Bytes"]["High"]
    assert low <= path.stat().st_size <= high <= widest * low


@pytest.mark.parametrize(("flags", "widest"), [
    pytest.param("-q 24 -E copy", 1.5, marks=pytest.mark.sanitize),
    ("-q 24 -a none --no-segments -x keyint=20", 1.5),
    ("-q 24 -a none --start-at seconds:22 -r 22 --cfr --unsharp", 1.6),
    ("-q 40 -E flac16", 1.15),
    ("-q 40 -E vorbis -B 64", 1.2),
    ("-b 60 -a none", 1.7),
    pytest.param("-b 60 -2 -E copy", 1.15, marks=pytest.mark.sanitize),
    ("--target-size 600kB -E copy", 1.08),
    ("-q 26 -a none -e x265 --encoder-preset ultrafast", 1.6),
])
def test_samples_tell_the_size(film, estimate, transcode, flags, widest):
    found = estimate(film, *FAST, *flags.split())
    assert found["Samples"] > 1 and not found["Incomplete"]
    assert_holds(found, transcode(film, *FAST, *flags.split(), container="mkv"), widest)


@pytest.mark.parametrize("flags", ["-b 5000 -2", "-b 5000"])
def test_a_rate_that_the_pictures_cannot_fill(film, estimate, transcode, flags):
    flags = (*FAST, "-a", "none", *flags.split())
    found, size = estimate(film, *flags), transcode(film, *flags, container="mkv").stat().st_size
    assert found["Bytes"]["Low"] <= size < 5000 * 125 * SECONDS / 4
    assert found["Bytes"]["Likely"] == pytest.approx(size, rel=0.3)


@pytest.mark.parametrize("container", ["mp4", "mkv", "ts", "flv"])
def test_a_copy_is_weighed_and_not_encoded(clips, estimate, transcode, container):
    source = make(clips, container=container) if container != "flv" else clips.make(*pictures(SECONDS), *h264(),
                                                                                    container=container)
    flags = ("-e", "copy", "-a", "none", "--start-at", "seconds:20")
    found = estimate(source, *flags)
    assert found["Samples"] == 0 and found["VideoSeconds"] == pytest.approx(SECONDS - 20, abs=1)
    assert_holds(found, transcode(source, *flags, container="mkv"), 1.2)


def test_a_transport_stream_is_sampled(clips, estimate, transcode):
    source, flags = make(clips, container="ts"), (*FAST, "-q", 24, "-a", "none")
    assert_holds(estimate(source, *flags), transcode(source, *flags, container="mkv"), 1.6)


def test_subtitles_and_fonts_are_counted(film, estimate, transcode, tmp_path):
    font = tmp_path / "font.ttf"
    font.write_bytes(bytes(300000))
    script = subtitles.ssa([(100 * n, 100 * n + 90, "word " * 100) for n in range(10 * SECONDS)])
    options = ("-c:s", "copy", "-attach", font, "-metadata:s:t", "mimetype=font/ttf")
    source = subtitles.mux(tmp_path / "in.mkv", film, script, options=options)
    flags = (*FAST, "-q", 40, "-a", "none", "-s", 1)
    assert_holds(estimate(source, *flags), transcode(source, *flags, container="mkv"), 1.2)


@pytest.mark.sanitize
@pytest.mark.parametrize("flags", ["--stop-at frames:1", "--stop-at seconds:2 --target-size 30kB -E copy"])
def test_a_short_job_is_rehearsed_whole(film, estimate, transcode, flags):
    found = estimate(film, *FAST, *flags.split())
    assert found["Samples"] == 1 and found["SampledSeconds"] == found["VideoSeconds"]
    assert_holds(found, transcode(film, *FAST, *flags.split(), container="mkv"), 1.02)


def test_a_truncated_source_is_estimated_as_far_as_it_goes(film, estimate, tmp_path):
    cut = tmp_path / "cut.mkv"
    cut.write_bytes(film.read_bytes()[:film.stat().st_size * 3 // 4])
    found = estimate(cut, *FAST, "-a", "none")
    assert found["Incomplete"] and SECONDS * 2 / 3 < found["VideoSeconds"] < SECONDS - 2


def test_the_text_is_two_ranges_and_the_output_is_left_alone(film, downshift, tmp_path):
    (tmp_path / "out.mp4").write_text("mine")
    for output in ((), ("-o", "out.mp4")):
        result = downshift("-i", film, *output, "-e", "copy", "-E", "copy", "--estimate")
        assert re.fullmatch(r"Estimated size: [\d.]+ to [\d.]+ [kM]B\nEstimated time: [\d.]+ to [\d.]+ s\n",
                            result.stdout)
        assert "Encode done" not in result.stderr
    assert os.listdir(tmp_path) == ["out.mp4"] and (tmp_path / "out.mp4").read_text() == "mine"


def test_a_queue_never_reports_an_estimate_as_done(film, downshift, tmp_path):
    flags = ("-i", film, *FAST, "--stop-at", "frames:2", "--dry-run")
    queue = json.loads(downshift(*flags, "--estimate").stdout) + json.loads(downshift(*flags, "-o", "b.mp4").stdout)
    (tmp_path / "queue.json").write_text(json.dumps(queue))

    def ends(result):
        return [each["State"] for each in blocks(result, "Progress") if each["State"].endswith("DONE")]

    result = downshift("--queue-import-file", "queue.json", "--json", "--estimate")
    assert ends(result) == ["ESTIMATEDONE"] * 2 and os.listdir(tmp_path) == ["queue.json"]
    assert [each["SequenceID"] for each in blocks(result, "Estimate")] == [1, 2]
    result = downshift("--queue-import-file", "queue.json", "--json")
    assert ends(result) == ["ESTIMATEDONE", "WORKDONE"] and sorted(os.listdir(tmp_path)) == ["b.mp4", "queue.json"]
    assert "1. estimated, not written" in result.stderr and "2. done: b.mp4" in result.stderr


def test_libhb_estimates_only_when_asked_to(film, tmp_path):
    with library.Source(film) as source:
        job = source.job(VideoEncoder="copy", AudioTrackSelectionBehavior="none")
        size = source.estimate(job).bytes
        assert size[0] <= source.encode(job, tmp_path / "out.mp4").stat().st_size <= size[2] < 1.2 * size[0]
        job["Downshift"]["Estimate"] = True
        with pytest.raises(library.Failure, match="this job is an estimate"):
            source.encode(job, tmp_path / "never.mp4")
        job["Downshift"]["Cluster"] = "parallel"
        with pytest.raises(library.Failure, match="cluster cannot be estimated"):
            source.estimate(job)
    assert os.listdir(tmp_path) == ["out.mp4"]


@pytest.mark.sanitize
@pytest.mark.parametrize("flags", ["-q 20", "-b 60 -2"])
def test_an_interrupt_ends_it(film, tmp_path, flags):
    command = [programs.DOWNSHIFT, "-i", film, *NO_CROP, "-w", "640", "-l", "480", "--encoder-preset", "slow",
               "-a", "none", *flags.split(), "--estimate", "-v2"]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}, text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert any("samples: " in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        stdout, _ = process.communicate(timeout=programs.TIMEOUT)
    assert (process.returncode, stdout, os.listdir(tmp_path)) == (1, "", [])


@pytest.mark.parametrize(("flags", "message"), [
    ("-i . -o out/", "not for a folder"),
    ("-i FILM -o out.mp4 --write-plan plan.json", "does not go with --write-plan"),
    ("-i FILM -o out.mp4 --cluster parallel", "does not go with --cluster"),
    ("-i FILM --scan", "does not go with --scan"),
    ("-i FILM --target-size 20kB", "30 kbit/s"),
])
def test_refusals(film, downshift, tmp_path, flags, message):
    result = downshift(*(film if word == "FILM" else word for word in flags.split()), "--estimate", status=2)
    assert message in result.stderr and not os.listdir(tmp_path)
