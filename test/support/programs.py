"""Runs the programs of the build folder: $DOWNSHIFT_BUILD, or build/."""

import json
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from support.instruments import run_watched

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("DOWNSHIFT_BUILD", "build")
DOWNSHIFT = BUILD / "downshift"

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


def run(program, *args, status=0, env=None, cwd=None, timeout=TIMEOUT):
    """Runs a program, with `env` added to the environment, and asserts its exit `status` unless that is None."""
    __tracebackhide__ = True
    command = [str(word) for word in (program, *args)]
    environment = {**os.environ, **{name: str(value) for name, value in (env or {}).items()}}
    done = run_watched(command, environment, stdin=subprocess.DEVNULL, cwd=cwd, timeout=timeout)
    # Not read as text, which would turn the progress line's carriage returns into newlines.
    result = Result(command, done.returncode, *(data.decode(errors="replace") for data in (done.stdout, done.stderr)))
    assert status is None or result.returncode == status, f"expected exit {status} from\n{result}"
    return result
