"""Runs whole processes and takes what they cost from the kernel."""

from __future__ import annotations

import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from typing import NamedTuple

from benchmarks.context import BenchError

Command = Sequence[object]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int  # Resident.


def typical(costs: Sequence[Cost]) -> Cost:
    """The median times, and the highest peak."""
    return Cost(statistics.median(cost.seconds for cost in costs),
                statistics.median(cost.cpu_seconds for cost in costs), max(cost.peak_bytes for cost in costs))


def failure(command: Sequence[str], status: int, log: str) -> BenchError:
    return BenchError(f"exit {status} from {shlex.join(command)}\n" + "\n".join(log.splitlines()[-10:]))


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise BenchError(f"cannot run {words[0]}: {error.strerror}") from error
    if done.returncode != 0:
        raise failure(words, done.returncode, done.stdout + done.stderr)
    return done.stdout


def cost_of(command: Command, cores: int | None = None) -> Cost:
    """With `cores`, the process is held to that many."""
    words = [str(word) for word in command]
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    try:
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            started = time.perf_counter()
            process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode != 0:
                log.seek(0)
                raise failure(words, process.returncode, log.read())
    finally:
        os.sched_setaffinity(0, allowed)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)
