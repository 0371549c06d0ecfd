"""Every pixel format that a decoder may give."""

import numpy as np
import pytest

from support import cards
from support.options import LOSSLESS, NO_CROP

# Its rows are no multiple of any alignment.
SIZE = (164, 92)


def both_orders(names):
    return [name + order for name in names.split() for order in ("le", "be")]


# One of each layout, depth and byte order that NUT can name.
YUV = ["yuv420p", "yuv422p", "yuv444p", "yuv440p", "yuv410p", "yuv411p", "yuva420p", "yuva422p", "yuva444p", "yuyv422",
       "uyvy422", "yvyu422", "nv12", "nv21",
       *both_orders("yuv420p9 yuv420p10 yuv422p10 yuv444p12 yuv422p14 yuv420p16 yuv444p16 yuva444p10 yuva420p16")]
RGB = ["rgb24", "bgr24", "argb", "rgba", "abgr", "bgra", "0rgb", "bgr0", "gbrp", "gbrap",
       *both_orders("rgb48 bgr48 rgba64 gbrp9 gbrp10 gbrp12 gbrp14 gbrp16 gbrap12 gbrap16")]
GREY = ["gray", "ya8", *both_orders("gray9 gray10 gray12 gray14 gray16")]


@pytest.fixture
def result(transcode):
    return lambda source: cards.shown(transcode(source, *NO_CROP, *LOSSLESS))


def raw_card(clips, filters, codec="rawvideo", container="nut"):
    return cards.card(clips, filters, ("-c:v", codec), SIZE, 1, container)


@pytest.mark.parametrize("pixel_format", YUV)
def test_ycbcr(clips, result, pixel_format):
    cards.assert_card(result(raw_card(clips, cards.to_yuv(pixel_format, "bt601"))))


@pytest.mark.parametrize("pixel_format", RGB)
def test_rgb(clips, result, pixel_format):
    cards.assert_card(result(raw_card(clips, f"scale=flags=accurate_rnd+full_chroma_int,format={pixel_format}")))


@pytest.mark.parametrize("pixel_format", GREY)
def test_grey_is_full_range(clips, result, pixel_format):
    source = raw_card(clips, f"format=gbrp,extractplanes=g,scale=in_range=pc:out_range=pc,format={pixel_format}")
    cards.assert_card(result(source), cards.PATCHES[:, 1:2])


@pytest.mark.parametrize("pixel_format", ["monow", "monob"])
def test_one_bit(clips, result, pixel_format):
    source = raw_card(clips, f"format=gbrp,extractplanes=g,lut='255*gt(val,127)',format={pixel_format}")
    cards.assert_card(result(source), 255 * (cards.PATCHES[:, 1:2] > 127))


@pytest.mark.parametrize("pixel_format, bits",
                         [("rgb565le", (5, 6, 5)), ("rgb555be", (5, 5, 5)), ("rgb444le", (4, 4, 4))])
def test_few_bits_reach_white(clips, result, pixel_format, bits):
    tops = 2**np.array(bits) - 1
    codes = np.round(cards.drawing(SIZE) / 255 * tops).astype(int)
    words = (codes[..., 0] << bits[1] + bits[2] | codes[..., 1] << bits[2] | codes[..., 2])
    data = words.astype("<u2" if pixel_format.endswith("le") else ">u2")
    source = clips.make(*cards.raw_input(clips, data, SIZE, pixel_format, 1), "-c:v", "rawvideo", container="nut")
    cards.assert_card(result(source), np.round(cards.PATCHES / 255 * tops) / tops * 255)


@pytest.mark.parametrize("pixel_format", ["yuvj420p", "yuvj422p", "yuvj444p"])
def test_jpeg_is_full_range(clips, result, pixel_format):
    encoding = ("-c:v", "mjpeg", "-q:v", 1)
    cards.assert_card(result(cards.card(clips, cards.to_yuv(pixel_format, "bt601", "pc"), encoding, container="avi")))


@pytest.mark.parametrize("pixel_format", ["yuv440p", "yuv411p", "yuv420p10le", "yuv444p16le", "yuva420p"])
def test_full_range_becomes_limited_once(clips, result, pixel_format):
    encoding = ("-c:v", "ffv1", "-color_range", "pc")
    source = cards.card(clips, cards.to_yuv(pixel_format, "bt601", "pc"), encoding, SIZE, 1, "mkv")
    cards.assert_card(result(source))


@pytest.mark.sanitize
def test_palette(clips, result):
    palette = "split[a][b];[a]palettegen=reserve_transparent=0[colors];[b][colors]paletteuse=dither=none"
    cards.assert_card(result(raw_card(clips, palette, "png", "mov")))


@pytest.mark.parametrize("pixel_format", both_orders("xyz12"))
def test_xyz(clips, result, pixel_format):
    """The card is dimmed, since the Z of its white is more than the format holds."""
    source = raw_card(clips, f"lutrgb=val*0.875:val*0.875:val*0.875,format={pixel_format}")
    cards.assert_card(result(source), cards.PATCHES * 0.875)


def test_float(clips, result):
    cards.assert_card(result(raw_card(clips, "format=gbrpf32le", "pfm", "pfm")))


@pytest.mark.parametrize("order, sample", [("bggr8", "u1"), ("rggb8", "u1"), ("gbrg16le", "<u2"), ("grbg16be", ">u2")])
def test_bayer(clips, result, order, sample):
    picture = cards.drawing(SIZE).astype(int) * (1 if sample == "u1" else 257)
    mosaic = np.zeros(picture.shape[:2], sample)
    for i, letter in enumerate(order[:4]):
        mosaic[i // 2::2, i % 2::2] = picture[i // 2::2, i % 2::2, "rgb".index(letter)]
    source = clips.make(*cards.raw_input(clips, mosaic, SIZE, f"bayer_{order}", 1), "-c:v", "copy", container="nut")
    cards.assert_card(result(source))


@pytest.mark.sanitize
def test_bottom_up_rows(clips, result):
    """In AVI, RGB with a positive height is stored bottom up, and decoded with a negative stride."""
    data = bytearray(raw_card(clips, "vflip,format=bgr24", container="avi").read_bytes())
    height = data.index(b"strf") + 16
    data[height:height + 4] = SIZE[1].to_bytes(4, "little")
    cards.assert_card(result(clips.holding(bytes(data), "avi")))
