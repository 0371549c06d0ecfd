"""The sources that whole jobs are measured on."""

import json
from pathlib import Path
from typing import NamedTuple

from benchmarks.context import Context
from benchmarks.measure import output_of


class Video(NamedTuple):
    codec: str
    width: int
    height: int
    frames: int


def probe(path: Path) -> Video:
    text = output_of("ffprobe", "-v", "error", "-select_streams", "v:0", "-count_packets", "-show_streams",
                     "-of", "json", path)
    stream = json.loads(text)["streams"][0]
    return Video(stream["codec_name"], stream["width"], stream["height"], int(stream["nb_read_packets"]))


def made_once(path: Path, *arguments: object) -> Path:
    if not path.exists():
        output_of("ffmpeg", "-v", "error", *arguments, path)
    return path


def synthetic(context: Context, width: int, height: int, frames: int) -> Path:
    """Moving shapes under noise, at about the bits a pixel that a phone records."""
    return made_once(context.scratch / f"synthetic-{width}x{height}-{frames}.mp4",
                     "-f", "lavfi", "-i", f"testsrc2={width}x{height}:rate=60,noise=all_strength=8:all_flags=t",
                     "-frames:v", frames, "-pix_fmt", "yuv420p", "-c:v", "libx264", "-preset", "superfast",
                     "-bf", 0, "-b:v", width * height * 8)


def main_source(context: Context) -> Path:
    return context.clip or synthetic(context, 3840, 2160, 30)


def looped(context: Context, frames: int) -> Path:
    """The 4K source repeated to `frames`, with neither its rotation flag nor its sound."""
    source = main_source(context)
    has_input_flag = "-display_rotation" in output_of("ffmpeg", "-hide_banner", "-h", "long")  # From FFmpeg 6.
    before, after = (["-display_rotation", "0"], []) if has_input_flag else ([], ["-metadata:s:v", "rotate=0"])
    return made_once(context.scratch / f"looped-{frames}.mp4", "-stream_loop", -1, *before, "-i", source.resolve(),
                     "-map", "0:v:0", "-c", "copy", *after, "-frames:v", frames)


def film(context: Context, seconds: int) -> Path:
    """1080p at 24 frames a second, with grain, stereo sound and a keyframe every ten seconds."""
    footage = context.footage or synthetic(context, 1280, 720, 300)
    return made_once(context.scratch / f"film-{seconds}.mp4", "-stream_loop", -1, "-i", footage.resolve(),
                     "-f", "lavfi", "-i", "anoisesrc=color=pink:seed=1", "-map", "0:v:0", "-map", "1:a", "-t", seconds,
                     "-vf", "setpts=N/24/TB,scale=1920:1080,format=yuv420p,noise=c0_strength=3:c0_flags=t", "-r", 24,
                     "-c:v", "libx264", "-preset", "veryfast", "-crf", 18, "-g", 240, "-sc_threshold", 0, "-ac", 2)


def describe(context: Context, path: Path) -> str:
    video = probe(path)
    name = context.clip.name if context.clip else "a synthetic clip"
    return f"{name} ({video.codec}, {video.width}x{video.height}), looped, with no rotation flag and no sound"
