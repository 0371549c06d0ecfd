"""Small errors that add up show only in a long film."""

from fractions import Fraction

import pytest

from support import sounds

LENGTH = 7200
# A 25th of film's rate. Like film's, its frames last a whole number of neither milliseconds nor 90 kHz ticks.
FRAME_RATE = Fraction(960, 1001)
FLASH = float(6904 / FRAME_RATE)  # Just over a second before the end.
SPEED = 1.0005  # Counting samples would put the beep 3.6 s early.
RATE = 8000


@pytest.mark.slow
def test_sound_is_in_time_after_two_hours_of_drift(clips, transcode):
    # A short grey film is repeated without being encoded again, and a white ending is added.
    def part(seconds, graph, *options):
        return clips.make("-f", "lavfi", "-i", graph, "-t", seconds, *options)

    frames, loops = 863, 8
    x264 = ("-c:v", "libx264", "-preset", "ultrafast", "-g", 10, "-video_track_timescale", 24000)
    grey = part((frames - 0.5) / FRAME_RATE, f"color=gray:16x16:rate={FRAME_RATE}", *x264)
    white = part(2, f"color=white:16x16:rate={FRAME_RATE}", *x264)
    listing = grey.with_name(f"{grey.stem}-long.txt")
    listing.write_text(f"file {grey.name}\nduration {float(frames / FRAME_RATE):.6f}\n" * loops +
                       f"file {white.name}\n")

    silence = round(FLASH / SPEED * RATE)
    sound = f"sine=1000:r={RATE}:d=0.5,volume=4,adelay={silence}S,apad=pad_dur=0.5,asetnsamples=1000"
    source = clips.make("-f", "concat", "-i", listing, "-f", "lavfi", "-i", sound, "-c:v", "copy", "-c:a", "pcm_u8",
                        *sounds.retimed(f"TS*{SPEED}"), container="mkv")

    output = transcode(source, "--encoder-preset", "ultrafast", container="mkv")
    ending = clips.make("-copyts", "-ss", LENGTH - 30, "-i", output, "-c", "copy", container="mkv")
    assert abs(sounds.play(ending).flash - FLASH) < 0.002
    print(f"the beep is {sounds.lag(ending) * 1000:+.1f} ms from the flash")
    assert abs(sounds.lag(ending)) < 0.005
