"""--queue-import-file and --dry-run."""

import copy
import json
import signal
import subprocess

import pytest

from support import media, programs

FAST = ["--encoder-preset", "ultrafast"]


@pytest.fixture
def job(downshift, clips):
    """job(output, source=None) gives an entry of a queue."""
    (entry,) = json.loads(downshift("-i", clips.pattern(), "-o", "out.mp4", *FAST, "--dry-run").stdout)

    def make(output, source=None):
        made = copy.deepcopy(entry)
        made["Job"]["Destination"]["File"] = output
        made["Job"]["Source"]["Path"] = str(source or clips.pattern())
        return made

    return make


def test_a_dry_run_writes_nothing_and_its_job_gives_the_same_pictures(downshift, transcode, clips, tmp_path):
    flags = ["--crop", "2:4:6:8", "--rotate=angle=90", "--unsharp", "--stop-at", "frames:5", "-q", 0, *FAST]
    printed = downshift("-i", clips.pattern(), "-o", "queued.mkv", *flags, "--dry-run", "--json").stdout
    assert not list(tmp_path.iterdir())
    (tmp_path / "queue.json").write_text(printed)
    assert downshift("--queue-import-file", "queue.json", "--dry-run").stdout == printed

    downshift("--queue-import-file", "queue.json")
    direct = transcode(clips.pattern(), *flags, container="mkv")
    assert media.frame_hashes(tmp_path / "queued.mkv") == media.frame_hashes(direct)


@pytest.mark.parametrize("filters, size, sar", [
    (None, (96, 64), "4:3"),
    ([{"ID": 12, "Settings": {"angle": 90}}, {"ID": 18, "Settings": {"width": 80}}], (80, 96), "3:4"),
])
def test_a_job_of_only_the_required_keys_keeps_the_sources_picture(downshift, clips, tmp_path, filters, size, sar):
    source = clips.make("-f", "lavfi", "-i", "testsrc2=s=96x64:d=0.2,setsar=4/3")
    job = {"SequenceID": 0, "Source": {"Path": str(source), "Title": 1}, "Video": {"Encoder": "x264"},
           "Destination": {"File": "out.mp4", "Mux": "mp4", "ChapterMarkers": False},
           "Filters": filters and {"FilterList": filters}}
    (tmp_path / "short.json").write_text(json.dumps({"Job": job}))
    (tmp_path / "queue.json").write_text(downshift("--queue-import-file", "short.json", "--dry-run").stdout)
    downshift("--queue-import-file", "queue.json")
    assert media.size(tmp_path / "out.mp4") == size
    assert media.video_stream(tmp_path / "out.mp4")["sample_aspect_ratio"] == sar


@pytest.mark.sanitize
def test_failed_jobs_do_not_stop_the_queue(downshift, job, tmp_path):
    bad_value = job("3.mp4")
    bad_value["Job"]["Video"]["Quality"] = "best"
    queue = [job("missing/1.mp4"), job("2.mp4", "missing.mp4"), bad_value, "nonsense", job("5.mp4")]
    (tmp_path / "queue.json").write_text(json.dumps(queue))
    result = downshift("--queue-import-file", "queue.json", "--json", status=3)

    assert len(media.frame_times(tmp_path / "5.mp4")) == 12
    *lines, last = result.stderr.split("Summary:\n")[1].splitlines()
    expected = ["1. failed: missing/1.mp4", "missing.mp4", "3. failed: 3.mp4: Video.Quality", "4. failed",
                "5. done: 5.mp4"]
    assert [words in line for words, line in zip(expected, lines, strict=True)] == [True] * 5
    assert last == "error: 4 of 5 jobs failed"
    reports = [json.loads(body) for body in result.stdout.split("Progress: ")[1:]]
    assert [report["WorkDone"] for report in reports if "WorkDone" in report] == [
        {"Error": error, "SequenceID": number} for number, error in enumerate([3, 2, 2, 2, 0], 1)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_queue_saved_on_windows(downshift, job, tmp_path, encoding):
    text = json.dumps([job("th\u00e9.mp4")], indent=2, ensure_ascii=False)
    (tmp_path / "queue.json").write_text(text, encoding=encoding, newline="\r\n")
    assert json.loads(downshift("--queue-import-file", "queue.json", "--dry-run").stdout) == json.loads(text)


@pytest.mark.parametrize("text, named", [(None, "queue.json"), ("[\n{,", "queue.json:2:2"), ("[]", "has no jobs")])
def test_a_file_that_cannot_be_run(downshift, tmp_path, text, named):
    if text:
        (tmp_path / "queue.json").write_text(text)
    result = downshift("--queue-import-file", "queue.json", status=2)
    assert named in result.stderr
    assert not result.stdout


def test_a_signal_stops_the_whole_queue(job, clips, tmp_path):
    long_source = clips.make("-stream_loop", 2000, "-i", clips.pattern(), "-c", "copy")
    (tmp_path / "queue.json").write_text(json.dumps([job("1.mp4", long_source), job("2.mp4")]))
    with subprocess.Popen([programs.DOWNSHIFT, "--queue-import-file", "queue.json"], cwd=tmp_path,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command:
        assert command.stdout.read(1) == b"\r"
        command.send_signal(signal.SIGINT)
        _, log = command.communicate(timeout=programs.TIMEOUT)
    assert command.returncode == 1
    assert b"Signal 2 received, terminating" in log
    assert b"Job 2 of 2" not in log
    assert not list(tmp_path.glob("?.mp4"))


@pytest.mark.parametrize("name, results", [
    ("queue-1.1-gtk.json", [(640, 480, 1, [3, 4, 7, 14])]),
    ("queue-1.8-gtk.json", [(1920, 1080, 0, [3, 4, 7, 14]), (1920, 1080, 1, [7, 9, 14, 16])]),
])
def test_real_queues(downshift, clips, tmp_path, name, results):
    path = programs.ROOT.parent / "shared" / "handbrake" / "presets" / name
    if not path.exists():
        pytest.skip(f"../shared/handbrake/presets/{name} is not there")
    (tmp_path / "input.mp4").symlink_to(clips.make("-i", clips.card(), "-t", 0.1))
    queue = json.loads(downshift("--queue-import-file", path, "--dry-run").stdout)
    downshift("--queue-import-file", path)
    for entry, expected in zip(queue, results, strict=True):
        output = tmp_path / entry["Job"]["Destination"]["File"]
        video = media.video_stream(output)
        filters = sorted(item["ID"] for item in entry["Job"]["Filters"]["FilterList"])
        assert (video["width"], video["height"], len(media.streams(output, "audio")), filters) == expected
