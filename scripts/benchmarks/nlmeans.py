"""NLMeans at 1080p beside its peers. Each part's docstring is printed above its table."""

import shutil

from benchmarks import clips
from benchmarks.contenders import DOWNSHIFT, HANDBRAKE, Contender, Job, best_of, handbrake_flags
from benchmarks.context import BenchError, Context
from benchmarks.measure import Command, Cost, cost_of, output_of
from benchmarks.report import print_table

WIDTH, HEIGHT = 1920, 1080
MEDIUM = "--nlmeans=medium"
PLAIN = "--no-nlmeans"
CPU_FRAMES = 60

# FFmpeg runs twice, and the difference leaves its start out.
FFMPEG_FRAMES = (50, 650)


def with_and_without(context: Context, job: Job, programs: dict[str, Command]) -> dict[str, tuple[Cost, Cost]]:
    def contender(name: str, flag: str) -> Contender:
        return Contender(name, lambda job: [*programs[name], *handbrake_flags(job), flag])

    costs = best_of(context.rounds, {f"{name} {flag}": (contender(name, flag), job)
                                     for name in programs for flag in (MEDIUM, PLAIN)})
    return {name: (costs[f"{name} {MEDIUM}"], costs[f"{name} {PLAIN}"]) for name in programs}


def cpu(context: Context) -> None:
    """NLMeans medium at 1080p on the CPU: what it adds to a job with x264 ultrafast, beside HandBrakeCLI."""
    programs: dict[str, Command] = {DOWNSHIFT: [context.program("downshift"), "--backend", "simd"]}
    if shutil.which(HANDBRAKE):
        programs[HANDBRAKE] = [HANDBRAKE]
    source = clips.synthetic(context, WIDTH, HEIGHT, CPU_FRAMES)
    job = Job(source, context.scratch / "out.mp4", CPU_FRAMES, WIDTH, HEIGHT, "ultrafast", sharpen=False)
    costs = with_and_without(context, job, programs)
    added = {name: (denoised.cpu_seconds - plain.cpu_seconds) * 1000 / job.frames
             for name, (denoised, plain) in costs.items()}
    print_table(["program", "fps of the job", "CPU ms a frame", "of which the filter", f"times {DOWNSHIFT}'s"],
                [[name, f"{job.frames / cost.seconds:.1f}", f"{cost.cpu_seconds * 1000 / job.frames:.1f}",
                  f"{added[name]:.1f}", f"{added[name] / added[DOWNSHIFT]:.1f}"] for name, (cost, _) in costs.items()])
    print(f"\nSource: a synthetic clip of {job.frames} frames. Best of {context.rounds}.")


def ffmpeg_opencl_seconds(frames: int) -> float:
    return cost_of(["ffmpeg", "-v", "error",
                    "-init_hw_device", "opencl=gpu:,device_type=gpu", "-filter_hw_device", "gpu",
                    "-f", "lavfi", "-i", f"testsrc2={WIDTH}x{HEIGHT},format=yuv420p,trim=end_frame=1,loop=-1:1",
                    "-vf", "hwupload,nlmeans_opencl=s=6:p=7:r=3,hwdownload,format=yuv420p", "-frames:v", frames,
                    "-f", "null", "-"]).seconds


def device(context: Context) -> None:
    """NLMeans on one 1080p frame, patch 7 and range 3, from host memory and back, beside FFmpeg's nlmeans_opencl."""
    print(output_of(context.program("test/bench/nlmeans")), end="")
    few, many = FFMPEG_FRAMES
    try:
        ffmpeg_opencl_seconds(1)  # Untimed: it fills the driver's cache of programs.
    except BenchError:
        print("| FFmpeg's nlmeans_opencl skipped: it cannot run on a GPU here | | | |")
        return
    rate = (many - few) / (ffmpeg_opencl_seconds(many) - ffmpeg_opencl_seconds(few))
    print(f"| FFmpeg's nlmeans_opencl | {rate:.0f} | | |")


def job(context: Context) -> None:
    """A 1080p film with x264 veryfast, with NLMeans medium and without: the whole process."""
    source = clips.film(context, context.film_seconds)
    work = Job(source, context.scratch / "out.mp4", clips.probe(source).frames, WIDTH, HEIGHT, sharpen=False)
    program = context.program("downshift")
    cost_of([program, *handbrake_flags(work), MEDIUM])  # Untimed: it fills the cache of compiled kernels.
    denoised, plain = with_and_without(context, work, {DOWNSHIFT: [program]})[DOWNSHIFT]
    print_table(["filter", "fps", "CPU ms a frame", "of the speed without"],
                [[name, f"{work.frames / cost.seconds:.1f}", f"{cost.cpu_seconds * 1000 / work.frames:.1f}",
                  f"{plain.seconds / cost.seconds:.0%}"] for name, cost in (("none", plain), (MEDIUM, denoised))])
    footage = context.footage.name if context.footage else "a synthetic clip"
    print(f"\nSource: {footage}, looped and enlarged, with grain. {work.frames} frames; best of {context.rounds}.")
