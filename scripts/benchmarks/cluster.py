"""The steps of a long film on one machine, and what they foretell for many. docs/cluster.md gives the method."""

from __future__ import annotations

import json
import math
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks import clips
from benchmarks.context import BenchError, Context
from benchmarks.measure import Cost, cost_of, output_of
from benchmarks.projection import Machine, round_seconds
from benchmarks.report import print_table

MINUTES = 120
RATE = 24
SOURCE_BIT_RATE = "8M"
MACHINES = 10, 100
SOUND = "-E", "av_aac", "-B", 160, "--mixdown", "stereo"
VIDEO = "--crop", "0:0:0:0", "--no-opencl", "-e", "x264"
SLOW = *VIDEO, "-q", 22, "--encoder-preset", "slow"
SHORT = "--short-segments"
SOUND_TASK, FIRST_VIDEO_TASK = 1, 2
CORES = len(os.sched_getaffinity(0))
SLOTS = math.ceil(CORES / 2)  # Two cores for a task.


class Plan:
    def __init__(self, context: Context, name: str, source: Path, *options: object) -> None:
        self.program, self.output = context.program("downshift"), context.scratch / f"{name}.mp4"
        self.path = self.output.with_suffix(".plan")
        self.cost = cost_of([self.program, "-i", source, "-o", self.output, *SOUND, *options,
                             "--write-plan", self.path])
        self.content = json.loads(self.path.read_text())

    def lengths(self, seconds: int) -> list[float]:
        """Of the segments, in seconds."""
        ticks = self.content["Length"]
        return [(each.get("End", ticks) - each["Start"]) * seconds / ticks for each in self.content["Segments"]]

    def task(self, number: int) -> Cost:
        return cost_of([self.program, "--plan", self.path, "--task", number])

    def run(self, numbers: range) -> list[Cost]:
        """All at once."""
        with ThreadPoolExecutor(len(numbers)) as pool:
            return list(pool.map(self.task, numbers))


class Sample(NamedTuple):
    machine: Machine
    cpu_pace: float  # CPU seconds for a second of video on a full machine, without the tasks' start-up.
    bytes_a_second: float


def make_sources(context: Context, seconds: int) -> tuple[Path, Path]:
    """The film; and a stand-in with the same sound and as many frames, which are tiny and of noise."""
    footage = context.footage or clips.synthetic(context, 1280, 720, 300)
    picture = clips.made_once(context.scratch / "cluster-picture.mp4", "-stream_loop", -1, "-i", footage.resolve(),
                              "-an", "-t", context.film_seconds, "-r", RATE, "-vf",
                              f"setpts=N/{RATE}/TB,scale=1920:1080,format=yuv420p,noise=c0_strength=3:c0_flags=t",
                              "-c:v", "libx264", "-preset", "veryfast", "-b:v", SOURCE_BIT_RATE, "-g", 2 * RATE)
    noise = clips.made_once(context.scratch / "cluster-noise.mp4", "-f", "lavfi", "-i",
                            f"color=gray:64x36:{RATE},noise=alls=100:allf=t", "-t", 2, "-c:v", "libx264", "-crf", 35)
    channels = "".join(f"anoisesrc=color=pink:amplitude=0.3:seed={seed}[{seed}];" for seed in range(1, 7))
    sound = clips.made_once(context.scratch / "cluster-sound.ac3", "-f", "lavfi", "-i",
                            f"{channels}[1][2][3][4][5][6]join=6:5.1", "-t", context.film_seconds, "-b:a", "448k")

    def loop(video: Path) -> Path:
        return clips.made_once(video.with_suffix(".looped.mp4"), "-stream_loop", -1, "-i", video, "-stream_loop", -1,
                               "-i", sound, "-c", "copy", "-t", seconds)

    with ThreadPoolExecutor() as pool:
        film, stand_in = pool.map(loop, (picture, noise))
    os.sync()  # Or the disk would be busy with them during the plan.
    return film, stand_in


def sample_tasks(plan: Plan, lengths: list[float]) -> Sample:
    """One task alone, then half a machine of them, then a full one."""
    counts = sorted({1, math.ceil(SLOTS / 2), SLOTS})
    if sum(counts) >= len(lengths):
        raise BenchError("the film is too short to sample; give more --minutes")
    batches, taken = [], 0
    for count in counts:
        first = FIRST_VIDEO_TASK + taken
        batches.append((plan.run(range(first, first + count)), sum(lengths[taken:taken + count])))
        taken += count

    start_up = plan.task(FIRST_VIDEO_TASK)  # It finds its work done.
    pace = {len(costs): sum(cost.seconds - start_up.seconds for cost in costs) / video for costs, video in batches}
    costs, video = batches[-1]
    size = sum(path.stat().st_size for path in Path(plan.content["Folder"]).glob("?????.segment"))
    cpu_pace = sum(cost.cpu_seconds - start_up.cpu_seconds for cost in costs) / video
    return Sample(Machine(start_up.seconds, pace), cpu_pace, size / sum(lengths[:taken]))


def encode_stand_in(context: Context, source: Path, bytes_a_second: float) -> Plan:
    """Lossless, at the size of picture that takes as many bytes as the film does."""
    def options(width: int) -> list[object]:
        return [*VIDEO, "-q", 0, "--encoder-preset", "ultrafast", "-w", width, "-l", width, "--non-anamorphic",
                "--no-keep-display-aspect"]

    width, trial = 128, context.scratch / "cluster-trial.mp4"
    for _ in range(3):
        output_of(context.program("downshift"), "-i", source, "-o", trial, *options(width), "-a", "none",
                  "--stop-at", "seconds:2")
        width = 2 * round(width / 2 * (2 * bytes_a_second / trial.stat().st_size) ** 0.6)
    plan = Plan(context, "cluster-stand-in", source, *options(width), SHORT, "--plan-tasks", 2)
    plan.run(range(SOUND_TASK, FIRST_VIDEO_TASK + 2))
    return plan


def join(plan: Plan, frames: int) -> Cost:
    cost = cost_of([plan.program, "--plan", plan.path, "--join"])
    stated = output_of("ffprobe", "-v", "error", "-select_streams", "v", "-show_entries", "stream=nb_frames", "-of",
                       "csv=p=0", plan.output)
    if int(stated) < frames:
        raise BenchError("the joined file lacks frames")
    return cost


def cluster(context: Context) -> None:
    """A long 1080p film with 5.1 AC-3, to x264 slow and stereo AAC: the steps' times, and a projection from them."""
    started, seconds = time.monotonic(), 60 * (context.minutes or MINUTES)
    film, stand_in_source = make_sources(context, seconds)
    usual = Plan(context, "cluster-usual", film, *SLOW)
    short = Plan(context, "cluster-short", film, *SLOW, SHORT)
    print(f"The source has {film.stat().st_size / 1e9:.1f} GB, and was made and planned in "
          f"{time.monotonic() - started:.0f} s.\n", flush=True)

    with ThreadPoolExecutor() as pool:
        whole_sound = pool.submit(usual.task, SOUND_TASK)  # It runs beside other tasks in earnest, too.
        sample = sample_tasks(short, short.lengths(seconds))
        sound_in_pieces = short.task(SOUND_TASK)
        stand_in = encode_stand_in(context, stand_in_source, sample.bytes_a_second)
    joining = join(stand_in, seconds * RATE)

    costs = {"Plan": usual.cost, f"Plan, {SHORT}": short.cost, "Sound": whole_sound.result(),
             f"Sound, {SHORT}": sound_in_pieces, f"Join, of {stand_in.output.stat().st_size / 1e9:.2f} GB": joining}
    print_table(["Measured", "Seconds", "CPU seconds"],
                [[name, f"{cost.seconds:.1f}", f"{cost.cpu_seconds:.1f}"] for name, cost in costs.items()])
    machine, alone = sample.machine, sample.cpu_pace * seconds / CORES
    paces = ", ".join(f"{pace:.2f} s with {count}" for count, pace in machine.pace.items())
    print(f"\nA task starts in {machine.start_up:.2f} s. A second of video takes {paces} at once, and "
          f"{sample.cpu_pace:.1f} s of CPU. The video would have {sample.bytes_a_second * seconds / 1e9:.2f} GB, and "
          f"one machine would take at least {alone:.0f} s.\n")

    rows = []
    for name, plan, sound in ("Usual", usual, whole_sound.result()), (SHORT, short, sound_in_pieces):
        lengths, serial = plan.lengths(seconds), plan.cost.seconds + joining.seconds
        for machines in MACHINES:
            total, silent = (serial + round_seconds(machine, machines, lengths, each) for each in (sound.seconds, 0))
            rows.append([name, str(len(lengths)), str(machines), f"{total:.0f}", f"{alone / total:.1f}",
                         f"{alone / silent:.1f}"])
    print_table(["Projected", "Segments", "Machines", "Seconds", "Speed-up", "With no task for sound"], rows)
