"""Runs a small job while the system fails it: the client of injector/, whose header lists the orders."""

import functools
import os
import random
import re
import shutil
import signal

import pytest

from support import programs
from support.fork_server import ForkServer, can_serve

LIBRARY = programs.BUILD / "test" / "injector.so"
EXHAUSTIVE = bool(os.environ.get("DOWNSHIFT_EXHAUSTIVE"))
EARLIER = b"an earlier output"

# Only there to end a hang: these jobs take a fraction of a second.
TIMEOUT = 60


def some(cases, count):
    """A seeded choice, or all of them with $DOWNSHIFT_EXHAUSTIVE."""
    cases = list(cases)
    assert cases
    return cases if EXHAUSTIVE or len(cases) <= count else random.Random(1).sample(cases, count)


@functools.cache
def _server():
    if not can_serve(programs.DOWNSHIFT):
        pytest.skip("a sanitizer has taken the allocator's place")
    return ForkServer(programs.DOWNSHIFT, f"{LIBRARY} {programs.FORK_SERVER}", dict(os.environ))


class Outcome(programs.Result):
    def reports(self, word):
        """The injector's lines of one kind, each as its further words."""
        return [line.split()[1:] for line in re.findall(rf"^@{word}\b.*", self.stderr, re.M)]

    @property
    def log(self):
        return re.sub(r"\n@.*\n", "", self.stderr)

    @property
    def complaint(self):
        return "".join(re.findall(r"^error: .*", self.log, re.M))

    @property
    def struck(self):
        return bool(self.reports("struck"))

    @property
    def killed(self):
        return self.returncode == -signal.SIGKILL


class Trial:
    """A folder with copies of `inputs`, a dict by name, in which `downshift ARGS` replaces an earlier `output`.
    Every run has the orders in `system`."""

    def __init__(self, home, inputs, output, *args, system=()):
        self.home, self.output, self.args, self.system = home, home / output, args, system
        self.inputs = {home / name: path.read_bytes() for name, path in inputs.items()}
        for path, content in self.inputs.items():
            path.write_bytes(content)
        self.reset()
        self.sound = self.run("trace:files")
        assert self.sound.returncode == 0, self.sound
        self.expected = self.result()

    def result(self):
        """Matroska has random identifiers, so its size, packets and headers stand in for its bytes."""
        content = self.output.read_bytes()
        if self.output.suffix != ".mkv" or content == EARLIER:
            return content
        return len(content), programs.run("ffprobe", "-v", "error", "-show_data_hash", "md5", "-show_packets",
                                          "-show_streams", "-show_format", self.output).stdout

    def litter(self):
        return sorted(set(self.home.iterdir()) - {self.output, *self.inputs})

    def reset(self):
        for path in self.litter():
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
        self.output.write_bytes(EARLIER)

    def run(self, *orders, args=()):
        """Whatever happens, the inputs must be as they were."""
        orders = [f"@{order}" for order in (*self.system, *orders)]
        command = [str(word) for word in (programs.DOWNSHIFT, *orders, *self.args, *args)]
        done = _server().run(command, self.home, TIMEOUT)
        assert all(path.read_bytes() == content for path, content in self.inputs.items())
        stdout, stderr = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
        return Outcome(command, done.returncode, stdout, stderr)

    def calls(self, call):
        """The path of each such call in a run that nothing disturbs."""
        return [words[1] for words in self.sound.reports(call)]

    def check(self, outcome, cause):
        """The right file; or the earlier one, and an error that matches `cause`."""
        __tracebackhide__ = True
        result = self.result()
        is_right, is_earlier = result == self.expected, result == EARLIER
        if outcome.killed:
            assert is_right or is_earlier, outcome
        elif outcome.returncode == 0:
            assert is_right, outcome
        else:
            assert outcome.returncode in (2, 3, 4) and is_earlier and re.search(cause, outcome.complaint), outcome

    def rerun(self, *orders, after=None):
        """Must give the right file, and leave nothing else."""
        __tracebackhide__ = True
        outcome = self.run(*orders)
        is_right = outcome.returncode == 0 and self.result() == self.expected
        assert is_right and not self.litter(), f"{after}\nand then {outcome}\nleft {self.litter()}"
        return outcome
