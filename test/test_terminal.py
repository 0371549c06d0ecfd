"""The progress bar and the keys, on a pseudo-terminal."""

import contextlib
import fcntl
import os
import pty
import re
import select
import shlex
import struct
import subprocess
import termios

import pytest

from support import media, programs

FAST = ["--encoder-preset", "ultrafast"]


class Terminal:
    def __init__(self, descriptor):
        self.descriptor = descriptor
        self.data = b""

    def type(self, text):
        os.write(self.descriptor, text.encode())

    def read(self):
        """False once every program has closed the terminal."""
        assert select.select([self.descriptor], [], [], programs.TIMEOUT)[0]
        with contextlib.suppress(OSError):
            self.data += os.read(self.descriptor, 4096)
            return True
        return False

    def expect(self, text):
        """Reads up to `text`, and forgets what came before its end."""
        while text.encode() not in self.data:
            assert self.read(), f"no {text!r} in {self.data!r}"
        self.data = self.data.split(text.encode(), 1)[1]

    def rest(self):
        while self.read():
            pass
        return self.data.decode()


@contextlib.contextmanager
def on_terminal(tmp_path, command, columns=80, status=0, locale="C"):
    ours, theirs = pty.openpty()
    fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    with subprocess.Popen(["setsid", "--ctty", *map(str, command)], cwd=tmp_path, stdin=theirs, stdout=theirs,
                          stderr=theirs, env={**os.environ, "LC_ALL": locale}) as process:
        os.close(theirs)
        try:
            terminal = Terminal(ours)
            yield terminal
            terminal.rest()
            assert process.wait() == status
        finally:
            process.kill()
            os.close(ours)


@pytest.fixture
def long_job(clips):
    source = clips.make("-stream_loop", 2000, "-i", clips.pattern(size=(64, 48)), "-c", "copy")
    return [programs.DOWNSHIFT, "-i", source, "-o", "out.mp4", "-w", 640, "-l", 480, *FAST]


@pytest.mark.every_case
@pytest.mark.parametrize("columns, locale, last", [
    (80, "C", r"Encoding  \[#{49}\] 100\.0%  finishing"),
    (80, "C.UTF-8", r"Encoding  \[\u2588{49}\] 100\.0%  finishing"),
    (30, "C", r"\[#{9}\] 100\.0%  finishing"),
    (10, "C", r"100\.0% *"),
])
def test_the_bar_fits_and_leaves_a_clean_log(clips, tmp_path, columns, locale, last):
    job = [programs.DOWNSHIFT, "-i", clips.pattern(), "-o", "out.mp4", *FAST]
    with on_terminal(tmp_path, job, columns, locale=locale) as terminal:
        shown = terminal.rest()
    assert "\x1b" not in shown
    bars = re.findall(r"\r([^\r\n]*%[^\r\n]*)", shown)
    assert all(len(bar) < columns for bar in bars)
    assert re.fullmatch(last, bars[-1])

    for line in shown.split("\r\n"):
        *covered, text = line.split("\r")
        assert not covered or covered[-1].isspace()
        assert "%" not in text


def test_keys_pause_resume_and_quit(long_job, tmp_path):
    with on_terminal(tmp_path, [*long_job, "--json"], status=1) as terminal:
        terminal.expect('"WORKING"')
        terminal.type("quiet\np\n")
        terminal.expect('"PAUSED"')
        terminal.type("r\n")
        terminal.expect("Resumed")
        terminal.expect('"WORKING"')
        terminal.type("q\n")
    assert not (tmp_path / "out.mp4").exists()


def test_a_folder_is_paused_too(long_job, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.mp4").symlink_to(long_job[2])
    with on_terminal(tmp_path, [*long_job, "-i", "in", "-o", "out", "--json"], status=1) as terminal:
        terminal.expect('"Running": 1')
        terminal.type("p\n")
        terminal.expect('"PAUSED"')
        terminal.type("r\n")
        terminal.expect("Resumed")
        terminal.expect('"WORKING"')
        terminal.type("p\n")
        terminal.expect('"PAUSED"')
        terminal.type("q\n")
        terminal.expect("0 converted")


def test_a_background_job_leaves_the_terminal_alone(clips, tmp_path):
    job = shlex.join(map(str, [programs.DOWNSHIFT, "-i", clips.card(), "-o", "out.mp4", "-v0"]))
    script = f'read -r _; {job} & wait $!; status=$?; read -r key; echo "left: $status $key"'
    with on_terminal(tmp_path, ["bash", "-mc", script]) as terminal:
        terminal.type("start\nq\n")
        shown = terminal.rest()
    assert "left: 0 q" in shown
    assert "%" not in shown


def test_keys_are_not_read_from_a_pipe_or_file(clips, tmp_path):
    (tmp_path / "list").write_text("q\n")
    with open(tmp_path / "list") as names:
        subprocess.run([programs.DOWNSHIFT, "-i", clips.pattern(), "-o", "out.mp4", *FAST], cwd=tmp_path, stdin=names,
                       check=True, timeout=programs.TIMEOUT)
        assert names.read() == "q\n"
    assert len(media.frame_times(tmp_path / "out.mp4")) == 12
