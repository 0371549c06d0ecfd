"""How often the ranges of --estimate hold, how wide they are, and what they cost."""

import itertools
import json
import random
import statistics
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks import films
from benchmarks.context import BenchError, Context
from benchmarks.measure import cost_of, output_of
from benchmarks.report import print_table

LONG_MINUTES = 30
KINDS = ("mastered.mp4", "recorded.mp4", "mastered.mkv", "recorded.ts", "mastered.mp4")

LONG_JOBS = (
    "-q 22 --encoder-preset veryfast -E copy",
    "-q 22 --encoder-preset medium -w 320 -l 180 -E copy",
    "-b 700 -2 --encoder-preset superfast -E copy",
    "-q 25 --encoder-preset faster -E av_aac",
)
SHORT_JOBS = (
    "-q 22 --encoder-preset veryfast -E copy",
    "-q 20 --encoder-preset medium -E copy",
    "-q 28 -e x265 --encoder-preset ultrafast -a none",
    "-q 27 --encoder-preset fast -E av_aac",
    "-b 600 --no-two-pass --encoder-preset veryfast -E copy",
    "-q 35 -e svt_av1 --encoder-preset 11 -E copy",
    "-q 18 --encoder-preset faster --start-at seconds:20 --stop-at seconds:200 -E copy",
    "--target-size 25MB --encoder-preset veryfast -E copy",
    "-q 24 --encoder-preset slow -w 320 -l 180 -a none",
    "-q 33 -e VP9 --encoder-preset veryfast -w 256 -l 144 -a none",
    "-e copy -E copy",
)


class Outcome(NamedTuple):
    low: float
    likely: float
    high: float
    real: float

    def holds(self) -> bool:
        return self.low <= self.real <= self.high

    def describe(self, unit: float) -> str:
        return (f"{self.low / unit:.1f} to {self.high / unit:.1f} ({self.likely / unit:.1f}): {self.real / unit:.1f}"
                + ("" if self.holds() else " missed"))


class Trial(NamedTuple):
    is_long: bool
    size: Outcome
    time: Outcome
    samples: int
    share: float  # Of the job's time, both as whole processes.


def try_job(context: Context, film: Path, options: str, is_long: bool) -> Trial:
    output = context.scratch / "estimated.mkv"
    command = [context.program("downshift"), "-i", film, "-o", output, "--crop", "0:0:0:0", *options.split()]
    started = time.perf_counter()
    text = output_of(*command, "--estimate", "--json")
    spent = time.perf_counter() - started
    estimate, _ = json.JSONDecoder().raw_decode(text.partition("\nEstimate: ")[2])
    seconds = cost_of(command).seconds
    size = output.stat().st_size
    output.unlink()

    def outcome(key: str, real: float) -> Outcome:
        return Outcome(estimate[key]["Low"], estimate[key]["Likely"], estimate[key]["High"], real)

    return Trial(is_long, outcome("Bytes", size), outcome("Seconds", seconds), estimate["Samples"], spent / seconds)


def summarize(name: str, trials: list[Trial]) -> list[str]:
    row = [name]
    for outcomes in ([trial.size for trial in trials], [trial.time for trial in trials]):
        row += [f"{sum(each.holds() for each in outcomes)} of {len(outcomes)}",
                f"{statistics.median((each.high - each.low) / each.real for each in outcomes):.0%}",
                f"{statistics.median(abs(each.likely / each.real - 1) for each in outcomes):.0%}"]
    shares = [trial.share for trial in trials]
    return [*row, f"{statistics.median(shares):.1%}", f"{max(shares):.1%}"]


def estimate(context: Context) -> None:
    """--estimate beside the job itself, each time on a new film of 448x252. Widths and errors are medians."""
    deadline = time.monotonic() + context.time_limit
    dice = random.Random(" ".join(path.name for path in context.scenes))
    shots = films.stock(context, dice)
    long_minutes = context.minutes or LONG_MINUTES
    short_minutes = long_minutes / 6
    long_jobs = ((options, long_minutes) for options in itertools.cycle(LONG_JOBS))
    short_jobs = ((options, short_minutes) for options in itertools.cycle(SHORT_JOBS))
    jobs = itertools.chain.from_iterable(zip(long_jobs, *[short_jobs] * (0 if context.long_only else 3)))
    trials, failures = [], []
    print("| film | job | samples | MB (likely): real | seconds (likely): real | share of the time |")
    print("|---" * 6 + "|")
    for (options, minutes), kind in zip(jobs, itertools.cycle(KINDS)):
        if time.monotonic() > deadline:
            break
        film = films.splice(context, shots, dice, 60 * minutes, kind)
        try:
            trial = try_job(context, film, options, minutes == long_minutes)
        except BenchError as failure:
            failures.append(str(failure))
            cells = "failed | | |"
        else:
            trials.append(trial)
            cells = f"{trial.samples} | {trial.size.describe(1e6)} | {trial.time.describe(1)} | {trial.share:.1%}"
        print(f"| {minutes:g} min, {kind} | `{options}` | {cells} |", flush=True)
    print()
    groups = {f"{long_minutes} min": [trial for trial in trials if trial.is_long],
              f"{short_minutes:g} min": [trial for trial in trials if not trial.is_long], "all": trials}
    print_table(["films", "size held", "width", "error", "time held", "width", "error", "share of the time", "at most"],
                [summarize(name, group) for name, group in groups.items() if group])
    if failures:
        raise BenchError("\n".join(failures))
