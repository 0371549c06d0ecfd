"""The contrast stretch."""

from benchmarks.context import Context
from benchmarks.measure import output_of


def stretch(context: Context) -> None:
    """The contrast stretch at 1080p on one core, beside FFmpeg's normalize."""
    print(output_of(context.program("test/bench/stretch")), end="")
