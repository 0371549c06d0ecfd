"""The main job in the words of Downshift and of each peer, with equal settings."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks import clips
from benchmarks.context import BenchError, Context
from benchmarks.measure import Command, Cost, cost_of

DOWNSHIFT = "Downshift"
HANDBRAKE = "HandBrakeCLI"
FFMPEG = "FFmpeg"
QUALITY = 22


@dataclass(frozen=True)
class Job:
    """Scale, perhaps sharpen, and encode with x264; any sound goes to AAC."""
    source: Path
    output: Path
    frames: int
    width: int
    height: int
    encoder_preset: str = "veryfast"
    sharpen: bool = True


@dataclass(frozen=True)
class Contender:
    name: str
    command: Callable[[Job], Command]

    def run(self, job: Job, cores: int | None = None) -> Cost:
        """A run counts only if it wrote every frame at the right size."""
        job.output.unlink(missing_ok=True)
        cost = cost_of(self.command(job), cores)
        expected = clips.Video("h264", job.width, job.height, job.frames)
        if (written := clips.probe(job.output)) != expected:
            raise BenchError(f"{self.name} wrote {written}, not {expected}")
        return cost


def handbrake_flags(job: Job) -> Command:
    return ["-i", job.source, "-o", job.output, "--crop", "0:0:0:0", "-w", job.width, "-l", job.height,
            "--unsharp" if job.sharpen else "--no-unsharp", "-e", "x264", "--encoder-preset", job.encoder_preset,
            "-q", QUALITY]


def ffmpeg_command(job: Job) -> Command:
    filters = f"scale={job.width}:{job.height}:flags=bicubic:out_range=tv,format=yuv420p"
    filters += ",unsharp=7:7:0.25:7:7:0.25" if job.sharpen else ""
    return ["ffmpeg", "-v", "error", "-i", job.source, "-vf", filters, "-fps_mode", "passthrough", "-c:v", "libx264",
            "-preset", job.encoder_preset, "-crf", QUALITY, job.output]


def downshift(context: Context, backend: str = "auto") -> Contender:
    program = context.program("downshift")
    if backend == "auto":
        return Contender(DOWNSHIFT, lambda job: [program, *handbrake_flags(job)])
    name = f"{DOWNSHIFT}, " + ("GPU without NVDEC" if backend == "opencl" else f"no GPU ({backend})")
    return Contender(name, lambda job: [program, *handbrake_flags(job), "--backend", backend, "--disable-hw-decoding"])


def peers() -> list[Contender]:
    found = [Contender(FFMPEG, ffmpeg_command)]
    if shutil.which(HANDBRAKE):
        found.append(Contender(HANDBRAKE, lambda job: [HANDBRAKE, *handbrake_flags(job)]))
    return found


def best_of(rounds: int, entries: dict[str, tuple[Contender, Job]]) -> dict[str, Cost]:
    """The entries take turns, so that a busy spell does not fall on one of them alone."""
    costs = [{name: contender.run(job) for name, (contender, job) in entries.items()} for _ in range(rounds)]
    return {name: min(one_round[name] for one_round in costs) for name in entries}
