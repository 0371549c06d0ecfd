"""Sources long enough to be cut, yet cheap, and a close look at the stream that their segments are joined into."""

import re
from fractions import Fraction
from typing import NamedTuple

from support.media import demuxer_time_base
from support.programs import run

RATE = 5
SECONDS = 45
STATS = "--stats=json"


def moving(rate=RATE, seconds=SECONDS, size="64x48", filters="null"):
    """FFmpeg's arguments for an input in which every frame differs."""
    return "-f", "lavfi", "-i", f"testsrc2={size}:rate={rate}:duration={seconds},noise=alls=12:allf=t,{filters}"


def h264(options="keyint=17"):
    return "-c:v", "libx264", "-preset", "veryfast", "-threads", 1, "-x264-params", f"scenecut=0:{options}"


class Packet(NamedTuple):
    dts: Fraction
    pts: Fraction
    duration: Fraction
    size: int
    hash: str


def _listing(path, *options):
    done = run("ffmpeg", "-nostdin", "-v", "error", "-threads", 1, "-copyts", "-i", path, *options,
               "-f", "framemd5", "-")
    assert not done.stderr, done
    tick = Fraction(re.search(r"#tb 0: (\S+)", done.stdout)[1])
    rows = [line.split(",") for line in done.stdout.splitlines() if not line.startswith("#")]
    return [Packet(*(int(time) * tick for time in row[1:4]), int(row[4]), row[5].strip()) for row in rows]


def pictures(path):
    """(time, hash) of each. Any complaint from the decoder fails the test."""
    decoded = _listing(path, "-map", "0:v:0", "-fps_mode", "passthrough", *demuxer_time_base())
    return [(each.pts, each.hash) for each in decoded]


def packets(path, stream="v"):
    return _listing(path, "-map", f"0:{stream}:0", "-c", "copy")


def size_of_video(path):
    return sum(packet.size for packet in packets(path))


def idr_ids(path):
    """For each packet its idr_pic_id, or None."""
    trace = run("ffmpeg", "-nostdin", "-i", path, "-an", "-c", "copy", "-bsf:v", "trace_headers", "-f", "null", "-")
    found = [re.search(r"idr_pic_id +\d+ = (\d+)", packet) for packet in trace.stderr.split("Packet: ")[1:]]
    return [match and int(match[1]) for match in found]


def lowest_buffer_level(path, kbps, kbit):
    """Replays a decoder's buffer, which starts as full as x264 assumes. Below zero, a player stalls."""
    stream = packets(path)
    level = lowest = 900 * kbit
    for packet, following in zip(stream, [*stream[1:], stream[-1]]):
        level -= 8 * packet.size
        lowest = min(lowest, level)
        level = min(1000 * kbit, level + 1000 * kbps * (following.dts - packet.dts))
    return lowest
