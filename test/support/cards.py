"""The test card in any pixel format, colour space and orientation, and what a player would make of it."""

import struct

import numpy as np

from support import media
from support.clips import BT709_TAGS

COLORS = np.array([(192, 48, 48), (48, 192, 48), (48, 48, 192), (192, 192, 48)])
GREYS = np.array([0, 32, 128, 224, 255])
TOLERANCE = 4

EXACT_H264 = ("-c:v", "libx264", "-preset", "ultrafast", "-qp", 0)
EXACT_H264_709 = (*EXACT_H264, *BT709_TAGS)

LUMA_WEIGHTS = {"bt709": (0.2126, 0.0722), "smpte170m": (0.299, 0.114), "bt470bg": (0.299, 0.114),
                "bt2020nc": (0.2627, 0.0593)}


def drawing(size=(320, 180)):
    """Four coloured quarters, with a strip of greys across the middle: RGB, indexed [row, column]."""
    y, x = np.meshgrid(np.arange(size[1]) / size[1], np.arange(size[0]) / size[0], indexing="ij")
    picture = COLORS[2 * (y >= 0.5) + (x >= 0.5)]
    strip = (y >= 0.4) & (y < 0.6) & (x >= 0.25) & (x < 0.75)
    picture[strip] = GREYS[((x[strip] - 0.25) * 10).astype(int), None]
    return picture.astype("u1")


def raw_input(clips, data, size, pixel_format, frames):
    """FFmpeg's arguments to read `frames` frames from an array's bytes, over and over."""
    path = clips.holding(data.tobytes(), "raw")
    return ("-f", "rawvideo", "-pix_fmt", pixel_format, "-s", f"{size[0]}x{size[1]}", "-stream_loop", -1,
            "-t", frames / 25, "-i", path)


def to_yuv(pixel_format="yuv420p", matrix="bt709", levels="tv"):
    return (f"scale=out_color_matrix={matrix}:out_range={levels}:flags=accurate_rnd+full_chroma_int,"
            f"format={pixel_format}")


def card(clips, filters=to_yuv(), encoding=EXACT_H264_709, size=(320, 180), frames=3, container="mp4"):
    return clips.make(*raw_input(clips, drawing(size), size, "rgb24", frames), "-vf", filters, *encoding,
                      container=container)


def joined(clips, *parts):
    """One stream from clips in container="h264", whose headers all stay in it."""
    stream = clips.holding(b"".join(part.read_bytes() for part in parts), "h264")
    return clips.make("-r", 25, "-i", stream, "-c", "copy", container="ts")


def with_matrix(clips, mp4, a, b, c, d):
    """The same samples, marked so that a stored (x, y) is shown at (a x + c y, b x + d y)."""
    data = bytearray(mp4.read_bytes())
    struct.pack_into(">9i", data, data.index(b"tkhd", data.rindex(b"moov")) + 44,
                     a << 16, b << 16, 0, c << 16, d << 16, 0, 0, 0, 1 << 30)
    return clips.holding(bytes(data), "mp4")


def shown(path):
    """R'G'B' from 0 to 255, by the file's own tags, indexed [frame, row, column]."""
    stream = media.video_stream(path)
    code = 4 if "p10" in stream["pix_fmt"] else 1
    y, cb, cr = (plane / np.float32(code) for plane in media.frames(path))
    black, luma_extent, chroma_extent = (0, 255, 255) if stream.get("color_range") == "pc" else (16, 219, 224)
    y = (y - black) / luma_extent
    cb, cr = (((plane - 128) / chroma_extent).repeat(2, 1).repeat(2, 2) for plane in (cb, cr))
    kr, kb = LUMA_WEIGHTS[stream["color_space"]]
    r, b = y + 2 * (1 - kr) * cr, y + 2 * (1 - kb) * cb
    return 255 * np.stack([r, (y - kr * r - kb * b) / (1 - kr - kb), b], -1)


def patches(pictures):
    """The quarters and then the greys of each picture, indexed [frame, patch]."""
    points = [(x, y) for y in (0.2, 0.8) for x in (0.2, 0.8)] + [(0.3 + 0.1 * i, 0.5) for i in range(len(GREYS))]
    _, height, width, _ = pictures.shape
    corners = [(int(x * width) - 2, int(y * height) - 2) for x, y in points]
    return np.stack([pictures[:, y:y + 4, x:x + 4].mean(axis=(1, 2)) for x, y in corners], 1)


PATCHES = np.vstack([COLORS, GREYS.repeat(3).reshape(-1, 3)])


def assert_card(pictures, expected=PATCHES):
    found = patches(pictures)
    assert np.abs(found - expected).max() <= TOLERANCE, found.round()


def tags(path):
    stream = media.video_stream(path)
    return tuple(stream.get(f"color_{name}") for name in ("primaries", "transfer", "space", "range"))
