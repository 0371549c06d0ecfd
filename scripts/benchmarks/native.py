"""The benchmarks written in C, which print their own tables. Each part's docstring is printed above its table."""

from benchmarks import clips
from benchmarks.context import BenchError, Context
from benchmarks.measure import output_of


def kernels(context: Context) -> None:
    """The CPU kernels on one core, beside zimg and FFmpeg."""
    print(output_of(context.program("test/bench/kernels")), end="")


def device(context: Context) -> None:
    """4K frames from host memory through the OpenCL kernels and back."""
    print(output_of(context.program("test/bench/device")), end="")


def decode(context: Context) -> None:
    """The main job without its encoder: 4K through NVDEC and the OpenCL kernels, on one pipeline and on six."""
    print(output_of(context.program("test/bench/decode"), clips.looped(context, 300)), end="")


def preview(context: Context) -> None:
    """The wait for a preview of a 1080p film, three seconds after a keyframe."""
    print(output_of(context.program("test/bench/preview"), clips.film(context, 5)), end="")


def viewer(context: Context) -> None:
    """From a changed setting to the desktop front-end's new texture, on a 1080p film: medians of wall and CPU time."""
    try:
        program = context.program("test/bench/gtk/viewer")
    except BenchError:
        print("Skipped: the desktop front-end is not built.")
        return
    print(output_of(program, clips.film(context, 5)), end="")
