"""The Gaussian blur."""

from benchmarks.context import Context
from benchmarks.measure import output_of


def blur(context: Context) -> None:
    """The blur at 1080p: on one core at sigma 2 beside FFmpeg's gblur, and through OpenCL at sigma 40."""
    print(output_of(context.program("test/bench/blur")), end="")
