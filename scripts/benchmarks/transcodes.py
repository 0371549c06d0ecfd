"""Whole processes beside their peers. Each part's docstring is printed above its table."""

import statistics

from benchmarks import clips, floor
from benchmarks.chart import bar_chart
from benchmarks.contenders import DOWNSHIFT, FFMPEG, HANDBRAKE, QUALITY, Job, best_of, downshift, peers
from benchmarks.context import Context
from benchmarks.measure import Cost, typical
from benchmarks.report import print_table

STARTUP_ROUNDS = 15
SHORT_SECONDS = 5
SHORT_ROUNDS = 3

# Enough for Downshift to move to the GPU.
WARM_UP_FRAMES = 1200

# HandBrakeCLI finds no title in a shorter file.
HANDBRAKE_FEWEST_FRAMES = 2


def main_job(context: Context, frames: int, encoder_preset: str = "veryfast") -> Job:
    return Job(clips.looped(context, frames), context.scratch / "out.mp4", frames, 1920, 1080, encoder_preset)


def startup(context: Context) -> None:
    """A one-frame job, 1280x720 to 640x360 with unsharp: the time of the whole process."""
    def shortest_job(frames: int) -> Job:
        return Job(clips.synthetic(context, 1280, 720, frames), context.scratch / "out.mp4", frames, 640, 360)

    entries = {each.name: (each, shortest_job(HANDBRAKE_FEWEST_FRAMES if each.name == HANDBRAKE else 1))
               for each in [downshift(context), *peers()]}
    costs = best_of(STARTUP_ROUNDS, entries)
    print_table(["program", "frames", "ms", "CPU ms", "times FFmpeg's time"],
                [[name, str(entries[name][1].frames), f"{cost.seconds * 1000:.0f}", f"{cost.cpu_seconds * 1000:.0f}",
                  f"{cost.seconds / costs[FFMPEG].seconds:.2f}"] for name, cost in costs.items()])
    print(f"\nBest of {STARTUP_ROUNDS}." + (f" {HANDBRAKE} refuses a one-frame file." if HANDBRAKE in costs else ""))


def memory(context: Context) -> None:
    """Peak resident memory of the main job, 4K to 1080p, on two cores, at two lengths."""
    jobs = [main_job(context, frames) for frames in (context.frames, 3 * context.frames)]
    contenders = [downshift(context), *(peer for peer in peers() if peer.name == HANDBRAKE)]
    print_table(["program", *(f"MB, {each.frames} frames" for each in jobs)],
                [[contender.name, *(f"{contender.run(each, cores=2).peak_bytes / 1e6:.0f}" for each in jobs)]
                 for contender in contenders])
    print(f"\nSource: {clips.describe(context, jobs[0].source)}. A MB is a million bytes.")


def print_race(title: str, races: dict[str, tuple[int, dict[str, Cost]]]) -> None:
    """Each race is a number of frames, and what they cost each program."""
    yardsticks = [name for name in (FFMPEG, HANDBRAKE) if name in next(iter(races.values()))[1]]
    print_table([title, "program", "fps", "CPU ms a frame", "peak MB", *(f"times {name}" for name in yardsticks)],
                [[race, name, f"{frames / cost.seconds:.1f}", f"{cost.cpu_seconds * 1000 / frames:.1f}",
                  f"{cost.peak_bytes / 1e6:.0f}",
                  *(f"{costs[other].seconds / cost.seconds:.2f}" for other in yardsticks)]
                 for race, (frames, costs) in races.items() for name, cost in costs.items()])


def print_shares(turns: dict[str, list[tuple[Cost, Cost]]]) -> None:
    """Each turn is a run of the floor and the run of ours straight after it."""
    shares = {preset: [lowest.seconds / ours.seconds for lowest, ours in pairs] for preset, pairs in turns.items()}
    print_table(["x264 preset", "share of the floor, median", "each round", "seconds, floor / ours"],
                [[preset, f"{statistics.median(each):.1%}", ", ".join(f"{share:.1%}" for share in each),
                  ", ".join(f"{lowest.seconds:.2f} / {ours.seconds:.2f}" for lowest, ours in turns[preset])]
                 for preset, each in shares.items()])


def job(context: Context) -> None:
    """The main job, 4K to 1080p with unsharp and x264: frames a second of the whole process."""
    ours, *others = [*(downshift(context, backend) for backend in context.backends),
                     *(peers() if context.with_peers else [])]
    # Untimed: it fills the cache of compiled kernels.
    ours.run(main_job(context, min(context.frames, WARM_UP_FRAMES), "ultrafast"))
    races, turns = {}, {}
    for preset in context.encoder_presets:
        work = main_job(context, context.frames, preset)
        # In turns, since a shared machine's speed drifts by more than the two differ.
        lowest = floor.Floor(context, work)
        turns[preset] = [(lowest.run(), ours.run(work)) for _ in range(context.rounds)]
        floor_cost, our_cost = map(typical, zip(*turns[preset]))
        races[preset] = (work.frames, {ours.name: our_cost, **{each.name: each.run(work) for each in others},
                                       floor.NAME: floor_cost})
    print_race("x264 preset", races)
    print()
    print_shares(turns)
    print(f"\nSource: {clips.describe(context, work.source)}. {context.frames} frames, CRF {QUALITY}. "
          f"{ours.name} and the floor in turns, median of {context.rounds}; any other once.")

    if context.chart:
        rates = {f"x264 {preset}": {name: frames / cost.seconds for name, cost in costs.items()}
                 for preset, (frames, costs) in races.items()}
        context.chart.write_text(bar_chart("4K to 1080p with unsharp, whole process", rates, DOWNSHIFT))


def film(context: Context) -> None:
    """An ordinary film and a short clip, 1080p to 720p with x264 medium and AAC: the whole process."""
    contenders = [downshift(context), *(peers() if context.with_peers else [])]
    races = {}
    for seconds, rounds in ((context.film_seconds, context.rounds), (SHORT_SECONDS, SHORT_ROUNDS)):
        source = clips.film(context, seconds)
        work = Job(source, context.scratch / "out.mp4", clips.probe(source).frames, 1280, 720, "medium", sharpen=False)
        races[f"{seconds} s"] = (work.frames, best_of(rounds, {each.name: (each, work) for each in contenders}))
    print_race("length", races)
    footage = context.footage.name if context.footage else "a synthetic clip"
    print(f"\nSource: {footage}, looped and enlarged, with grain and a keyframe every 10 s. CRF {QUALITY}; "
          f"best of {context.rounds}, and of {SHORT_ROUNDS} for the short one.")
