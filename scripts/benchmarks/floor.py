"""x264 alone on the main job's finished pictures, with enough instances to fill the machine."""

import os
from dataclasses import replace
from pathlib import Path

from benchmarks import clips
from benchmarks.contenders import QUALITY, Job, handbrake_flags
from benchmarks.context import Context
from benchmarks.measure import Cost, cost_of, output_of

NAME = "x264 alone (the floor)"

# Which is fastest depends on the machine, so each is tried: (share of the cores, threads), for each instance.
ARRANGEMENTS = [(3 / 8, 6), (3 / 4, 2)]

# Enough for a short clip to go round once, and for a long one not to fit in a cache.
MAX_PICTURES = 240


def finished_pictures(context: Context, job: Job) -> Path:
    count = min(clips.probe(clips.main_source(context)).frames, MAX_PICTURES)
    lossless = replace(job, source=clips.looped(context, count), output=context.scratch / "finished.mp4")
    if not lossless.output.exists():
        output_of(context.program("downshift"), *handbrake_flags(lossless), "-q", 0, "--encoder-preset", "ultrafast")
    return clips.made_once(context.scratch / "finished.nv12", "-i", lossless.output, "-fps_mode", "passthrough",
                           "-pix_fmt", "nv12", "-f", "rawvideo")


class Floor:
    """The first run tries every arrangement, and later ones keep to the best."""

    def __init__(self, context: Context, job: Job) -> None:
        self.job = job
        self.program = context.program("test/bench/floor")
        self.pictures = finished_pictures(context, job)
        self.arrangements = ARRANGEMENTS

    def run(self) -> Cost:
        """The cost of the job's number of frames."""
        cost, best = min((self.run_as(*each), each) for each in self.arrangements)
        self.arrangements = [best]
        return cost

    def run_as(self, share: float, threads: int) -> Cost:
        job = self.job
        instances = max(1, round(len(os.sched_getaffinity(0)) * share))
        frames_each = -(-job.frames // instances)
        cost = cost_of([self.program, self.pictures, job.width, job.height, job.encoder_preset, QUALITY, instances,
                        threads, frames_each])
        scale = job.frames / (frames_each * instances)
        return Cost(cost.seconds * scale, cost.cpu_seconds * scale, cost.peak_bytes)
