"""The loopback cluster of scripts/test-cluster, and a job whose workers can be made to misbehave."""

import contextlib
import os
import shlex
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from support import programs

SCRIPT = programs.ROOT / "scripts" / "test-cluster"
UNFIT = 77


def require(*names):
    for name in names:
        if not shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin"):
            pytest.skip(f"{name} is not installed")


def require_gnu_parallel():
    require("parallel")
    if "GNU parallel" not in programs.run("parallel", "--version", status=None).stdout:
        pytest.skip("parallel is not GNU's")


@contextlib.contextmanager
def running_cluster():
    """Gives its folder. pytest's own may be too long for a socket's name."""
    require("munged", "slurmctld", "slurmd", "sbatch", "sshd", "ssh", "ss")
    if os.geteuid() != 0:
        pytest.skip("Slurm's daemons need root")
    with tempfile.TemporaryDirectory(prefix="downshift-", dir="/tmp") as folder:
        start = programs.run(SCRIPT, "start", folder, status=None)
        if start.returncode == UNFIT:
            pytest.skip(start.stderr)
        assert start.returncode == 0, start
        try:
            yield Path(folder)
        finally:
            programs.run(SCRIPT, "stop", folder)


def wait_until(condition):
    deadline = time.monotonic() + programs.TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Job:
    """It runs in `home`, which holds nothing but its source and its output."""

    def __init__(self, place, source, settings, env, name="in"):
        self.place, self.home = place, place / f"{name} folder"
        self.source, self.output = self.home / f"{name}.mp4", self.home / f"{name} out.mp4"
        self.store = self.home / f".{self.output.name}.downshift"
        self.worker = place / f"{name} worker"
        self.args = [f"--input={self.source.name}", f"--output={self.output.name}", *settings]
        self.env = {**env, "PARALLEL_HOME": str(place)}
        self.home.mkdir()
        shutil.copy(source, self.source)

    def run(self, *args, status=0):
        return programs.run(programs.DOWNSHIFT, *self.args, *args, cwd=self.home, env=self.env, status=status)

    @contextlib.contextmanager
    def started(self, *args):
        """In a process group of its own, as at a terminal."""
        command = [str(word) for word in (programs.DOWNSHIFT, *self.args, *args)]
        with subprocess.Popen(command, cwd=self.home, env={**os.environ, **self.env}, start_new_session=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as process:
            try:
                yield process
            finally:
                process.terminate()

    def rig(self, code=""):
        """Gives the flag for a worker that first runs this shell code, in which $task and $try are numbers."""
        shutil.rmtree(self.place / "tries", ignore_errors=True)
        (self.place / "tries").mkdir()
        script = f"""#!/bin/sh
            cd {shlex.quote(str(self.place))}
            downshift={shlex.quote(str(programs.DOWNSHIFT))} store={shlex.quote(str(self.store))}
            for task; do :; done
            echo $$ >>tries/$task
            try=$(wc -l <tries/$task)
            {code}
            exec "$downshift" "$@"
            """
        self.worker.write_bytes(os.fsencode(script))
        self.worker.chmod(0o755)
        return f"--cluster-worker={self.worker}"

    def tries(self):
        """The process of each try, by task."""
        return {int(path.name): path.read_text().split() for path in (self.place / "tries").iterdir()}

    def litter(self):
        return set(self.home.iterdir()) - {self.source, self.output}

    def check(self, expected):
        __tracebackhide__ = True
        assert self.output.read_bytes() == expected and not self.litter()
