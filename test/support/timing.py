"""Tiny clips whose every frame differs, and exact readings of which frame is shown when."""

import functools
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from support import media
from support.options import LOSSLESS, NO_CROP
from support.programs import run

# With these, the output's frames have the hashes of the source's.
EXACT = (*LOSSLESS, *NO_CROP)

H264 = ("-c:v", "libx264", "-preset", "veryfast", "-g", 12, "-sc_threshold", 0, "-bf", 2, "-b_strategy", 0)
BEEPS = "aevalsrc='0.5*sin(2*PI*1000*t)*between(mod(t,2),1,1.2)':sample_rate=48000"


class Shown(NamedTuple):
    times: list  # Exact, in seconds on the file's own clock.
    hashes: list

    @property
    def steps(self):
        return {later - earlier for earlier, later in zip(self.times, self.times[1:])}


def moving(clips, *args, seconds=4, rate=25, sound=None, codec=H264, container="mp4"):
    """`sound` names an encoder, for a beep at every odd second."""
    audio = ("-f", "lavfi", "-i", f"{BEEPS}:duration={seconds}", "-c:a", sound) if sound else ()
    picture = f"testsrc2=64x48:rate={rate}:duration={seconds},noise=all_strength=20:all_flags=t"
    return clips.make("-f", "lavfi", "-i", picture, *audio, *codec, *args, container=container)


@functools.lru_cache
def shown(path):
    """Every frame that a player shows. A file is read once, so it must not change afterwards."""
    lines = run("ffmpeg", "-v", "error", "-copyts", "-i", path, "-map", "0:v:0", "-fps_mode", "passthrough",
                *media.demuxer_time_base(), "-f", "framemd5", "-").stdout.splitlines()
    (time_base,) = (Fraction(line.split()[-1]) for line in lines if line.startswith("#tb"))
    rows = [line.split(",") for line in lines if not line.startswith("#")]
    return Shown([int(row[2]) * time_base for row in rows], [row[5].strip() for row in rows])


def packet_count(path):
    return len(media.probe(path, "-select_streams", "v:0", "-show_entries", "packet=pts")["packets"])


def flashes_and_beeps(path):
    """When each flash of the card starts, and when each beep does."""
    white = media.frames(path).y.mean(axis=(1, 2)) > 220
    flashes = media.frame_times(path)[white & ~np.roll(white, 1)]
    rate = 48000
    loud = np.flatnonzero(np.abs(media.sound(path, rate=rate)) > 0.1)
    return flashes, media.frame_times(path, "a:0")[0] + loud[np.diff(loud, prepend=-rate) > rate / 10] / rate
