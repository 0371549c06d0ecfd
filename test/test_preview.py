"""The previewer, judged against the encode. test/unit/handle.c cancels it, and runs it under the sanitizers."""

import numpy as np
import pytest

from support import programs
from support.library import SOURCE, UNFILTERED, Failure, Source, logged

LOSSLESS = {"VideoQualitySlider": 0, "VideoPreset": "ultrafast", "PictureCropMode": 2}
HDR10 = ["-pix_fmt", "yuv420p10le", "-color_primaries", "bt2020", "-color_trc", "smpte2084", "-colorspace", "bt2020nc"]

# Back and forth, across keyframes and hqdn3d's stretches, and between two frames.
TIMES = [4.5, 0, 2.21, 2.25, 1.0, 4.99]


def noisy(clips, *args, rate=25, filters="null", container="mp4"):
    """Five seconds in which every frame differs, with B-frames and a keyframe every second."""
    return clips.make("-f", "lavfi", "-i", f"testsrc2=128x96:r={rate}:d=5,noise=alls=12:allf=t,{filters}",
                      "-c:v", "libx264", "-preset", "veryfast", "-g", 25, *args, container=container)


def interlaced(clips):
    return noisy(clips, "-flags", "+ildct", rate=50, filters="interlace")


def uneven(clips):
    return noisy(clips, "-fps_mode", "vfr", filters="select='not(between(n,10,55))*mod(n,7)'", container="mkv")


CASES = {
    "geometry": (noisy, {"PictureCropMode": 3, "PictureTopCrop": 3, "PictureLeftCrop": 8, "PictureForceWidth": 64,
                         "PictureRotate": "angle=90:hflip=1", "PicturePad": "top=4:left=6:color=red"}),
    "detail": (noisy, {"PictureSharpenFilter": "lapsharp", "PictureChromaSmoothPreset": "strong",
                       "PictureDeblockPreset": "strong", "DownshiftBlurPreset": "default"}),
    "nlmeans": (noisy, {"PictureDenoiseFilter": "nlmeans", "PictureDenoisePreset": "strong"}),
    "hqdn3d": (noisy, {"PictureDenoiseFilter": "hqdn3d", "PictureDenoisePreset": "strong"}),
    "stretch": (lambda clips: noisy(clips, filters="eq=contrast=0.3+t/10:eval=frame"),
                {"DownshiftStretchContrastPreset": "default"}),
    "bob": (interlaced, {"PictureDeinterlaceFilter": "bwdif", "PictureDeinterlacePreset": "bob"}),
    "decomb": (interlaced, {"PictureDeinterlaceFilter": "decomb", "PictureCombDetectPreset": "default"}),
    "detelecine": (lambda clips: noisy(clips, "-qp", 8, rate="24000/1001", filters="telecine"),
                   {"PictureDetelecine": "default"}),
    "tone-mapping": (lambda clips: noisy(clips, *HDR10), {}),
    "constant-rate": (noisy, {"VideoFramerate": "15", "VideoFramerateMode": "cfr", "PictureDenoiseFilter": "nlmeans"}),
    "uneven-rate": (uneven, {"PictureDenoiseFilter": "nlmeans"}),
    "peak-rate": (uneven, {"VideoFramerate": "10", "VideoFramerateMode": "pfr"}),
    "transport-stream": (lambda clips: noisy(clips, "-x264-params", "open-gop=1", container="ts"),
                         {"PictureDenoiseFilter": "nlmeans"}),
}


def assert_previews_equal_the_encode(source, job, tmp_path):
    with Source(source.encode(job, tmp_path / "out.mp4")) as output:
        plain = output.job(**LOSSLESS)
        pictures = set()
        for seconds in TIMES:
            preview, encoded = source.preview(job, seconds), output.preview(plain, seconds, SOURCE)
            assert preview.time_us == pytest.approx(encoded.time_us, abs=1000)
            assert np.array_equal(preview.rgb, encoded.rgb), f"at {seconds} s"
            pictures.add(preview.rgb.tobytes())
        assert len(pictures) >= 4


@pytest.mark.parametrize("make, preset", CASES.values(), ids=CASES)
def test_preview_equals_the_encoded_frame(clips, tmp_path, make, preset):
    with Source(make(clips)) as source:
        assert_previews_equal_the_encode(source, source.job(**{**LOSSLESS, **preset}), tmp_path)


@pytest.mark.parametrize("make, preset", [(noisy, {}), CASES["bob"], CASES["peak-rate"]], ids=["plain", "bob", "peak"])
def test_a_draft_is_close_and_leaves_no_trace(clips, make, preset):
    path = make(clips)
    with Source(path) as source, Source(path) as fresh:
        plain, job = source.job(**preset), source.job(**preset, **CASES["hqdn3d"][1])
        exact, unfiltered = fresh.preview(job, 3.5), source.preview(plain, 3.5, allows_draft=True)
        draft = source.preview(job, 3.5, allows_draft=True)
        assert draft.is_draft and not unfiltered.is_draft and draft.time_us == exact.time_us

        def distance(preview):
            return np.abs(preview.rgb.astype(int) - exact.rgb).mean()

        assert distance(draft) < distance(unfiltered) / 2
        for allows_draft in False, True:
            again = source.preview(job, 3.5, allows_draft=allows_draft)
            assert not again.is_draft and distance(again) == 0


def test_burned_subtitles_follow_their_file(clips, tmp_path):
    subtitles = tmp_path / "words.srt"
    subtitles.write_text("1\n00:00:02,000 --> 00:00:03,000\nHello\n")
    with Source(noisy(clips)) as source:
        job = source.job(**LOSSLESS, DownshiftSrtFiles=[str(subtitles)], DownshiftSrtBurned=1)
        assert_previews_equal_the_encode(source, job, tmp_path)

        def is_drawn_on(seconds):
            return not np.array_equal(source.preview(job, seconds).rgb, source.preview(job, seconds, UNFILTERED).rgb)

        assert is_drawn_on(2.5) and not is_drawn_on(3.5)
        subtitles.write_text("1\n00:00:03,000 --> 00:00:04,000\nGoodbye\n")
        assert is_drawn_on(3.5) and not is_drawn_on(2.5)


@pytest.mark.parametrize("container", ["mp4", "ts"])
def test_colours_and_times_are_those_that_ffmpeg_shows(clips, container):
    path = noisy(clips, "-colorspace", "bt709", filters="gblur=3", container=container)
    to_rgb = ["-sws_flags", "bilinear+accurate_rnd+full_chroma_int", "-f", "rawvideo", "-pix_fmt", "rgb24"]
    frames = programs.capture("ffmpeg", "-v", "error", "-i", path, *to_rgb, "-").stdout
    frames = np.frombuffer(frames, np.uint8).reshape(-1, 96, 128, 3).astype(int)
    with Source(path) as source:
        for seconds, number in [(2.0, 50), (2.039, 50), (2.04, 51), (-1, 0), (99, 124)]:
            preview = source.preview(source.job(**LOSSLESS), seconds)
            assert (preview.time_us, preview.duration_us) == (40000 * number, 40000)
            errors = np.abs(frames - preview.rgb).mean(axis=(1, 2, 3))
            assert errors.argmin() == number and errors[number] < 1


def test_hdr_is_tone_mapped_for_the_screen(clips):
    with Source(noisy(clips, *HDR10)) as source:
        kept = source.preview(source.job(**LOSSLESS, VideoEncoder="x264_10bit"), 1)
        assert np.array_equal(kept.rgb, source.preview(source.job(**LOSSLESS), 1).rgb)


def test_views_and_sizes(clips):
    with Source(noisy(clips)) as source:
        frame = {**LOSSLESS, "PictureRotate": "angle=90", "PictureCropMode": 3, "PictureTopCrop": 32,
                 "PictureForceWidth": 48, "PictureForceHeight": 96}
        job = source.job(**frame, VideoGrayScale=True, PictureDenoiseFilter="hqdn3d")
        result, unfiltered = source.preview(job, 1), source.preview(job, 1, UNFILTERED)
        assert (result.rgb.shape, result.par) == ((96, 48, 3), (2, 1))
        assert np.ptp(result.rgb, axis=2).max() == 0
        assert np.array_equal(unfiltered.rgb, source.preview(source.job(**frame), 1).rgb)
        assert source.preview(job, 1, SOURCE).rgb.shape == (128, 96, 3)
        assert source.preview(job, 1, box=(1000, 1000)).rgb.shape == (96, 96, 3)
        assert source.preview(job, 1, box=(1000, 40)).rgb.shape == (40, 40, 3)


@pytest.mark.parametrize("container", ["mp4", "mkv", "ts"])
def test_only_a_jump_seeks(clips, container):
    with Source(noisy(clips, container=container)) as source, logged() as lines:
        def seeks():
            return sum("the preview seeks" in line for line in lines)

        job = source.job(**LOSSLESS)
        for step in range(20):
            source.preview(job, 1.5 + step / 10)
        source.preview(source.job(**LOSSLESS, PictureDenoiseFilter="nlmeans", PictureDeinterlaceFilter="bwdif"), 2)
        assert seeks() == 1
        source.preview(job, 0.5)
        assert seeks() == 2


def test_wrong_setting_is_named_and_does_no_harm(clips):
    with Source(noisy(clips)) as source:
        job = source.job(**LOSSLESS)
        before = source.preview(job, 1)
        with pytest.raises(Failure, match="missing.cube"):
            source.preview(source.job(**LOSSLESS, DownshiftLut="missing.cube"), 1)
        assert np.array_equal(source.preview(job, 1).rgb, before.rgb)
