"""-e copy: the video's packets stay as they are, in time with the sound, or the job is refused."""

import json

import numpy as np
import pytest

from support import media, programs
from support.clips import FLASH_TIME

RATE = 25
KEYFRAME_EVERY = 15
B_FRAMES = ["-bf", 3, "-g", KEYFRAME_EVERY, "-sc_threshold", 0]
CODECS = {
    "h264": ["-c:v", "libx264", "-preset", "veryfast", *B_FRAMES, "-b_strategy", 0],
    "open": ["-c:v", "libx264", "-preset", "veryfast", "-bf", 3, "-g", 16, "-sc_threshold", 0, "-b_strategy", 0,
             "-x264-params", "open-gop=1"],
    "hevc": ["-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "log-level=error"],
    "mpeg4": ["-c:v", "mpeg4", "-bf", 2],
    "xvid": ["-c:v", "libxvid", "-bf", 2],
    "vp9": ["-c:v", "libvpx-vp9", "-deadline", "realtime"],
    "wmv2": ["-c:v", "wmv2"],
}


def film(clips, codec="h264", container="mp4", *options):
    """The card, with noise that makes every frame differ."""
    sound = ["-an"] if container == "h264" else ["-c:a", "ac3"]
    return clips.make("-i", clips.card((64, 48)), "-vf", "noise=all_strength=6:all_flags=t", *CODECS[codec], *sound,
                      *options, container=container)


def packets(path):
    return media.probe(path, "-select_streams", "v", "-show_data_hash", "crc32", "-show_entries",
                       "packet=pts_time,size,pos,data_hash")["packets"]


def hashes(path):
    return [packet["data_hash"] for packet in packets(path)]


def widths(path):
    return [frame["width"] for frame in media.probe(path, "-show_entries", "frame=width")["frames"]]


def assert_evenly_shown(path):
    """A frame that bears another's time makes this run backwards."""
    found = media.probe(path, "-select_streams", "v", "-show_entries", "frame=pts_time")["frames"]
    assert np.diff([float(frame["pts_time"]) for frame in found]) == pytest.approx(1 / RATE, abs=0.0011)


def lag(path):
    return media.beep_time(path) - media.flash_time(path)


@pytest.mark.parametrize("codec, kind, container", [
    pytest.param("h264", "mkv", "mp4", marks=pytest.mark.sanitize), ("hevc", "mkv", "mp4"), ("vp9", "mp4", "webm"),
])
def test_packets_are_untouched(clips, transcode, codec, kind, container):
    source = film(clips, codec, kind)
    output = transcode(source, "-e", "copy", "-E", "opus", container=container)
    assert hashes(output) == hashes(source)
    assert_evenly_shown(output)
    assert codec != "h264" or lag(output) == pytest.approx(0, abs=0.01)
    assert codec != "hevc" or media.video_stream(output)["codec_tag_string"] == "hvc1"


@pytest.mark.parametrize("codec, kind, container", [
    ("h264", "avi", "mp4"), ("open", "h264", "mkv"), ("mpeg4", "avi", "mkv"),
])
def test_missing_times_are_worked_out(clips, transcode, codec, kind, container):
    source = film(clips, codec, kind)
    output = transcode(source, "-e", "copy", container=container)
    assert media.frame_hashes(output) == media.frame_hashes(source)
    assert_evenly_shown(output)
    if (codec, kind) == ("h264", "avi"):
        assert lag(output) == pytest.approx(lag(clips.transcoded(source, "--no-opencl")), abs=0.01)


@pytest.mark.parametrize("container", ["mp4", "mkv"])
def test_packed_b_frames_get_their_own_times(clips, transcode, container):
    if "libxvid" not in programs.run("ffmpeg", "-hide_banner", "-encoders").stdout:
        pytest.skip("this FFmpeg has no Xvid")
    source = film(clips, "xvid", "avi")
    assert min(map(int, (packet["size"] for packet in packets(source)))) < 8
    output = transcode(source, "-e", "copy", container=container)
    assert media.frame_hashes(output) == media.frame_hashes(source)
    assert_evenly_shown(output)
    assert lag(output) == pytest.approx(lag(clips.transcoded(source, "--no-opencl")), abs=0.01)
    cut = media.frame_hashes(transcode(source, "-e", "copy", "--start-at", "seconds:0.6", container=container))
    assert len(cut) > 30 and cut == media.frame_hashes(source)[-len(cut):]


def test_new_parameter_sets_are_never_lost(clips, downshift, transcode, tmp_path):
    parts = [film(clips, "hevc", "ts", "-an", "-s", size) for size in ("64x48", "96x64")]
    source = clips.holding(b"".join(part.read_bytes() for part in parts), "ts")
    assert widths(transcode(parts[0], "-e", "copy")) == 50 * [64]
    assert widths(transcode(source, "-e", "copy", container="mkv")) == 50 * [64] + 50 * [96]
    if media.is_ffmpeg_7_or_later():
        assert "parameter sets change" in downshift("-i", source, "-o", "out.mp4", "-e", "copy", status=2).stderr
    else:
        assert widths(transcode(source, "-e", "copy")) == 50 * [64] + 50 * [96]


def test_a_recording_that_starts_between_keyframes_opens_with_one(clips, transcode):
    whole = film(clips, "hevc", "ts", "-x265-params", "log-level=error:keyint=15:scenecut=0")
    output = transcode(clips.holding(whole.read_bytes()[int(packets(whole)[4]["pos"]):], "ts"),
                       "-e", "copy")
    assert media.frame_hashes(output) == media.frame_hashes(whole)[15:] and len(packets(output)) == 35
    assert lag(output) == pytest.approx(lag(whole), abs=0.01)


def test_transparency_is_kept_or_its_loss_named(clips, downshift, transcode):
    source = film(clips, "vp9", "webm", "-an", "-pix_fmt", "yuva420p")
    tags = media.video_stream(transcode(source, "-e", "copy", container="webm"))["tags"]
    assert {key.lower(): value for key, value in tags.items()}["alpha_mode"] == "1"
    assert "transparency is left out" in downshift("-i", source, "-o", "out.mp4", "-e", "copy").stderr


def test_a_jump_of_the_clock_is_closed_up(clips, transcode):
    part = film(clips, "h264", "ts")
    output = transcode(clips.holding(2 * part.read_bytes(), "ts"), "-e", "copy")
    assert media.frame_hashes(output) == 2 * media.frame_hashes(part)
    assert media.frame_times(output)[-1] == pytest.approx(4, abs=0.1)


def test_a_variable_rate_is_kept(clips, transcode):
    source = film(clips, "h264", "mkv", "-vf", "select='lt(n,9)+not(mod(n,7))'", "-fps_mode", "vfr", "-an")
    assert media.frame_times(transcode(source, "-e", "copy")) == pytest.approx(media.frame_times(source), abs=0.001)


@pytest.mark.parametrize("codec, kind, first, cut", [
    ("h264", "ts", 15, "from 0.600 s (0.200 s early, at a keyframe) to 1.400 s (0.040 s late"),
    ("open", "mkv", 16, "from 0.640 s"),
])
def test_a_range_grows_to_where_it_can_be_cut(clips, downshift, tmp_path, codec, kind, first, cut):
    source, output = film(clips, codec, kind), tmp_path / "out.mkv"
    run = downshift("-i", source, "-o", output, "-e", "copy", "--start-at", "seconds:0.8", "--stop-at", "seconds:0.56")
    assert f"Cut: {cut}" in run.stderr
    found = media.frame_hashes(output)
    assert found == media.frame_hashes(source)[first:first + len(found)] and 34 <= first + len(found) <= 37
    assert f" to {(first + len(found)) / RATE:.3f} s" in run.stderr
    flash = FLASH_TIME - first / RATE
    assert [media.flash_time(output), media.beep_time(output)] == pytest.approx([flash, flash], abs=0.01)


def test_pre_roll_stays_hidden_or_is_owned_up_to(clips, downshift, transcode, tmp_path):
    whole = film(clips)
    source = clips.make("-ss", 0.8, "-i", whole, "-c", "copy")
    hidden = transcode(source, "-e", "copy")
    assert media.frame_hashes(hidden) == media.frame_hashes(whole)[20:]
    assert "opens with 0.200 s that the source hides" in downshift("-i", source, "-o", "out.mkv", "-e", "copy").stderr
    assert media.frame_hashes(tmp_path / "out.mkv") == media.frame_hashes(whole)[15:]
    assert [media.beep_time(hidden), media.beep_time(tmp_path / "out.mkv")] == pytest.approx([0.2, 0.4], abs=0.01)


def test_a_turned_picture_is_never_left_sideways(clips, downshift, transcode, tmp_path):
    source = clips.rotated(film(clips, "h264", "mp4", "-an", "-aspect", "2:1"), 90)
    output = transcode(source, "-e", "copy")
    assert media.frame_hashes(output) == media.frame_hashes(source)
    assert media.video_stream(output)["sample_aspect_ratio"] == "3:2"
    if media.is_ffmpeg_7_or_later():
        assert media.frame_hashes(transcode(source, "-e", "copy", container="mkv")) == media.frame_hashes(source)
    else:
        assert "choose MP4 or an encoder" in downshift("-i", source, "-o", "out.mkv", "-e", "copy", status=2).stderr


@pytest.mark.parametrize("name, flags", [("xdcam-anamorphic.mov", ["-a", "none", "-O"]), ("camcorder-1080i.mts", [])])
def test_frames_shown_before_the_first_keyframe_are_kept(shared_media, transcode, name, flags):
    source = shared_media(name)
    output = transcode(source, "-e", "copy", *flags)
    found = media.probe(output, "-select_streams", "v", "-show_entries", "packet=pts,flags")["packets"]
    assert len(found) == len(packets(source)) and found[2]["pts"] < found[0]["pts"]
    assert not any("D" in packet["flags"] for packet in found)


def test_dolby_vision_is_kept(shared_media, transcode):
    source = shared_media("iphone-dolby-vision.mp4")
    output = transcode(source, "-e", "copy", "-a", "none")
    assert hashes(output) == hashes(source)
    before, after = media.video_stream(source), media.video_stream(output)
    assert "dv_profile" in str(after["side_data_list"])
    for key in "side_data_list", "color_transfer", "color_primaries":
        assert after[key] == before[key]


def test_a_truncated_source_is_incomplete(clips, downshift, tmp_path):
    whole = film(clips, "h264", "mp4", "-an", "-movflags", "faststart")
    source = clips.holding(whole.read_bytes()[:whole.stat().st_size * 3 // 4], "mp4")
    assert "is truncated" in downshift("-i", source, "-o", "out.mp4", "-e", "copy", status=5).stderr
    kept = hashes(tmp_path / "out.incomplete.mp4")
    assert len(kept) > 10 and kept == hashes(whole)[:len(kept)] and not (tmp_path / "out.mp4").exists()


@pytest.mark.parametrize("flags", [
    "--unsharp", "--decomb", "--grayscale", "--rotate=angle=90", "--crop 2:0:0:0", "--crop-mode auto", "--width 32",
    "--maxHeight 32", "--pixel-aspect 2:1", "--rate 10", "--cfr", "--color-range full", "--subtitle-burned",
    "--target-size 1MB",
])
def test_a_change_of_picture_is_refused_by_name(clips, downshift, tmp_path, flags):
    log = downshift("-i", film(clips), "-o", "out.mp4", "-e", "copy", *flags.split(), status=2).stderr
    assert flags.replace("=", " ").split()[0] in log and "not copied" in log and not list(tmp_path.iterdir())


@pytest.mark.parametrize("codec, kind, container, advice", [("h264", "mp4", "webm", "MP4 or MKV or an encoder"),
                                                            ("wmv2", "avi", "mp4", "MKV or an encoder")])
def test_a_container_that_fits_is_named(clips, downshift, codec, kind, container, advice):
    log = downshift("-i", film(clips, codec, kind), "-o", f"out.{container}", "-e", "copy", status=2).stderr
    assert f"{codec} video; choose {advice}" in log


def test_a_preset_gives_all_but_the_picture(clips, downshift, tmp_path):
    source = film(clips, "h264", "mp4", "-r", 50)
    log = downshift("-i", source, "-o", "out.mp4", "-Z", "Fast 1080p30", "-e", "copy", "-q", 20,
                    "--no-hdr-dynamic-metadata").stderr
    assert "--no-hdr-dynamic-metadata has no effect" in log
    assert "--quality has no effect" in log and "picture settings of \"Fast 1080p30\"" in log
    assert hashes(tmp_path / "out.mp4") == hashes(source)
    assert media.streams(tmp_path / "out.mp4", "audio")[0]["codec_name"] == "aac"


def test_a_job_copies_unless_it_has_a_filter(clips, downshift, tmp_path):
    def run_queue(status):
        (tmp_path / "queue.json").write_text(json.dumps(queue))
        return downshift("--queue-import-file", "queue.json", status=status).stderr

    source = film(clips)
    queue = json.loads(downshift("-i", source, "-o", "out.mkv", "--unsharp", "--crop-mode", "none", "--dry-run").stdout)
    queue[0]["Job"]["Video"] = {"Encoder": "copy"}
    assert "the unsharp filter needs" in run_queue(2)
    queue[0]["Job"]["Filters"]["FilterList"].pop()
    run_queue(0)
    assert hashes(tmp_path / "out.mkv") == hashes(source)
