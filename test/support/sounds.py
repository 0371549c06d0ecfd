"""Sources whose sound is known exactly, and ways to listen to an output."""

import functools
import re
import tempfile
from typing import NamedTuple

import numpy as np

from support import media
from support.media import _output_of

RATE = 48000
PCM = ("-c:a", "pcm_s16le")


def beeps(*times):
    return "+".join(f"0.5*sin(2*PI*1000*t)*between(t,{time},{time + 0.1})" for time in times)


def tones(*pitches, level=0.25):
    """One for each channel."""
    return "|".join(f"{level}*sin(2*PI*{pitch}*t)" for pitch in pitches)


def film(clips, sound, *options, layout="stereo", rate=RATE, seconds=4, flash=3, container="mkv"):
    """A tiny picture that turns white at `flash`. `sound` is a formula of t, and `options` are FFmpeg's for it."""
    picture = f"color=gray:32x32:rate=25:duration={seconds},lutyuv=y=235:enable='gte(t,{flash - 0.001})'"
    return clips.make("-f", "lavfi", "-i", picture, "-f", "lavfi", "-i",
                      f"aevalsrc='{sound}':channel_layout={layout}:sample_rate={rate}:duration={seconds}",
                      "-c:v", "libx264", "-preset", "ultrafast", *(options or PCM), container=container)


def retimed(formula):
    """Options that give the sound's packets new timestamps: a formula of TS, N and the millisecond MS."""
    formula = formula.replace("MS", "0.001/TB" if media.is_ffmpeg_7_or_later() else "1")
    return "-bsf:a", f"setts=ts='{formula}'"


def dropped(condition):
    """Options that lose the sound's packets for which a condition on n holds."""
    return "-bsf:a", f"noise=amount=0:drop='{condition}'"


@functools.cache
def stream(path):
    (found,) = media.streams(path, "audio")
    return found


class Playback(NamedTuple):
    samples: np.ndarray  # Indexed [sample, channel].
    rate: int
    times: np.ndarray  # Of each sample, for a player that obeys the timestamp of every frame.
    flash: float  # When the picture turns white; None if it never does.


@functools.lru_cache(maxsize=2)
def play(path):
    """Decodes sound and picture in one run of FFmpeg, whose start takes longer than these clips do."""
    with tempfile.NamedTemporaryFile("r") as listing:
        data = _output_of("ffmpeg", "-y", "-copyts", "-i", path, "-map", "0:a:0", "-f", "f32le", "-",
                          "-map", "0:a:0", "-map", "0:v:0", "-fps_mode", "passthrough", "-enc_time_base:v", "1/90000",
                          "-vf", "scale=1:1,format=gray,lut=c0='gt(val,200)'", "-f", "framecrc", listing.name)
        text = listing.read()
    rate = int(re.search(r"#sample_rate 0: (\d+)", text)[1])
    rows = [[int(field, 0) for field in line.split(",")[:6]] for line in text.splitlines() if line[0] != "#"]
    times = np.concatenate([np.arange(pts, pts + length) for track, _, pts, length, *_ in rows if track == 0]) / rate
    flash = next((pts / 90000 for track, _, pts, _, _, checksum in rows if track == 1 and checksum), None)
    return Playback(np.frombuffer(data, "<f4").reshape(len(times), -1), rate, times, flash)


def samples(path):
    return play(path).samples


def levels(path, pitches, start=0.5, seconds=0.5):
    """The amplitude of each pitch, indexed [channel, pitch]. Complex, so that phases can be compared."""
    rate = play(path).rate
    part = samples(path)[int(start * rate):][:int(seconds * rate)]
    window = np.hanning(len(part))
    waves = np.exp(-2j * np.pi * np.outer(np.arange(len(part)) / rate, pitches))
    return (part.T * window) @ waves * 2 / window.sum()


def beep_times(path):
    loud = play(path).times[np.abs(samples(path)[:, 0]) > 0.15]
    return loud[np.diff(loud, prepend=-1) > 0.15]


def lag(path):
    """How long after the flash the last beep starts."""
    return beep_times(path)[-1] - play(path).flash


def worst_click(path, pitch):
    """How far any sample is from where the two before it say that a steady tone must go."""
    wave = samples(path)[1000:-1000, 0]
    turn = 2 * np.cos(2 * np.pi * pitch / play(path).rate)
    return np.abs(wave[2:] - turn * wave[1:-1] + wave[:-2]).max()


def packets(path):
    return media.probe(path, "-select_streams", "a:0", "-show_data_hash", "crc32", "-show_entries",
                       "packet=dts,size,data_hash")["packets"]
