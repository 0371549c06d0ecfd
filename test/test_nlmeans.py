"""--nlmeans: against the published formula, against HandBrakeCLI, on every back end and in segments."""

import shutil

import numpy as np
import pytest

from support import media
from support.options import ENCODERS, FAST, LOSSLESS, NO_CROP
from support.programs import run
from support.segments import STATS, h264, moving, pictures

WIDTH, HEIGHT, FRAMES = 144, 64, 6
EXACT = (*NO_CROP, *LOSSLESS)


def scene(depth):
    """Soft waves and hard edges, which drift by a sample a frame."""
    def plane(shift, phase):
        time, y, x = np.ogrid[:FRAMES, :HEIGHT >> shift, :WIDTH >> shift]
        level = 120 + 30 * np.sin((x + time) / 11 + phase) * np.cos(y / 7) + 40 * (((x + time) // 24 + y // 20) % 2)
        return np.rint(level * 2 ** (depth - 8))

    return media.Frames(plane(0, 0), plane(1, 1), plane(1, 2))


def with_noise(frames, sigma, depth):
    random = np.random.default_rng(1)
    return media.Frames(*(np.rint(plane + random.normal(0, sigma * 2 ** (depth - 8), plane.shape)) for plane in frames))


def clip_of(clips, frames, depth):
    header = f"YUV4MPEG2 W{WIDTH} H{HEIGHT} F25:1 Ip A1:1 C{'420mpeg2' if depth == 8 else '420p10'}\n"
    body = (b"FRAME\n" + b"".join(plane.astype("u1" if depth == 8 else "<u2").tobytes() for plane in planes)
            for planes in zip(*frames))
    return clips.holding(header.encode() + b"".join(body), "y4m")


def non_local_means(pictures, strength, origin, patch, search):
    """Of the first of `pictures`, in floating point."""
    reach = search // 2
    windows = np.lib.stride_tricks.sliding_window_view
    own = np.pad(pictures[0], patch // 2, "edge")
    sums, totals = origin * pictures[0], origin
    for index, picture in enumerate(pictures):
        shifted = windows(np.pad(picture, patch // 2 + reach, "edge"), own.shape)
        for offset in np.ndindex(search, search):
            if index > 0 or offset != (reach, reach):
                patches = windows(shifted[offset], (patch, patch))
                distances = windows(np.square(shifted[offset] - own), (patch, patch)).mean(axis=(2, 3))
                weights = np.exp(-distances / strength**2)
                sums, totals = sums + weights * patches[..., patch // 2, patch // 2], totals + weights
    return sums / totals


@pytest.mark.sanitize
@pytest.mark.parametrize("depth", [8, 10])
def test_each_component_follows_the_formula(clips, transcode, depth):
    settings = {"y": (6, 1, 7, 3, 2), "cb": (9, 0.15, 5, 7, 4), "cr": (12, 0.5, 15, 5, 1)}
    keys = "strength", "origin-tune", "patch-size", "range", "frame-count"
    flag = ":".join(f"{name}-{key}={value}" for name in settings for key, value in zip(keys, settings[name]))
    noisy = with_noise(scene(depth), 5, depth)
    output = transcode(clip_of(clips, noisy, depth), f"--nlmeans={flag}", *EXACT, "-e", ENCODERS[depth])
    for result, source, (strength, *shape, frames) in zip(media.frames(output), noisy, settings.values()):
        error = result[-1] - non_local_means(source[::-1][:frames], strength * 2 ** (depth - 8), *shape)
        # Up to a code of rounding; the weights' own errors grow with the depth.
        assert np.abs(error).max() < 1 + 0.25 * 2 ** (depth - 8)
        assert error.std() < 0.4 and abs(error.mean()) < 0.05


def test_first_picture_is_denoised_as_if_alone(clips, transcode):
    source = clip_of(clips, with_noise(scene(8), 5, 8), 8)
    temporal, spatial = (
        media.frames(transcode(source, f"--nlmeans=y-strength=8:y-origin-tune=0.15:y-frame-count={count}", *EXACT)).y
        for count in (4, 1))
    assert np.abs(temporal[0].astype(int) - spatial[0]).max() <= 1
    assert media.psnr(temporal[-1], scene(8).y[-1]) > media.psnr(spatial[-1], scene(8).y[-1]) + 1


def test_grain_tune_cleans_the_chroma_and_keeps_the_luma(clips, transcode):
    clean = scene(8)
    noisy = with_noise(clean, 4, 8)
    result = media.frames(transcode(clip_of(clips, noisy, 8), "--nlmeans=medium", "--nlmeans-tune", "grain", *EXACT))
    assert np.array_equal(result.y, noisy.y)
    assert media.psnr(result.cb, clean.cb) > media.psnr(noisy.cb, clean.cb) + 3
    assert media.psnr(result.cr, clean.cr) > media.psnr(noisy.cr, clean.cr) + 3


@pytest.mark.skipif(not shutil.which("HandBrakeCLI"), reason="HandBrakeCLI is not installed")
@pytest.mark.parametrize("preset, tune, sigma, depth", [
    ("ultralight", "none", 2, 8),
    ("medium", "film", 5, 10),
    ("strong", "animation", 12, 8),
])
def test_psnr_is_handbrakes_or_better(clips, transcode, tmp_path, preset, tune, sigma, depth):
    clean = scene(depth)
    source = clip_of(clips, with_noise(clean, sigma, depth), depth)
    flags = f"--nlmeans={preset}", "--nlmeans-tune", tune, "-e", ENCODERS[depth]
    lossless = 6 * (8 - depth)
    run("HandBrakeCLI", "-i", source, "-o", tmp_path / "peer.mkv", *flags, *NO_CROP, *FAST, "-q", lossless,
        "--encoder-profile", "auto", "--previews", 1)
    ours, theirs = media.frames(transcode(source, *flags, *EXACT)), media.frames(tmp_path / "peer.mkv")
    for our_plane, their_plane, clean_plane in zip(ours, theirs, clean):
        assert media.psnr(our_plane, clean_plane, depth) > media.psnr(their_plane, clean_plane, depth) - 0.2


def test_backends_give_identical_pictures(clips, transcode, quick_pocl):
    job = clips.pattern((76, 36), frames=3), "--crop", "2:0:6:0", "--nlmeans=strong", *LOSSLESS, "--backend"
    c, simd, opencl = (media.frame_hashes(transcode(*job, backend, env=quick_pocl))
                       for backend in ("c", "simd", "opencl"))
    assert c == simd == opencl


@pytest.mark.oclgrind
def test_an_idle_component_may_have_the_largest_patch(clips, transcode):
    """Its window must not overrun local memory, which only oclgrind is sure to notice."""
    flag = "--nlmeans=y-strength=40:y-patch-size=1:y-frame-count=1:cb-patch-size=3:cr-range=1:cr-patch-size=15"
    job = clips.pattern((32, 32), frames=1), *NO_CROP, flag, *LOSSLESS, "--backend"
    assert media.frame_hashes(transcode(*job, "opencl")) == media.frame_hashes(transcode(*job, "c"))


def test_segments_have_the_pictures_of_one_piece(clips, downshift, transcode, tmp_path):
    source = clips.make(*moving(), *h264())
    flags = "--nlmeans=y-strength=30:y-frame-count=2:cb-frame-count=8", *EXACT
    result = downshift("-i", source, "-o", "joined.mp4", *flags, "--parallel", 3, STATS)
    assert result.stats["Segments"]["Count"] > 1
    assert pictures(tmp_path / "joined.mp4") == pictures(transcode(source, *flags, "--no-segments"))
