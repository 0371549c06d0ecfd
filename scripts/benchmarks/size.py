"""How near --target-size comes, and how often it has to correct itself."""

import json
import statistics
from pathlib import Path
from typing import Any

from benchmarks.clips import synthetic
from benchmarks.context import BenchError, Context
from benchmarks.measure import output_of
from benchmarks.report import print_table

ENCODERS = (("x264", "veryfast"), ("x265", "ultrafast"), ("svt_av1", "12"), ("VP9", "veryfast"))
SHARES = (0.6, 1.2)
LEAST_FILL = 0.93


def encode(context: Context, source: Path, *options: object) -> tuple[int, Any]:
    """Gives the size of the file, and the statistics."""
    output = context.scratch / "out.mp4"
    text = output_of(context.program("downshift"), "-i", source, "-o", output, "-X", 320, "-Y", 240, "--non-anamorphic",
                     "-B", 32, "-6", "mono", "--stats=json", *options)
    return output.stat().st_size, json.loads(text[text.index("{"):])


def targets(context: Context, source: Path) -> list[int]:
    """Around what x264 takes at a high quality, with room for the least that is allowed."""
    natural, _ = encode(context, source, "-q", 18, "--encoder-preset", "veryfast")
    seconds = float(output_of("ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0",
                              context.scratch / "out.mp4"))
    return sorted({int(max(share * natural, 3000 + 11000 * seconds)) for share in SHARES})


def size(context: Context) -> None:
    """Size of the file over --target-size, and the corrections that it took, at up to 320x240."""
    sources = context.scenes or [synthetic(context, 640, 360, context.frames)]
    jobs = [(source, target) for source in sources for target in targets(context, source)]
    rows, oversize = [], False
    for encoder, preset in ENCODERS:
        fills, corrections = [], []
        for source, target in jobs:
            made, stats = encode(context, source, "-e", encoder, "--encoder-preset", preset,
                                 "--target-size", f"{target}B")
            fills.append(made / target)
            corrections.append(stats["TargetSize"]["Corrections"])
        oversize |= max(fills) > 1
        rows.append([f"{encoder} {preset}", str(len(jobs)),
                     *(f"{fill:.1%}" for fill in (min(fills), statistics.median(fills), max(fills))),
                     str(sum(fill < LEAST_FILL for fill in fills)), str(sum(map(bool, corrections))),
                     str(max(corrections))])
    print_table(["encoder", "jobs", "least", "median", "most", f"under {LEAST_FILL:.0%}", "corrected",
                 "most corrections"], rows)
    if oversize:
        raise BenchError("a file is larger than its target")
