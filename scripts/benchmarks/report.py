"""Markdown output."""

import os
import platform
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from benchmarks.contenders import HANDBRAKE
from benchmarks.context import Context
from benchmarks.measure import output_of


def print_table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(heads, *rows)]
    for row in [heads, ["-" * width for width in widths], *rows]:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |", flush=True)


def processor() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} threads"


def version(*command: str) -> str:
    return output_of(*command).strip().splitlines()[0].partition(" Copyright")[0]


def describe_machine(context: Context) -> None:
    downshift = context.program("downshift")
    handbrake = version(HANDBRAKE, "--version") if shutil.which(HANDBRAKE) else f"no {HANDBRAKE} (handbrake-cli)"
    print(f"# Benchmarks\n\n- Processor: {processor()}; load average {os.getloadavg()[0]:.1f} at the start")
    print(f"- Programs: {version(downshift, '--version')}; {version('ffmpeg', '-version')}; {handbrake}")
    print(f"\n```\n{output_of(downshift, '--list-devices').strip()}\n```", flush=True)
