"""A file under the output's name is always complete, and nothing else is harmed or left behind."""

import os
import resource
import select
import shutil
import signal
import stat
import subprocess

import pytest

from support.options import FAST
from support.programs import DOWNSHIFT, TIMEOUT
from support.timing import EXACT, moving, packet_count, shown

SLOW = ("--encoder-preset", "veryslow", "-w", 1280, "-l", 720)


@pytest.fixture
def earlier(tmp_path):
    """An earlier output, which must be all that the folder holds when the test ends."""
    path = tmp_path / "out.mp4"
    path.write_text("earlier")
    yield path
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "earlier"


@pytest.fixture
def start():
    processes = []

    def launch(*args, **options):
        processes.append(subprocess.Popen([DOWNSHIFT, *map(str, args)], stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                          **options))
        return processes[-1]

    yield launch
    for process in processes:
        process.kill()
        process.communicate()


@pytest.mark.parametrize("flags", [("-q", "999"), ("--crop", "40:40:0:0"), ("--start-at", "frames:500"), ("-a", "3")])
def test_an_earlier_output_survives_a_refusal(clips, downshift, earlier, flags):
    downshift("-i", moving(clips, sound="aac"), "-o", earlier, *flags, status=2)


@pytest.mark.sanitize
@pytest.mark.parametrize("flags", [(), ("-O",), ("-f", "av_mkv")])
def test_an_earlier_output_survives_a_size_limit(clips, start, earlier, flags):
    process = start("-i", moving(clips), "-o", earlier, *EXACT, *flags,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000)))
    assert b"File too large" in process.communicate(timeout=TIMEOUT)[1]
    assert process.returncode == 4


@pytest.mark.parametrize("number, status", [(signal.SIGINT, 1), (signal.SIGTERM, 1), (signal.SIGKILL, -signal.SIGKILL)])
def test_an_earlier_output_survives_a_signal(clips, start, earlier, number, status):
    process = start("-i", moving(clips, seconds=8), "-o", earlier, *SLOW)
    assert process.stdout.read(1), "the progress line shows that the run has begun"
    process.send_signal(number)
    assert process.wait(TIMEOUT) == status


@pytest.mark.parametrize("container", ["av_mp4", "av_mkv"])
def test_a_full_device_is_a_failure(clips, downshift, container):
    result = downshift("-i", moving(clips), "-o", "/dev/full", "-f", container, *FAST, status=None)
    assert "No space left" in result.stderr
    assert result.returncode in (3, 4), "at start-up if the muxer writes its header at once"


def test_the_null_device_is_written_directly(clips, downshift):
    downshift("-i", moving(clips), "-o", "/dev/null", "-O", *FAST)
    assert stat.S_ISCHR(os.stat("/dev/null").st_mode)


@pytest.mark.parametrize("container", ["mp4", "mkv"])
def test_a_pipe_is_written_directly(clips, start, tmp_path, container):
    source, pipe, copy = moving(clips), tmp_path / f"pipe.{container}", tmp_path / f"copy.{container}"
    os.mkfifo(pipe)
    process = start("-i", source, "-o", pipe, *EXACT, "-O")
    copy.write_bytes(subprocess.run(["cat", pipe], capture_output=True, timeout=TIMEOUT).stdout)
    assert process.wait(TIMEOUT) == 0
    assert pipe.is_fifo()
    assert shown(copy) == shown(source)


@pytest.mark.parametrize("ending, status", [("signal", 1), ("close", 4)])
def test_a_pipe_that_is_not_read_does_not_hang_the_run(clips, start, tmp_path, ending, status):
    pipe = tmp_path / "pipe.mkv"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        process = start("-i", moving(clips, seconds=8), "-o", pipe, *EXACT)
        assert select.select([reader], [], [], TIMEOUT)[0]
        if ending == "signal":
            process.terminate()
        else:
            reader.close()
        assert process.wait(TIMEOUT) == status


@pytest.mark.parametrize("exists", [True, False])
def test_a_symlink_is_followed(clips, downshift, tmp_path, exists):
    (tmp_path / "store").mkdir()
    target = tmp_path / "store" / "film.mp4"
    if exists:
        target.write_text("earlier")
    (tmp_path / "store" / "hop").symlink_to("film.mp4")
    (tmp_path / "out.mp4").symlink_to("store/hop")
    downshift("-i", moving(clips), "-o", "out.mp4", *FAST)
    assert (tmp_path / "out.mp4").is_symlink() and (tmp_path / "store" / "hop").is_symlink()
    assert packet_count(target) == 100


def test_a_new_file_follows_the_umask_and_a_replaced_one_keeps_its_mode(clips, start, tmp_path):
    output = tmp_path / "out.mp4"
    for mode in (0o640, 0o606):
        assert start("-i", moving(clips), "-o", output, *FAST, umask=0o027).wait(TIMEOUT) == 0
        assert stat.S_IMODE(output.stat().st_mode) == mode
        output.chmod(0o606)


def test_the_input_is_refused_as_the_output_by_any_name(clips, downshift, tmp_path):
    source = tmp_path / "in.mp4"
    shutil.copy(moving(clips), source)
    (tmp_path / "soft.mp4").symlink_to("in.mp4")
    (tmp_path / "here").symlink_to(".")
    os.link(source, tmp_path / "hard.mp4")
    for names in [("in.mp4", source), ("in.mp4", "./here//in.mp4"), ("in.mp4", "soft.mp4"), ("soft.mp4", "in.mp4"),
                  ("in.mp4", "hard.mp4")]:
        assert "same file" in downshift("-i", names[0], "-o", names[1], status=2).stderr
    assert source.read_bytes() == moving(clips).read_bytes()


def test_a_destination_that_cannot_be_written_is_found_before_any_work(clips, downshift, tmp_path):
    (tmp_path / "folder.mp4").mkdir()
    (tmp_path / "loop.mp4").symlink_to("loop.mp4")
    for name, cause in [("nowhere/out.mp4", "folder does not exist"), ("folder.mp4", "directory; name a file in it"),
                        ("loop.mp4", "symbolic links"), ("x" * 300 + ".mp4", "too long")]:
        result = downshift("-i", moving(clips), "-o", name, status=3)
        assert cause in result.stderr and not result.stdout


@pytest.mark.parametrize("name", ["take:1", "pipe:1", "100%d %s%n", "naïve 日本語 🎬"])
def test_a_name_is_only_a_name(clips, downshift, tmp_path, name):
    shutil.copy(moving(clips), tmp_path / f"{name}.mov")
    downshift("-i", f"{name}.mov", "-o", f"{name}.mp4", "-O", *FAST)
    assert packet_count(tmp_path / f"{name}.mp4") == 100
    assert len(list(tmp_path.iterdir())) == 2
