"""Long films whose content changes over time, spliced without encoding from a stock of shots."""

import math
import os
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.clips import made_once
from benchmarks.context import Context
from benchmarks.measure import output_of

WIDTH, HEIGHT, RATE = 448, 252, 24
SHOT_COUNT = 64
REEL_FRAMES = 4 * RATE
DRAWN = ("testsrc2=960x540", "mandelbrot=480x270", "life=s=240x136:mold=10:seed=1",
         "gradients=960x540:speed=0.05:seed=1")


class Shot(NamedTuple):
    seconds: int
    mastered: Path  # At a constant quality, with few keyframes.
    recorded: Path  # At a constant bit rate, as a camera's: its packets tell little of the pictures.


def reel(context: Context, index: int, source: list[str]) -> Path:
    """Forwards and then backwards, so that it loops without a cut."""
    graph = (f"trim=end_frame={REEL_FRAMES},scale={WIDTH * 3 // 2}:{HEIGHT * 3 // 2},setsar=1,format=yuv420p,"
             f"split[ahead][back];[back]reverse[back];[ahead][back]concat,settb=1/{RATE},setpts=N")
    return made_once(context.scratch / f"stock-reel-{index}.mkv", *source, "-an", "-sn", "-vf", graph, "-r", RATE,
                     "-c:v", "libx264", "-preset", "ultrafast", "-crf", 12)


def shoot(context: Context, reels: list[Path], seed: float) -> Shot:
    """A piece of a reel with a framing, a camera movement, a light and a grain of its own."""
    dice = random.Random(seed)
    seconds, zoom, pan = dice.choice((2, 3, 4, 5, 7, 10, 16)), dice.uniform(0.5, 0.9), dice.choice((0, 0, 0.2, 1))
    graph = (f"crop=iw*{zoom}:ih*{zoom}:(iw-ow)*(1+sin({dice.uniform(0, 6)}+{pan}*t))/2:(ih-oh)*{dice.random()},"
             f"scale={WIDTH}:{HEIGHT},setsar=1,eq=contrast={dice.uniform(0.5, 1.3)},"
             f"noise=c0_strength={dice.choice((0, 0, 2, 4, 7))}:c0_flags=t")
    shot = Shot(seconds, context.scratch / f"mastered-{seed}.mp4", context.scratch / f"recorded-{seed}.mp4")
    common = ("-vf", graph, "-frames:v", seconds * RATE, "-c:v", "libx264", "-preset", "superfast", "-threads", 1,
              "-x264-params", "stitchable=1")
    bits = WIDTH * HEIGHT * 8
    output_of("ffmpeg", "-v", "error", "-stream_loop", -1, "-i", dice.choice(reels),
              *common, "-crf", dice.uniform(17, 21), "-g", 10 * RATE, shot.mastered,
              *common, "-b:v", bits, "-maxrate", bits, "-bufsize", bits, "-g", RATE, shot.recorded)
    return shot


def stock(context: Context, dice: random.Random) -> list[Shot]:
    """From the calmest to the busiest."""
    sources = [["-i", str(path.resolve())] for path in context.scenes] + [["-f", "lavfi", "-i", s] for s in DRAWN]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        reels = list(pool.map(lambda pair: reel(context, *pair), enumerate(sources)))
        shots = list(pool.map(lambda seed: shoot(context, reels, seed), [dice.random() for _ in range(SHOT_COUNT)]))
    return sorted(shots, key=lambda shot: shot.mastered.stat().st_size / shot.seconds)


def splice(context: Context, shots: list[Shot], dice: random.Random, seconds: float, kind: str) -> Path:
    """A new film in place of the last, in calm and busy acts. `kind` is a member of Shot and an extension."""
    member, extension = kind.split(".")
    lines, length, act_end, mood, last = [], 0, 0.0, 0.0, None
    while length < seconds:
        if length >= act_end:
            act_end, mood = length + dice.uniform(0.05, 0.3) * seconds, dice.random()
        shot = shots[math.floor(dice.gauss(mood, 0.15) * len(shots)) % len(shots)]
        if shot != last:
            lines.append(f"file {getattr(shot, member).name}\n")
            length, last = length + shot.seconds, shot
    script, film = context.scratch / "shots.txt", context.scratch / f"spliced.{extension}"
    script.write_text("".join(lines))
    sound = made_once(context.scratch / "stock-sound.m4a", "-f", "lavfi", "-i",
                      "anoisesrc=color=pink:seed=1:duration=20,tremolo=0.3:0.9", "-ac", 2)
    output_of("ffmpeg", "-v", "error", "-y", "-f", "concat", "-i", script, "-stream_loop", -1, "-i", sound,
              "-t", length, "-c", "copy", film)
    return film
