"""What cutting a job into segments costs in size and quality."""

import json
import math
import re
from pathlib import Path

from benchmarks.clips import made_once, probe
from benchmarks.contenders import QUALITY
from benchmarks.context import BenchError, Context
from benchmarks.measure import output_of
from benchmarks.report import print_table

WIDTH, HEIGHT = 256, 144
RATE, SECONDS = 24, 75
SLIDE_RATE, SLIDE_SHOW_SECONDS = 5, 1500
SHOT_SECONDS = (4.5, 2, 7, 3.25, 12.5, 1.5, 5.75)
SLIDE_SECONDS = (7, 23, 12, 41, 16)
MAX_GROWTH, MAX_LOSS_DB = 0.02, 0.1

STAND_INS = ("testsrc2=512x288", "mandelbrot=512x288")
X264 = ("-c:v", "libx264", "-preset", "veryfast", "-crf", 18, "-threads", 1)


def reels(context: Context) -> list[Path]:
    """Each piece of footage at twice the size, forwards and then backwards so that it loops without a cut."""
    inputs = [["-i", str(path.resolve())] for path in context.scenes] or [["-f", "lavfi", "-i", s] for s in STAND_INS]
    graph = (f"scale={2 * WIDTH}:{2 * HEIGHT},setsar=1,format=yuv420p,trim=end_frame={10 * RATE},"
             f"split[ahead][back];[back]reverse[back];[ahead][back]concat,setpts=N/{RATE}/TB")
    return [made_once(context.scratch / f"reel-{index}.y4m", *source, "-vf", graph, "-r", RATE)
            for index, source in enumerate(inputs)]


def edited(context: Context, name: str, lengths: tuple[float, ...], seconds: int, rate: int, still: bool) -> Path:
    """Shots from the reels in turn, each framed differently."""
    path = context.scratch / f"{name}.y4m"
    if path.exists():
        return path
    footage = [reel.read_bytes().split(b"FRAME\n")[1:] for reel in reels(context)]
    with path.open("wb") as file:
        file.write(f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F{rate}:1 Ip A1:1 C420mpeg2\n".encode())
        left, shot = seconds * rate, 0
        while left > 0:
            reel, count = footage[shot % len(footage)], min(left, round(lengths[shot % len(lengths)] * rate))
            frames = [window(reel[(shot * 37 + step) % len(reel)], shot) for step in range(1 if still else count)]
            file.writelines(frames * count if still else frames)
            left, shot = left - count, shot + 1
    return path


def window(picture: bytes, shot: int) -> bytes:
    """A quarter of a reel's picture, as a frame of a Y4M file."""
    left, top = shot * 74 % WIDTH, shot * 46 % HEIGHT
    rows, plane = [b"FRAME\n"], 0
    for divisor in (1, 2, 2):
        width, height = WIDTH // divisor, HEIGHT // divisor
        first = plane + top // divisor * 2 * width + left // divisor
        rows += [picture[start:start + width] for start in range(first, first + 2 * width * height, 2 * width)]
        plane += 4 * width * height
    return b"".join(rows)


def sources(context: Context) -> dict[str, Path]:
    film = edited(context, "film", SHOT_SECONDS, SECONDS, RATE, still=False)
    slides = edited(context, "slides", SLIDE_SECONDS, SLIDE_SHOW_SECONDS, SLIDE_RATE, still=True)
    recipes: dict[str, tuple[object, ...]] = {
        "Camera": ("-stream_loop", -1, "-i", reels(context)[0], "-t", SECONDS, "-s", f"{WIDTH}x{HEIGHT}",
                   "-g", RATE, "-sc_threshold", 0),
        "Film, keyframes at its scenes": ("-i", film, "-g", 10 * RATE),
        "Film, keyframes every 2 s": ("-i", film, "-g", 2 * RATE, "-sc_threshold", 0),
        "Slide show": ("-i", slides),
    }
    return {name: made_once(context.scratch / f"segments-{index}.mp4", *recipe, *X264)
            for index, (name, recipe) in enumerate(recipes.items())}


def luma_psnr(output: Path, source: Path) -> float:
    """Of the mean squared error over all frames."""
    log = output_of("ffmpeg", "-v", "error", "-i", output, "-i", source, "-lavfi", "psnr,metadata=print:file=-",
                    "-f", "null", "-")
    errors = [float(error) for error in re.findall(r"lavfi\.psnr\.mse\.y=(\S+)", log)]
    if not len(errors) == probe(output).frames == probe(source).frames:
        raise BenchError(f"the output does not have the frames of {source.name}")
    return 10 * math.log10(255 ** 2 * len(errors) / sum(errors))


def encode(context: Context, source: Path, preset: str, *options: str) -> tuple[int, int, float]:
    """Gives the number of segments, the bytes of video and the PSNR."""
    output = context.scratch / "out.mp4"
    stats = output_of(context.program("downshift"), "-i", source, "-o", output, "--crop", "0:0:0:0", "-q", QUALITY,
                      "--encoder-preset", preset, "--stats=json", *options)
    count = json.loads(stats[stats.index("{"):])["Segments"]["Count"]
    sizes = output_of("ffprobe", "-v", "error", "-show_entries", "packet=size", "-of", "default=nk=1:nw=1", output)
    return count, sum(map(int, sizes.split())), luma_psnr(output, source)


def segments(context: Context) -> None:
    """Size of the video and luma PSNR of a job in segments, against --no-segments."""
    compare(context, [("x264", preset) for preset in context.encoder_presets], sources(context))


def joins(context: Context) -> None:
    """The same for the encoders beside x264, which are slower, on the first two sources."""
    compare(context, [("x265", "veryfast"), ("svt_av1", "10"), ("VP9", "veryfast")],
            dict(list(sources(context).items())[:2]))


def compare(context: Context, encoders: list[tuple[str, str]], clips: dict[str, Path]) -> None:
    rows, misses = [], []
    for name, source in clips.items():
        cells = []
        for encoder, preset in encoders:
            count, size, psnr = encode(context, source, preset, "-e", encoder)
            _, whole_size, whole_psnr = encode(context, source, preset, "-e", encoder, "--no-segments")
            growth, gain = size / whole_size - 1, psnr - whole_psnr
            cells.append(f"{growth:+.1%}, {gain:+.2f} dB")
            if growth > MAX_GROWTH or gain < -MAX_LOSS_DB:
                misses.append(f"{name} ({encoder} {preset})")
        rows.append([name, str(count), *cells])
    print_table(["source", "segments", *map(" ".join, encoders)], rows)
    footage = ", ".join(path.name for path in context.scenes) or "synthetic clips"
    print(f"\nMade from {footage}, at {WIDTH}x{HEIGHT}. CRF {QUALITY}.")
    if misses:
        raise BenchError(f"beyond {MAX_GROWTH:.0%} or {MAX_LOSS_DB} dB: {'; '.join(misses)}")
