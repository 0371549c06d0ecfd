"""Many short clips in one command, beside a shell loop."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

from benchmarks import clips
from benchmarks.contenders import DOWNSHIFT, HANDBRAKE, QUALITY
from benchmarks.context import BenchError, Context
from benchmarks.measure import Command, cost_of
from benchmarks.report import print_table

SECONDS = 2
LOOP = 'from=$1 to=$2; shift 2; for f in "$from"/*; do "$@" -i "$f" -o "$to/${f##*/}" || exit; done'


def folder(context: Context) -> None:
    """A folder of 2-second clips with sound, 1080p to 720p with x264 and AAC, beside a shell loop over the files."""
    source, output = context.scratch / "clips", context.scratch / "converted"
    source.mkdir(exist_ok=True)
    clip = clips.film(context, SECONDS)
    names = [f"{number}.mp4" for number in range(context.clip_count)]
    for name in names:
        shutil.copy(clip, source / name)
    expected = clips.Video("h264", 1280, 720, clips.probe(clip).frames)

    flags = ["--crop", "0:0:0:0", "-w", expected.width, "-l", expected.height, "-e", "x264", "-q", QUALITY,
             "--encoder-preset", context.encoder_presets[0], "-E", "av_aac", "-B", 160]
    entrants: dict[str, Command] = {DOWNSHIFT: [context.program("downshift"), "-i", source, "-o", output, *flags]}
    if shutil.which(HANDBRAKE):
        entrants[f"a loop over {HANDBRAKE}"] = ["sh", "-c", LOOP, "sh", source, output, HANDBRAKE, *flags]

    costs = {}
    for name, command in entrants.items():
        shutil.rmtree(output, ignore_errors=True)
        output.mkdir()
        costs[name] = cost_of(command)
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            if set(pool.map(clips.probe, [output / file for file in names])) != {expected}:
                raise BenchError(f"{name} did not write every frame of every clip")
    print_table(["program", "seconds", "CPU seconds", "peak MB", "times Downshift's time"],
                [[name, f"{cost.seconds:.1f}", f"{cost.cpu_seconds:.1f}", f"{cost.peak_bytes / 1e6:.0f}",
                  f"{cost.seconds / costs[DOWNSHIFT].seconds:.1f}"] for name, cost in costs.items()])
    print(f"\n{len(names)} clips, at x264 preset {context.encoder_presets[0]}.")
