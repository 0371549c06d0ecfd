"""How time and memory grow with a source's length. The pictures are tiny and few, so that all else shows."""

from pathlib import Path

from benchmarks.clips import made_once, probe
from benchmarks.context import BenchError, Context
from benchmarks.measure import Cost, cost_of
from benchmarks.report import print_table

RATE = 1
SAMPLE_RATE = 8000
PACKETS_A_SECOND = RATE + SAMPLE_RATE / 1024  # Of picture and AAC.
LOOP_SECONDS = 60
CUE_SECONDS = 4
MINUTES = 90
FACTOR = 10

# The extension, the codec of the subtitles, and the muxer's options.
SOURCES: dict[str, tuple[str, str | None, list[object]]] = {
    "MP4": ("mp4", "mov_text", []),
    "MP4, a fragment a frame": ("mp4", None, ["-movflags", "frag_every_frame+empty_moov+delay_moov"]),
    "Matroska": ("mkv", "srt", []),
    "Matroska, in runs of 35 minutes": ("mkv", "srt", ["-max_interleave_delta", 0, "-chunk_duration", 2**31 - 2]),
    "Transport stream": ("ts", None, []),
}


def script(context: Context, seconds: int) -> Path:
    def clock(time: int) -> str:
        return f"{time // 3600:02}:{time // 60 % 60:02}:{time % 60:02},000"

    path = context.scratch / f"cues-{seconds}.srt"
    path.write_text("".join(f"{number}\n{clock(start)} --> {clock(start + 2)}\nThis is line {number} of the film.\n\n"
                            for number, start in enumerate(range(0, seconds, CUE_SECONDS), 1)))
    return path


def source(context: Context, kind: str, seconds: int) -> Path:
    extension, text, options = SOURCES[kind]
    picture = made_once(context.scratch / "length.mp4", "-f", "lavfi", "-i", f"testsrc2=32x32:rate={RATE}",
                        "-t", LOOP_SECONDS, "-c:v", "libx264", "-g", 10 * RATE)
    sound = made_once(context.scratch / "length.m4a", "-f", "lavfi", "-i", f"sine=sample_rate={SAMPLE_RATE}",
                      "-t", LOOP_SECONDS, "-b:a", "8k")
    subtitles = ["-i", script(context, seconds), "-c:s", text] if text else []
    return made_once(context.scratch / f"length-{list(SOURCES).index(kind)}-{seconds}.{extension}",
                     "-stream_loop", -1, "-i", picture, "-stream_loop", -1, "-i", sound, *subtitles, "-c:v", "copy",
                     "-c:a", "copy", "-t", seconds, *options)


def measure(context: Context, kind: str, seconds: int) -> Cost:
    film, output = source(context, kind, seconds), context.scratch / "length-out.mkv"
    cost = cost_of([context.program("downshift"), "-i", film, "-o", output, "--encoder-preset", "ultrafast",
                    "--no-opencl", "-E", "copy", "--all-subtitles"], cores=2)
    if probe(output).frames != probe(film).frames:
        raise BenchError(f"the output of {film.name} lacks frames")
    film.unlink()
    return cost


def length(context: Context) -> None:
    """CPU time and peak memory for a film of --minutes, and for one ten times as long."""
    rows, seconds = [], 60 * (context.minutes or MINUTES)
    more_packets = (FACTOR - 1) * seconds * PACKETS_A_SECOND
    for kind in SOURCES:
        short, long = (measure(context, kind, seconds * factor) for factor in (1, FACTOR))
        rows.append([kind, f"{short.cpu_seconds:.1f}", f"{long.cpu_seconds:.1f}",
                     f"{long.cpu_seconds / short.cpu_seconds:.1f}", f"{short.peak_bytes / 1e6:.0f}",
                     f"{long.peak_bytes / 1e6:.0f}", f"{(long.peak_bytes - short.peak_bytes) / more_packets:.0f}"])
    print_table(["Source", "CPU s", f"CPU s, x{FACTOR}", "Ratio", "MB", f"MB, x{FACTOR}", "Bytes a packet"], rows)
