"""Reads files as a player would, through ffprobe and ffmpeg. Any complaint from a decoder fails the test."""

import functools
import hashlib
import json
import math
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from support.programs import capture


class Frames(NamedTuple):
    """The planes of a 4:2:0 video, each indexed [frame, row, column]."""
    y: np.ndarray
    cb: np.ndarray
    cr: np.ndarray


@functools.cache
def _configuration():
    return capture("ffmpeg", "-version").stdout.decode()


def is_ffmpeg_7_or_later():
    return int(re.search(r"libavutil +(\d+)", _configuration())[1]) >= 59


def demuxer_time_base():
    """The options that keep the source's timestamps exact."""
    return "-enc_time_base", "demux" if is_ffmpeg_7_or_later() else -1


def skip_if_unsupported(*args):
    """Not every build of FFmpeg has zimg."""
    if any("zscale=" in str(arg) for arg in args) and "--enable-libzimg" not in _configuration():
        pytest.skip("this ffmpeg has no zscale filter")


def _output_of(program, *args):
    skip_if_unsupported(*args)
    done = capture(program, "-v", "error", *args)
    assert done.returncode == 0 and not done.stderr, f"{done.args}: {done.stderr.decode(errors='replace')}"
    return done.stdout


@functools.lru_cache(maxsize=64)
def _probe_once(path, _content, *args):
    return _output_of("ffprobe", "-of", "json", *args, path)


def probe(path, *args):
    """ffprobe's JSON: the format and the streams, unless `args` ask for something else."""
    content = hashlib.sha256(Path(path).read_bytes()).digest()
    return json.loads(_probe_once(path, content, *(args or ("-show_format", "-show_streams"))))


def streams(path, kind):
    return [stream for stream in probe(path)["streams"] if stream["codec_type"] == kind]


def video_stream(path):
    (stream,) = streams(path, "video")
    return stream


def size(path):
    stream = video_stream(path)
    return stream["width"], stream["height"]


def frame_times(path, stream="v:0"):
    """When each decoded frame is shown, in seconds."""
    found = probe(path, "-select_streams", stream, "-show_entries", "frame=best_effort_timestamp_time")
    return np.array([float(frame["best_effort_timestamp_time"]) for frame in found["frames"]])


def _decode_video(path, filters, *output):
    return _output_of("ffmpeg", "-i", path, "-map", "0:v:0", "-fps_mode", "passthrough", "-vf", filters or "null",
                      "-strict", "-1", *output, "-")


def frames(path, filters=None):
    """Every frame, turned upright and passed through FFmpeg's `filters`, at the depth that comes out."""
    header, _, data = _decode_video(path, filters, "-f", "yuv4mpegpipe").partition(b"\n")
    width, height, depth = re.search(rb" W(\d+) H(\d+) .* C420(p\d+)?", header).groups()
    luma = (int(height), int(width))
    chroma = tuple((length + 1) // 2 for length in luma)
    sample = "<u2" if depth else "u1"
    records = np.frombuffer(data, [("mark", "S6"), ("y", sample, luma), ("cb", sample, chroma), ("cr", sample, chroma)])
    assert len(records) > 0, f"{path} has no frames"
    return Frames(records["y"], records["cb"], records["cr"])


def once_for_equal_files(read):
    """For read(path, ...) that gives a short list. Outputs that are compared are often equal byte for byte."""
    known = {}

    @functools.wraps(read)
    def recall(path, *args, **options):
        key = hashlib.sha256(Path(path).read_bytes()).digest(), Path(path).suffix, args, tuple(options.items())
        if key not in known:
            known[key] = read(path, *args, **options)
        return list(known[key])

    return recall


@once_for_equal_files
def frame_hashes(path, filters=None):
    """One short text a frame. Two lists are equal only if the sizes, the depths and all samples are."""
    return [f"{y.shape[1]}x{y.shape[0]}:{hashlib.sha256(y.tobytes() + cb.tobytes() + cr.tobytes()).hexdigest()[:16]}"
            for y, cb, cr in zip(*frames(path, filters))]


def quarter_colors(path):
    """RGB near the middle of each quarter of the first frame as it is shown, in the order of clips.CARD_COLORS."""
    data = _decode_video(path, "scale=10:10:flags=area+accurate_rnd+full_chroma_int,format=rgb24", "-frames:v", 1,
                         "-f", "rawvideo")
    return np.frombuffer(data, "u1").reshape(10, 10, 3)[2::5, 2::5].reshape(4, 3).astype(int)


def sound(path, track=0, rate=48000):
    """An audio track mixed to one channel, from -1 to 1."""
    data = _output_of("ffmpeg", "-i", path, "-map", f"0:a:{track}", "-ac", 1, "-rematrix_maxval", 1, "-ar", rate,
                      "-f", "f32le", "-")
    return np.frombuffer(data, "<f4")


def flash_time(path):
    """When the card first turns white."""
    brightness = frames(path, "format=yuv420p").y.mean(axis=(1, 2))
    assert brightness.max() > 220, f"{path} has no flash"
    return frame_times(path)[np.argmax(brightness > 220)]


def beep_time(path, track=0):
    """When the card's beep starts, on the same clock as flash_time()."""
    rate = 48000
    loud = np.abs(sound(path, track, rate)) > 0.1
    assert loud.any(), f"{path} has no beep"
    return frame_times(path, f"a:{track}")[0] + np.argmax(loud) / rate


def psnr(first, second, depth=8):
    """In decibels, between two arrays of one shape."""
    assert first.shape == second.shape
    error = np.mean(np.square(first.astype(np.float32) - second), dtype=np.float64)
    return 10 * math.log10((2**depth - 1)**2 / error) if error else math.inf


def x264_settings(path):
    """The settings that x264 wrote into the stream, such as {"crf": "22.0"}."""
    text = re.search(rb"x264 - core .*? options: ([^\0]*)", path.read_bytes())
    assert text, f"{path} does not carry x264's settings"
    return dict(setting.split("=", 1) for setting in text[1].decode().split() if "=" in setting)
