"""Whole processes beside their peers. Each part's docstring is printed above its table."""

from benchmarks import clips
from benchmarks.contenders import FFMPEG, HANDBRAKE, QUALITY, Job, best_of, downshift, peers
from benchmarks.context import Context
from benchmarks.report import print_table

STARTUP_ROUNDS = 15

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


def job(context: Context) -> None:
    """The main job, 4K to 1080p with unsharp and x264: frames a second of the whole process."""
    rivals = peers()
    contenders = [*(downshift(context, backend) for backend in context.backends), *rivals]
    rows = []
    for preset in context.encoder_presets:
        work = main_job(context, context.frames, preset)
        costs = best_of(context.rounds, {each.name: (each, work) for each in contenders})
        rows += [[name, preset, f"{work.frames / cost.seconds:.1f}", f"{cost.cpu_seconds * 1000 / work.frames:.1f}",
                  *(f"{costs[rival.name].seconds / cost.seconds:.2f}" for rival in rivals)]
                 for name, cost in costs.items()]
    print_table(["program", "x264 preset", "fps", "CPU ms a frame", *(f"times {each.name}" for each in rivals)], rows)
    print(f"\nSource: {clips.describe(context, work.source)}. {context.frames} frames, CRF {QUALITY}, "
          f"best of {context.rounds}.")
