"""Runs the programs of the build folder: $DOWNSHIFT_BUILD, or build/."""

import json
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from support.fork_server import server_for
from support.instruments import is_using_oclgrind, run_watched

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("DOWNSHIFT_BUILD", "build")
DOWNSHIFT = BUILD / "downshift"

# These take longer to load their libraries than to do a test's work, so each run is forked from a waiting copy.
FORKED = {"ffmpeg", "ffprobe", str(DOWNSHIFT)}
FORK_SERVER = BUILD / "test" / "fork_server.so"

# Only there to end a hang: generous enough for a sanitizer on a busy machine.
TIMEOUT = 300


@dataclass
class Result:
    command: list
    returncode: int
    stdout: str
    stderr: str

    @property
    def stats(self):
        """What --stats=json printed after the progress line."""
        return json.loads(self.stdout[self.stdout.index("{"):])

    def __str__(self):
        return f"{shlex.join(self.command)}\nexit {self.returncode}\n{self.stdout}\n{self.stderr}"


def capture(program, *args, env=None, cwd=None, timeout=TIMEOUT):
    """A CompletedProcess with the output as bytes. With `env` the program starts afresh: its loader may read that."""
    command = [str(word) for word in (program, *args)]
    if command[0] in FORKED and not env and not is_using_oclgrind() and (server := server_for(command[0], FORK_SERVER)):
        return server.run(command, cwd, timeout)
    environment = {**os.environ, **{name: str(value) for name, value in (env or {}).items()}}
    return run_watched(command, environment, stdin=subprocess.DEVNULL, cwd=cwd, timeout=timeout)


def run(program, *args, status=0, env=None, cwd=None, timeout=TIMEOUT):
    """Runs a program, with `env` added to the environment, and asserts its exit `status` unless that is None."""
    __tracebackhide__ = True
    done = capture(program, *args, env=env, cwd=cwd, timeout=timeout)
    # Not read as text, which would turn the progress line's carriage returns into newlines.
    stdout, stderr = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
    result = Result(done.args, done.returncode, stdout, stderr)
    assert status is None or result.returncode == status, f"expected exit {status} from\n{result}"
    return result
