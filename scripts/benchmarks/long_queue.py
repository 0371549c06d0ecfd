"""What a long queue leaves behind in a process."""

import json
import shutil
from pathlib import Path

from benchmarks import clips
from benchmarks.contenders import DOWNSHIFT, HANDBRAKE, Job, handbrake_flags
from benchmarks.context import BenchError, Context
from benchmarks.measure import Command, cost_of, output_of
from benchmarks.report import print_table

LENGTHS = 10, 200
FRAMES = 10


def peak_over_queue(program: str, job: Job, template: str, length: int) -> int:
    """It counts only if every job wrote a file, and the last has every frame."""
    folder = job.output.parent / "queue"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    outputs = [folder / f"{number}.mp4" for number in range(length)]
    entries = [json.loads(template)[0] for _ in outputs]
    for entry, output in zip(entries, outputs):
        entry["Job"]["Destination"]["File"] = str(output)
    file = folder / "queue.json"
    file.write_text(json.dumps(entries))

    cost = cost_of([program, "--queue-import-file", file], cores=2)
    if not all(map(Path.exists, outputs)) or clips.probe(outputs[-1]).frames != job.frames:
        raise BenchError(f"{program} did not finish the queue")
    return cost.peak_bytes


def queue(context: Context) -> None:
    """Peak resident memory over a queue of short jobs, 640x360 to 320x180 with unsharp, on two cores."""
    downshift = context.program("downshift")
    job = Job(clips.synthetic(context, 640, 360, FRAMES), context.scratch / "out.mp4", FRAMES, 320, 180)
    entrants: dict[str, tuple[str, Command]] = {
        DOWNSHIFT if backend == "auto" else f"{DOWNSHIFT}, {backend}": (downshift, ["--backend", backend])
        for backend in context.backends}
    if shutil.which(HANDBRAKE):
        entrants[HANDBRAKE] = HANDBRAKE, []

    rows = []
    for name, (program, flags) in entrants.items():
        template = output_of(downshift, *handbrake_flags(job), *flags, "--dry-run")
        peak_over_queue(program, job, template, 1)  # It fills the cache of compiled kernels.
        short, long = (peak_over_queue(program, job, template, length) for length in LENGTHS)
        rows.append([name, f"{short / 1e6:.1f}", f"{long / 1e6:.1f}",
                     f"{(long - short) / 1e3 / (LENGTHS[1] - LENGTHS[0]):.0f}"])
    print_table(["program", *(f"MB, {length} jobs" for length in LENGTHS), "kB more a job"], rows)
    print(f"\nEach job has {FRAMES} frames of a synthetic clip. A MB is a million bytes.")
