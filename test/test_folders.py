"""-i FOLDER -o FOLDER."""

import fcntl
import json
import os
import re
import shutil
import signal
import subprocess

import pytest

from support import media, programs

FAST = ["--encoder-preset", "ultrafast"]


@pytest.fixture
def put(clips, tmp_path):
    """put(name, content) makes a file of those bytes, or a clip of that many frames."""
    def make(name, content=3):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else clips.pattern((64, 48), content).read_bytes())
        return path

    return make


@pytest.fixture
def convert(downshift):
    """Gives the summary's counts: converted, already done, passed over, failed."""
    def run(*flags, output="out", status=0):
        log = downshift("-i", "in", "-o", output, *FAST, *flags, status=status).stderr
        return tuple(map(int, re.findall(r"\d+", re.search("Summary: .*", log)[0])))[:4]

    return run


def names(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("[!.]*") if path.is_file()}


def length(path):
    return len(media.frame_hashes(path))


@pytest.mark.sanitize
def test_a_tree_keeps_its_shape_and_a_bad_file_stops_nothing(put, convert, clips, tmp_path):
    for name in "a.mov", "x/y/-b %d\n.MOV", "x/bare", ".hidden/c.mp4", "photo.heic":
        put(f"in/{name}")
    for name in "a.txt", "README", "code.ts":
        put(f"in/{name}", b"some words\n" * 50)
    put("in/song.mp4", clips.make("-f", "lavfi", "-i", "sine=d=0.1").read_bytes())
    put("in/broken.mp4", b"no video")
    os.mkfifo(tmp_path / "in/pipe.mp4")
    (tmp_path / "in/x/loop").symlink_to("..")
    assert convert(status=2) == (3, 0, 7, 1)
    assert names(tmp_path / "out") == {"a.mp4", "x/y/-b %d\n.mp4", "x/bare.mp4"}
    (tmp_path / "in/broken.mp4").unlink()
    assert convert() == (0, 3, 7, 0)


def test_names_are_never_shared_and_never_change(put, convert, tmp_path):
    put("in/é.mov", 4)
    convert()
    put("in/É.mp4", 5)
    put("in/b.avi", 4)
    put("in/b.mp4", 5)
    long = "n" * 251
    put(f"in/{long}.ts")
    put(os.fsdecode(b"in/\xff.mov"))
    assert convert() == (5, 1, 0, 0)
    for name, frames in {"é": 4, "É.mp4": 5, "b.avi": 4, "b": 5}.items():
        assert length(tmp_path / f"out/{name}.mp4") == frames
    assert convert() == (0, 6, 0, 0)


def test_what_is_done_again(put, convert, tmp_path):
    put("in/a.mov")
    convert()
    assert convert("--no-opencl") == (0, 1, 0, 0)
    os.utime(tmp_path / "in/a.mov", (1, 1))
    assert convert() == (1, 0, 0, 0)
    assert convert("-q", 30) == (1, 0, 0, 0)
    assert names(tmp_path / "out") == {"a.mp4"}
    (tmp_path / "out/a.mp4").unlink()
    assert convert("-q", 30) == (1, 0, 0, 0)


def test_a_new_recording_under_an_old_name_keeps_the_old_output(put, convert, tmp_path):
    for frames in (3, 4, 5):
        put("in/a.mov", frames)
        assert convert() == (1, 0, 0, 0)
    assert convert() == (0, 1, 0, 0)
    assert [length(tmp_path / "out" / name) for name in ("a.mp4", "a.mov.mp4", "a.mov.2.mp4")] == [3, 4, 5]


def test_a_file_that_is_not_ours_is_never_replaced(put, convert, tmp_path):
    put("in/a.mov")
    convert()
    mine = put("out/a.mp4", b"mine")
    put("in/b.mov")
    put("out/b.mp4")
    assert convert() == (1, 1, 0, 0)
    assert mine.read_bytes() == b"mine" and names(tmp_path / "out") == {"a.mp4", "a.mov.mp4", "b.mp4"}

    (tmp_path / "in").rename(tmp_path / "moved")
    put("in/a.mov", 25)
    put("other/a.mov", 50)
    convert(output="both")
    programs.run(programs.DOWNSHIFT, "-i", "other", "-o", "both", *FAST, cwd=tmp_path)
    assert [length(tmp_path / "both" / name) for name in ("a.mp4", "a.mov.mp4")] == [25, 50]


def test_another_program_s_output_counts_only_if_it_looks_the_same(put, convert, clips, tmp_path):
    source = clips.make("-i", clips.pattern((128, 96), 10), "-vf", "pad=128:128:0:16")
    for name, filters in ("same", "crop=128:96,scale=96:72"), ("other", "hflip"):
        put(f"in/{name}.mov", source.read_bytes())
        put(f"out/{name}.mp4", clips.make("-i", source, "-vf", filters).read_bytes())
    assert convert() == (1, 1, 0, 0)
    assert names(tmp_path / "out") == {"same.mp4", "other.mp4", "other.mov.mp4"}


def test_only_a_setting_with_a_value_outdates_an_output(put, downshift):
    def run(**preset):
        folder = {"Version": 1, "Source": "in", "Destination": "out", "Preset": preset}
        put("queue.json", json.dumps({"Folder": folder}).encode())
        return downshift("--queue-import-file", "queue.json").stderr

    put("in/a.mov")
    assert "1 converted" in run()
    assert "0 converted, 1 already done" in run(DownshiftLut=None)
    assert "so 1 output in out will be replaced" in run(VideoPreset="ultrafast")


@pytest.mark.parametrize("output, made", [("in", {"a.mp4.mp4", "a.mov.mp4"}), ("in/o", {"o/a.mp4", "o/a.mov.mp4"})])
def test_outputs_among_the_sources_are_not_converted(put, convert, tmp_path, output, made):
    before = put("in/a.mp4").read_bytes()
    put("in/a.mov")
    assert convert(output=output)[:2] == (2, 0)
    assert convert(output=output)[:2] == (0, 2)
    assert names(tmp_path / "in") == {"a.mp4", "a.mov"} | made
    assert (tmp_path / "in/a.mp4").read_bytes() == before


def test_a_truncated_source_is_never_done(put, convert, clips, tmp_path):
    whole = clips.pattern(frames=50, container="mkv").read_bytes()
    put("in/a.mkv", whole[:len(whole) * 2 // 3])
    assert convert(status=5) == convert(status=5) == (0, 0, 0, 1)
    mine = put("out/a.incomplete.mp4", b"mine")
    convert(status=5)
    assert mine.read_bytes() == b"mine" and names(tmp_path / "out") == {mine.name}


def test_a_dry_run_writes_nothing_and_a_queue_runs_it(put, downshift, tmp_path):
    put("in/a.mov")
    dry = downshift("-i", "in", "-o", "out", "-f", "av_mkv", *FAST, "--dry-run")
    assert "To convert: in/a.mov to out/a.mkv" in dry.stderr and not (tmp_path / "out").exists()
    put("queue.json", dry.stdout.encode())
    printed = downshift("--queue-import-file", "queue.json", "--json").stdout
    assert '"Outcome": "Converted"' in printed and '"Converted": 1' in printed
    assert names(tmp_path / "out") == {"a.mkv"}

    put("queue.json", json.dumps({"Folder": {"Version": 2}}).encode())
    assert "newer Downshift" in downshift("--queue-import-file", "queue.json", status=2).stderr


def test_a_folder_with_a_target_size_or_copy(put, convert, tmp_path):
    source = put("in/a.mov", 25)
    convert("--target-size", "9kB", output="small")
    assert (tmp_path / "small/a.mp4").stat().st_size <= 9000
    programs.run(programs.DOWNSHIFT, "-i", "in", "-o", "out", "-e", "copy", cwd=tmp_path)
    assert media.frame_hashes(tmp_path / "out/a.mp4") == media.frame_hashes(source)


def test_refusals(put, convert, downshift, tmp_path):
    put("in/a.txt", b"text")
    assert "has no video" in downshift("-i", "in", "-o", "out", status=2).stderr
    put("in/a.mov")
    cues = put("a.srt", b"1\n00:00:00,000 --> 00:00:01,000\nwords\n")
    assert "cannot write in a.srt" in downshift("-i", "in", "-o", "a.srt", status=3).stderr
    log = downshift("-i", "in", "-o", "out", "--srt-file", cues, "--start-at", "seconds:9", status=2).stderr
    assert "--srt-file gives every video" in log and "in/a.mov: --start-at: " in log
    with put("out/.downshift-folder", b"").open() as record:
        fcntl.flock(record, fcntl.LOCK_EX)
        assert "another run" in downshift("-i", "in", "-o", "out", status=3).stderr


def test_a_rerun_goes_on_after_an_interrupt(put, convert, tmp_path):
    source = put("in/a.mov")
    shutil.copy(source, tmp_path / "in/b.mov")
    convert()
    for number in range(12):
        put(f"in/{number}.mov")
    with subprocess.Popen([programs.DOWNSHIFT, "-i", "in", "-o", "out", *FAST], cwd=tmp_path,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.read(1)
        process.send_signal(signal.SIGINT)
        status = process.wait(programs.TIMEOUT)
    finished = len(names(tmp_path / "out"))
    assert status == 1 or finished == 14
    assert convert() == (14 - finished, finished, 0, 0)
