"""Makes source clips with FFmpeg, each once in a test run. They are shared: never change one."""

import fcntl
import hashlib
import math
import struct

from support.media import is_ffmpeg_7_or_later, skip_if_unsupported
from support.programs import DOWNSHIFT, run

# The card's quarters as it is meant to be seen: top left, top right, bottom left, bottom right.
CARD_COLORS = [(200, 40, 40), (40, 180, 60), (50, 60, 200), (210, 200, 50)]

# The card turns white, and its sound beeps, this many seconds after the start.
FLASH_TIME = 1.0
FLASH_LENGTH = 0.2

BT709_TAGS = ["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709", "-color_range", "tv"]

ENCODERS = {
    "h264": ["-c:v", "libx264", "-preset", "veryfast", "-crf", "16"],
    "hevc": ["-c:v", "libx265", "-preset", "ultrafast", "-crf", "16", "-x265-params", "log-level=error"],
}


# The encoder's colour options, and their names in the setparams filter.
TAG_OPTIONS = {"-colorspace": "colorspace", "-color_primaries": "color_primaries", "-color_trc": "color_trc",
               "-color_range": "range"}


def _with_tagged_frames(args):
    """Newer releases convert to the colour options, or ignore them, unless the frames are tagged alike."""
    tags = ":".join(f"{TAG_OPTIONS[name]}={value}" for name, value in zip(args, args[1:]) if name in TAG_OPTIONS)
    if not tags or "-filter_complex" in args or ("-c:v", "copy") in zip(args, args[1:]):
        return args
    if "-vf" not in args:
        return *args[:-1], "-vf", f"setparams={tags}", args[-1]
    at = args.index("-vf") + 1
    return *args[:at], f"{args[at]},setparams={tags}", *args[at + 1:]


def ffmpeg(*args):
    skip_if_unsupported(*args)
    if is_ffmpeg_7_or_later():
        args = _with_tagged_frames(args)
    return run("ffmpeg", "-nostdin", "-v", "error", "-y", *args)


def pixel_format(depth):
    return "yuv420p" if depth == 8 else f"yuv420p{depth}le"


def _lavfi(graph):
    return ["-f", "lavfi", "-i", graph]


def _encoding(codec, depth):
    conversion = f"scale=out_color_matrix=bt709:flags=accurate_rnd,format={pixel_format(depth)}"
    return ["-vf", conversion, *ENCODERS[codec], *BT709_TAGS]


def _card_graph(size, rate, seconds):
    quarter = f"{size[0] // 2}x{size[1] // 2}:rate={rate}:duration={seconds},format=rgb24"
    quarters = "".join(f"color=0x{bytes(color).hex()}:{quarter}[{name}];" for name, color in zip("abcd", CARD_COLORS))
    during_flash = f"gte(t,{FLASH_TIME - 0.001})*lt(t,{FLASH_TIME + FLASH_LENGTH - 0.001})"
    return (f"{quarters}[a][b]hstack[top];[c][d]hstack[bottom];[top][bottom]vstack,"
            f"lutrgb=255:255:255:enable='{during_flash}'")


def _beep_graph(seconds, sample_rate):
    beep = f"0.5*sin(2*PI*1000*t)*between(t,{FLASH_TIME},{FLASH_TIME + FLASH_LENGTH})"
    return f"aevalsrc='{beep}':channel_layout=stereo:sample_rate={sample_rate}:duration={seconds}"


def _with_display_matrix(mp4, degrees):
    """FFmpeg's own way to write a rotation differs between releases; the track header does not."""
    cos, sin = (round(function(math.radians(degrees))) << 16 for function in (math.cos, math.sin))
    header = mp4.index(b"tkhd", mp4.rindex(b"moov"))
    assert mp4[header + 4] == 0, "only version 0 of the track header has its matrix here"
    matrix = struct.pack(">9i", cos, sin, 0, -sin, cos, 0, 0, 0, 1 << 30)
    return mp4[:header + 44] + matrix + mp4[header + 44 + len(matrix):]


class Clips:
    def __init__(self, folder):
        self.folder = folder

    def _cached(self, key, extension, write):
        path = self.folder / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.{extension}"
        with open(f"{path}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not path.exists():
                unfinished = path.with_name(f"unfinished-{path.name}")
                write(unfinished)
                unfinished.rename(path)
        return path

    def make(self, *args, container="mp4"):
        """The file that `ffmpeg ARGS` writes."""
        return self._cached(args, container, lambda path: ffmpeg(*args, path))

    def transcoded(self, source, *args):
        """What `downshift ARGS` makes of a source: a reference for several tests. ARGS must name no file."""
        key = hashlib.sha256(source.read_bytes()).digest(), args
        return self._cached(key, "mp4", lambda path: run(DOWNSHIFT, "-i", source, "-o", path, *args))

    def pattern(self, size=(320, 180), frames=12, rate=25, codec="h264", depth=8, container="mp4"):
        """Silent moving shapes under noise: every frame differs, and a shift by one sample shows."""
        graph = f"testsrc2={size[0]}x{size[1]}:rate={rate},noise=all_strength=12:all_flags=t"
        return self.make(*_lavfi(graph), "-frames:v", frames, *_encoding(codec, depth), container=container)

    def card(self, size=(320, 180), seconds=2, rate=25, codec="h264", depth=8, container="mp4", audio="aac",
             sample_rate=48000):
        """Four coloured quarters with one flash, and a beep with it unless `audio` is None."""
        sound = [*_lavfi(_beep_graph(seconds, sample_rate)), "-c:a", audio] if audio else []
        return self.make(*_lavfi(_card_graph(size, rate, seconds)), *sound, *_encoding(codec, depth),
                         container=container)

    def rotated(self, mp4, degrees):
        """The same samples, marked to be shown turned clockwise."""
        return self._cached((mp4, degrees), "mp4",
                            lambda path: path.write_bytes(_with_display_matrix(mp4.read_bytes(), degrees)))

    def holding(self, data, extension):
        """A file with these bytes."""
        return self._cached(hashlib.sha256(data).digest(), extension, lambda path: path.write_bytes(data))
