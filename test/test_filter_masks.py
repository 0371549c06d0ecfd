"""--lapsharp and --chroma-smooth, against their formulas."""

import math

import numpy as np
import pytest

from support import cards, media
from support.options import ENCODERS, LOSSLESS, NO_CROP

EXACT = (*NO_CROP, *LOSSLESS)

# The divisor, and the weights by their offset from the centre.
STENCILS = {
    "lap": (1, {(0, 0): 5, (0, 1): -1}),
    "isolap": (5, {(0, 0): 25, (0, 1): -4, (1, 1): -1}),
    "log": (5, {(0, 0): 21, (0, 1): -2, (1, 1): -1, (0, 2): -1}),
    "isolog": (15, {(0, 0): 55, (0, 1): -4, (1, 1): -3, (0, 2): -1, (1, 2): -1}),
}


def convolved(plane, weights):
    """With the edges repeated."""
    radius = len(weights) // 2
    padded = np.pad(plane.astype(np.int64), ((0, 0), (radius, radius), (radius, radius)), "edge")
    return (np.lib.stride_tricks.sliding_window_view(padded, weights.shape, (1, 2)) * weights).sum((3, 4))


def lapsharp(plane, stencil, strength, depth):
    divisor, by_offset = STENCILS[stencil]
    distances = (2, 1, 0, 1, 2)
    weights = np.array([[by_offset.get((min(x, y), max(x, y)), 0) for x in distances] for y in distances])
    detail = convolved(plane, weights) - divisor * plane.astype(np.int64)
    result = plane.astype(np.int64)
    result[:, 2:-2, 2:-2] += np.trunc(detail * strength / divisor).astype(int)[:, 2:-2, 2:-2]
    return result.clip(0, 2**depth - 1)


def smoothed(plane, size, strength, low, high):
    row = [math.comb(size - 1, k) for k in range(size)]
    blur = (convolved(plane, np.outer(row, row)) + 4**(size - 1) // 2) // 4**(size - 1)
    return (plane - ((plane - blur) * int(strength * 65536) >> 16)).clip(low, high)


@pytest.mark.parametrize("depth, setting, expected", [
    (8, "", [("isolap", 0.2)] * 3),
    (10, "=y-kernel=isolog:y-strength=1.5:cb-kernel=lap:cb-strength=0.25:cr-kernel=log",
     [("isolog", 1.5), ("lap", 0.25), ("log", 0.25)]),
])
def test_lapsharp(clips, transcode, depth, setting, expected):
    source = clips.pattern(frames=2, depth=depth)
    output = transcode(source, f"--lapsharp{setting}", "-e", ENCODERS[depth], *EXACT)
    for ours, plane, (stencil, strength) in zip(media.frames(output), media.frames(source), expected):
        assert np.array_equal(ours, lapsharp(plane, stencil, strength, depth))


@pytest.mark.parametrize("depth, levels, limits", [(8, "tv", (16, 240)), (10, "tv", (64, 960)), (8, "pc", (0, 255))])
def test_chroma_smooth(clips, transcode, depth, levels, limits):
    noise = np.random.default_rng(1).integers(0, 2**depth, 64 * 48 * 3 // 2).astype("u1" if depth == 8 else "<u2")
    source = clips.make(*cards.raw_input(clips, noise, (64, 48), "yuv420p" + "10le" * (depth > 8), 1),
                        *cards.EXACT_H264, "-color_range", levels)
    output = transcode(source, "--chroma-smooth=cb-strength=2.4:cb-size=5:cr-strength=0.4:cr-size=9",
                       "--color-range", "full" if levels == "pc" else "limited", "-e", ENCODERS[depth], *EXACT)
    ours, original = media.frames(output), media.frames(source)
    assert np.array_equal(ours.y, original.y)
    assert np.array_equal(ours.cb, smoothed(original.cb, 5, 2.4, *limits))
    assert np.array_equal(ours.cr, smoothed(original.cr, 9, 0.4, *limits))


def test_chroma_smooth_takes_the_sources_own_format(clips, transcode):
    source = clips.make("-f", "lavfi", "-i", "testsrc2=128x72,noise=alls=20,scale=99:55", "-frames:v", 2,
                        "-pix_fmt", "yuv422p12le", "-c:v", "ffv1", container="mkv")
    flags = ("--chroma-smooth", "--lapsharp", "--colorspace", "bt2020", *EXACT)
    c, simd = (media.frame_hashes(transcode(source, *flags, "--backend", backend)) for backend in ("c", "simd"))
    assert c == simd != media.frame_hashes(transcode(source, *flags[1:]))
