"""Copying the video and the sound into another container."""

from benchmarks.clips import made_once, probe
from benchmarks.context import BenchError, Context
from benchmarks.measure import cost_of
from benchmarks.report import print_table

LOOP_SECONDS = 2
FILM_SECONDS = 300


def video_copy(context: Context) -> None:
    """Five minutes of 720p H.264 at 8 Mbit/s with AC-3, beside `ffmpeg -c copy`."""
    loop = made_once(context.scratch / "copy-loop.mkv", "-f", "lavfi", "-i", "testsrc2=1280x720,noise=alls=20:allf=t",
                     "-f", "lavfi", "-i", "sine=sample_rate=48000", "-t", LOOP_SECONDS, "-c:v", "libx264",
                     "-preset", "superfast", "-b:v", "8M", "-c:a", "ac3")
    rows = []
    for kind, container in ("mkv", "mp4"), ("mp4", "mkv"), ("ts", "mp4"):
        film = made_once(context.scratch / f"copy.{kind}", "-stream_loop", -1, "-i", loop, "-c", "copy",
                         "-t", FILM_SECONDS)
        output = context.scratch / f"copy-out.{container}"
        commands: list[list[object]] = [
            [context.program("downshift"), "-i", film, "-o", output, "-e", "copy", "-E", "copy"],
            ["ffmpeg", "-y", "-i", film, "-c", "copy", output],
        ]
        row, frames = [f"{kind} to {container}"], probe(film).frames
        for command in commands:
            cost = cost_of(command, cores=2)
            if probe(output).frames != frames:
                raise BenchError(f"the copy of {film.name} lacks frames")
            output.unlink()
            row += [f"{cost.seconds:.2f}", f"{cost.cpu_seconds:.2f}"]
        film.unlink()
        rows.append(row)
    print_table(["Containers", "Downshift, s", "CPU, s", "FFmpeg, s", "CPU, s"], rows)
