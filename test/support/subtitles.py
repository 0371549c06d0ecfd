"""Writes subtitles for tests, and reads them back from a film."""

import struct

import numpy as np

from support import media
from support.clips import BT709_TAGS, ffmpeg

SSA_HEADER = """[Script Info]
ScriptType: v4.00+
PlayResX: 320
PlayResY: 180

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, Outline, Shadow, Alignment, MarginV, ScaleX, ScaleY
Style: Default,sans-serif,20,&H00FFFFFF,0,0,2,6,100,100

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""

GREY = 71  # The luma of plain().


def plain(clips, seconds=2, size="320x180", rate=25):
    """A film of one colour, on which a subtitle is all that shows."""
    return clips.make("-f", "lavfi", "-i", f"color=0x404040:{size}:rate={rate}:duration={seconds}", "-c:v", "libx264",
                      "-preset", "ultrafast", "-qp", 0, *BT709_TAGS, container="mkv")


def _clock(ms):
    return f"{ms // 3600000:02}:{ms // 60000 % 60:02}:{ms // 1000 % 60:02},{ms % 1000:03}"


def srt(cues):
    """Of (start, end, text), in milliseconds, as are all times here."""
    return "".join(f"{number}\n{_clock(start)} --> {_clock(end)}\n{text}\n\n"
                   for number, (start, end, text) in enumerate(cues, 1))


def ssa(cues):
    def clock(ms):
        return _clock(ms)[1:-1].replace(",", ".")
    return SSA_HEADER + "".join(f"Dialogue: 0,{clock(start)},{clock(end)},Default,,0,0,0,,{text}\n"
                                for start, end, text in cues)


def pgs(cues, screen=(320, 180)):
    """A .sup file of white boxes, from (start, end, (x, y, width, height), forced). They are built of single pixels."""
    def display_set(ms, *segments):
        return b"".join(b"PG" + struct.pack(">IIBH", ms * 90, 0, kind, len(body)) + body
                        for kind, body in (*segments, (0x80, b"")))

    def composition(state, objects):
        return 0x16, struct.pack(">HHBHBBBB", *screen, 0x10, 0, state, 0, 0, len(objects) // 8) + objects

    data = b""
    for start, end, (x, y, width, height), forced in cues:
        window = 0x17, struct.pack(">BBHHHH", 1, 0, x, y, width, height)
        picture = struct.pack(">HH", width, height) + (b"\1" * width + b"\0\0") * height
        data += display_set(start, composition(0x80, struct.pack(">HBBHH", 0, 0, 0x40 * forced, x, y)), window,
                            (0x14, bytes([0, 0, 1, 235, 128, 128, 255])),
                            (0x15, b"\0\0\0\xC0" + len(picture).to_bytes(3, "big") + picture))
        data += display_set(end, composition(0, b""), window)
    return data


def mux(path, film, *tracks, options=("-c:s", "copy")):
    """Adds to a film the tracks that srt(), ssa() and pgs() make."""
    inputs, maps = ["-i", film], ["-map", 0]
    for number, track in enumerate(tracks, 1):
        is_bitmap = isinstance(track, bytes)
        file = path.with_suffix(f".{number}.{'sup' if is_bitmap else 'ass' if track.startswith('[') else 'srt'}")
        file.write_bytes(track if is_bitmap else track.encode())
        inputs += ["-i", file]
        maps += ["-map", number]
    ffmpeg("-copyts", *inputs, *maps, "-c:v", "copy", *options, path)
    return path


def _payload(packet):
    return bytes.fromhex("".join(line[10:49] for line in packet["data"].splitlines()))


def packets(path, track=0):
    """(start, end, bytes) of each."""
    found = media.probe(path, "-select_streams", f"s:{track}", "-show_packets", "-show_data")["packets"]
    times = [(round(float(each["pts_time"]) * 1000), round(float(each.get("duration_time", 0)) * 1000))
             for each in found]
    return [(start, start + length, _payload(each)) for (start, length), each in zip(times, found)]


def cues(path, track=0):
    """(start, end, text) of each that has text; without the styles, in MP4."""
    found = packets(path, track)
    if path.suffix == ".mp4":
        found = [(start, end, data[2:2 + int.from_bytes(data[:2], "big")]) for start, end, data in found]
    return [(start, end, data.decode()) for start, end, data in found if data]


def marked_frames(path):
    """The frames of plain() that have something on them."""
    return np.flatnonzero((media.frames(path).y != GREY).any(axis=(1, 2))).tolist()


def bright_box(luma, threshold=(GREY + 235) // 2):
    """(x, y, width, height) around what is bright."""
    rows, columns = np.nonzero(luma > threshold)
    return columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1
