"""A job in segments against the same job in one piece."""

import random
import re
import struct
import subprocess
from pathlib import Path

import pytest

from support import media, subtitles
from support.options import FAST, LOSSLESS, NO_CROP
from support.programs import DOWNSHIFT
from support.segments import (RATE, SECONDS, STATS, h264, idr_ids, lowest_buffer_level, moving, packets, pictures,
                              size_of_video)

VERYFAST = ("--encoder-preset", "veryfast")
MPEG2 = ("-c:v", "mpeg2video", "-g", 14, "-bf", 2, "-q:v", 4)
UNEVEN = (*moving(rate=10, filters="select='lt(mod(n*n,7),2)+between(t,15,22)'"), "-fps_mode", "vfr", *h264())
INTERLACED = (*moving(filters="setfield=tff"), *h264("keyint=25:tff=1"))
READ_FROM_START = "read from its start"
TONE = ("-f", "lavfi", "-i", f"sine=sample_rate=16000:duration={SECONDS}")


@pytest.fixture
def both_ways(downshift, tmp_path):
    """Runs a job in segments and in one piece, and gives the two files and the first's Result."""
    def run(source, *args, container="mp4", cuts=True, status=0):
        joined, whole = tmp_path / f"joined.{container}", tmp_path / f"whole.{container}"
        result = downshift("-i", source, "-o", joined, *NO_CROP, *args, "--parallel", 3, STATS, "-v2", status=status)
        downshift("-i", source, "-o", whole, *NO_CROP, *args, "--no-segments", status=status)
        assert (len(re.findall(r"segment \d+: ", result.stderr)) > 1) == cuts, result
        assert not list(tmp_path.glob(".*"))
        return joined, whole, result

    return run


@pytest.fixture
def same_pictures(both_ways):
    def check(source, *args, **options):
        joined, whole, result = both_ways(source, *LOSSLESS, *args, **options)
        assert pictures(joined) == pictures(whole)
        return result

    return check


def joined_files(tmp_path, *parts):
    path = tmp_path / "recording.ts"
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    return path


SOURCES = {
    "h264 open gop": ("mp4", *moving(), *h264("keyint=16:open-gop=1:b-adapt=0")),
    "hevc open gop": ("mkv", *moving(size="64x64"), "-c:v", "libx265", "-preset", "ultrafast", "-x265-params",
                      "log-level=error:keyint=17:open-gop=1:pools=none"),
    "mpeg2 open gop": ("ts", *moving(), *MPEG2),
    "program stream": ("vob", *moving(size="160x96"), *MPEG2),
    "intra refresh": ("mp4", *moving(size="128x48"), *h264("keyint=12:intra-refresh=1")),
    "intra refresh, broadcast": ("ts", *moving(size="128x48"), *h264("keyint=12:intra-refresh=1")),
    "variable rate": ("mp4", *UNEVEN),
    "a long still": ("mp4", *moving(filters="select='not(between(t,3,9.5)+between(t,13,19.5))'"), "-fps_mode", "vfr",
                     *h264("keyint=5")),
    "rounded times": ("mkv", *moving(rate="6000/1001"), *h264("keyint=20")),
    "interlaced": ("mkv", *INTERLACED),
    "matroska without an index": ("mkv", *moving(), *h264("keyint=16:open-gop=1:b-adapt=0"), "-live", 1),
    "flash": ("flv", *moving(), *h264()),
    "intra only": ("avi", *moving(), "-c:v", "mjpeg"),
    "vp9": ("webm", *moving(), "-c:v", "libvpx-vp9", "-deadline", "realtime", "-cpu-used", 8, "-g", 17),
}


def make(clips, name):
    container, *args = SOURCES[name]
    return clips.make(*args, container=container)


@pytest.mark.parametrize("name", SOURCES)
def test_pictures_are_those_of_one_piece(clips, same_pictures, name):
    assert READ_FROM_START not in same_pictures(make(clips, name)).stderr


@pytest.mark.parametrize("name, options", [
    ("rounded times", "--cfr -r 12"),
    ("rounded times", "--pfr -r 5"),
    ("variable rate", "--cfr -r 5"),
    ("variable rate", "--cfr -r 15"),
    ("variable rate", "--pfr -r 5"),
    ("variable rate", "--pfr -r 30"),
    ("interlaced", "--cfr -r 12"),
    ("interlaced", "--no-deinterlace"),
    ("h264 open gop", "--start-at seconds:3.3 --stop-at seconds:33"),
    ("mpeg2 open gop", "--start-at frames:41 --stop-at frames:150"),
    ("variable rate", "--start-at seconds:7.75"),
    ("h264 open gop", "--strict"),
    ("mpeg2 open gop", "--strict"),
    ("intra refresh", "--strict"),
])
def test_pictures_with_options(clips, same_pictures, name, options):
    same_pictures(make(clips, name), *options.split())


@pytest.mark.parametrize("name, options", [
    ("h264 open gop", ""),
    ("h264 open gop", "--start-at seconds:3.3 --stretch-contrast=window=60"),
    ("rounded times", "--cfr -r 12"),
    ("variable rate", ""),
    ("variable rate", "--cfr -r 5"),
    ("variable rate", "--pfr -r 5"),
    ("a long still", ""),
    ("interlaced", ""),
])
def test_temporal_filters_get_their_lead_in(clips, same_pictures, name, options):
    temporal = "--nlmeans=y-strength=20:y-frame-count=3", "--stretch-contrast=clip=10:window=5"
    same_pictures(make(clips, name), *temporal, *options.split())


def bytes_read():
    """By this process and those that it has waited for."""
    return int(Path("/proc/self/io").read_text().split()[1])


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="the kernel does not count what is read")
@pytest.mark.parametrize("container, options", [("mkv", ("-live", 1)), ("flv", ()), ("ts", ())])
def test_source_without_an_index_is_not_read_anew_for_each_segment(clips, tmp_path, container, options):
    minute = clips.make(*moving(rate=1, seconds=60, size="128x96"), *h264("keyint=5:qp=1:bframes=0"))
    source = clips.make("-stream_loop", 6, "-i", minute, "-c", "copy", *options, container=container)

    def cost(*args):
        command = DOWNSHIFT, "-i", source, "-o", tmp_path / "out.mp4", *NO_CROP, *FAST, "-q", 50, "-v2", *args
        before = bytes_read()
        log = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stderr
        return bytes_read() - before, len(re.findall(r"segment \d+: ", log))

    (cut, count), (whole, _) = cost(), cost("--no-segments")
    assert count > 20 and whole > source.stat().st_size
    assert (cut - whole) / count < source.stat().st_size / 4


FIELDS = "scroll=0.02,interlace=lowpass=0"
PULLDOWN = moving(rate="24000/1001", seconds=23, filters="scroll=0.02,telecine")


@pytest.mark.parametrize("source, options", [
    ((*moving(rate=10, filters=FIELDS), *h264()), "--comb-detect --decomb=bob --hqdn3d"),
    ((*moving(rate=10, filters=FIELDS), *h264()), "--deinterlace=bob --pfr -r 8 --start-at seconds:7.1"),
    ((*PULLDOWN, *h264()), "--detelecine --hqdn3d"),
    ((*PULLDOWN, *h264()), "--detelecine --bwdif=bob --cfr"),
    (UNEVEN, "--bwdif=bob --hqdn3d=strong"),
    ((*moving(size="66x50"), *h264()), "--deblock=verystrong"),
])
def test_filters_that_remember(clips, same_pictures, source, options):
    same_pictures(clips.make(*source, container="mkv"), *options.split())


def test_edit_list(clips, same_pictures):
    same_pictures(clips.make("-ss", 2.1, "-i", make(clips, "h264 open gop"), "-c", "copy"))


def flash_with_two_headers(clips):
    """As a live stream has when its encoder restarts. The first part states the length."""
    first = clips.make(*moving(seconds=12), *h264("keyint=5:bframes=0"), container="flv").read_bytes()
    second = clips.make(*moving(seconds=13, filters="negate"), *h264("keyint=5:bframes=0:cabac=0"),
                        "-output_ts_offset", 12, "-flvflags", "no_metadata", container="flv").read_bytes()
    lengths = (b"duration\0" + struct.pack(">d", seconds) for seconds in (12, 25))
    return clips.holding(first.replace(*lengths) + second[13:], "flv")


def paletted(clips):
    palettes = "split[a][b];[a]trim=end_frame=1,palettegen=16[p];[b][p]paletteuse"
    return clips.make(*moving(seconds=25, filters=palettes), "-c:v", "rawvideo", container="avi")


@pytest.mark.parametrize("make_source", [flash_with_two_headers, paletted])
def test_headers_that_are_stated_once(clips, both_ways, transcode, make_source):
    source = make_source(clips)
    joined, whole, _ = both_ways(source, *LOSSLESS)
    hashes = media.frame_hashes(whole)
    assert len(set(hashes)) == 25 * RATE and media.frame_hashes(joined) == hashes
    assert media.frame_hashes(transcode(source, *LOSSLESS, *NO_CROP, "--start-at", "seconds:22")) == hashes[22 * RATE:]


def test_interlacing_that_starts_midway(clips, same_pictures, tmp_path):
    progressive = clips.make(*moving(seconds=15), *h264("keyint=25"), container="ts")
    result = same_pictures(joined_files(tmp_path, progressive, clips.make(*INTERLACED, container="ts")))
    assert result.stderr.count("Deinterlacing") == 1


@pytest.mark.sanitize
def test_clock_jumps(clips, same_pictures, tmp_path):
    parts = [clips.make(*moving(seconds=seconds), *TONE, "-t", seconds, *h264(), "-c:a", "mp2", "-output_ts_offset",
                        start, container="ts") for seconds, start in [(13, 500), (8, 0), (9, 7000), (17, 7003)]]
    assert READ_FROM_START not in same_pictures(joined_files(tmp_path, *parts), "-a", "none").stderr


def test_clock_that_wraps(clips, same_pictures):
    source = clips.make(*moving(), *h264(), "-output_ts_offset", 2**33 // 90000 - 18, container="ts")
    assert READ_FROM_START not in same_pictures(source).stderr


@pytest.mark.parametrize("options", [(), ("--cfr",)])
def test_frames_that_share_a_time_do_not_end_the_cutting(clips, same_pictures, options):
    """The keyframe at the first cut has the time of the frame before it."""
    source = clips.make(*moving(), *h264("keyint=10:bframes=0"), "-bsf:v",
                        r"setts=ts=if(eq(N\,50)+eq(N\,99)\,PREV_OUTPTS\,PTS)", container="mkv")
    assert same_pictures(source, *options).stats["Segments"]["Count"] == 5


def test_source_without_times_is_one_segment(clips, same_pictures):
    same_pictures(clips.make(*moving(), *h264(), container="h264"), cuts=False)


def test_chapters_open_with_keyframes(clips, both_ways, tmp_path):
    marks = [0, 9.8, 10, 19.9, 33, SECONDS]
    text = tmp_path / "chapters.txt"
    text.write_text(";FFMETADATA1\n" + "".join(f"[CHAPTER]\nTIMEBASE=1/10\nSTART={start * 10:.0f}\nEND={end * 10:.0f}\n"
                                               for start, end in zip(marks, marks[1:])))
    joined, whole, _ = both_ways(clips.make(*moving(), "-i", text, *h264(), container="mkv"), *LOSSLESS, "--markers")
    assert pictures(joined) == pictures(whole)
    keyframes = {frame for frame, number in enumerate(idr_ids(joined)) if number is not None}
    assert keyframes >= {0, 49, 50, 99, 165}


def test_burned_subtitles_cross_joins(clips, same_pictures, tmp_path):
    (tmp_path / "cues.srt").write_text(subtitles.srt([(8000, 23000, "One"), (29900, 30300, "Two")]))
    same_pictures(make(clips, "h264 open gop"), "--srt-file", "cues.srt", "--srt-burn")


def test_truncated_source(clips, both_ways, tmp_path):
    data = make(clips, "rounded times").read_bytes()
    (tmp_path / "cut.mkv").write_bytes(data[:len(data) * 3 // 4])
    *files, result = both_ways("cut.mkv", *LOSSLESS, status=5)
    joined, whole = (pictures(file.with_suffix(".incomplete.mp4")) for file in files)
    assert joined == whole
    assert "is truncated" in result.stderr


def test_hole_in_a_recording_where_a_cut_would_be(clips, both_ways, tmp_path):
    data = clips.make(*moving(), *h264("keyint=10"), container="ts").read_bytes()
    start, end = (len(data) * second // SECONDS // 188 * 188 for second in (19, 22))
    (tmp_path / "hole.ts").write_bytes(data[:start] + data[end:])
    joined, whole = map(pictures, both_ways("hole.ts", *LOSSLESS)[:2])
    assert joined == whole


def test_damaged_keyframe_at_a_cut(clips, both_ways, tmp_path):
    source = clips.make(*moving(), *h264("keyint=10"))
    start = int(media.probe(source, "-show_entries", "packet=pos")["packets"][100]["pos"])
    data = bytearray(source.read_bytes())
    data[start:start + 100] = bytes(100)
    (tmp_path / "damaged.mp4").write_bytes(data)
    joined, whole = map(pictures, both_ways("damaged.mp4", *LOSSLESS)[:2])
    assert [time for time, _ in joined] == [time for time, _ in whole]
    assert joined[:100] == whole[:100] and joined[-115:] == whole[-115:]


def test_damaged_source(clips, both_ways, tmp_path):
    """What a decoder conceals damage with depends on its threads, so only the times and the sound parts compare."""
    data = bytearray(clips.make(*moving(), *h264("keyint=10"), "-movflags", "faststart").read_bytes())
    middle = len(data) // 2
    data[middle:middle + 3000] = random.Random(1).randbytes(3000)
    (tmp_path / "damaged.mp4").write_bytes(data)
    *files, result = both_ways("damaged.mp4", *LOSSLESS)
    joined, whole = map(pictures, files)
    assert [time for time, _ in joined] == [time for time, _ in whole]
    assert [each for each in joined if not 18 < each[0] < 28] == [each for each in whole if not 18 < each[0] < 28]
    assert result.stderr.count("is damaged") == 1


@pytest.mark.parametrize("container", ["mp4", "mkv"])
def test_joined_stream_has_the_times_and_sound_of_one_piece(clips, both_ways, container):
    source = clips.make(*UNEVEN[:4], *TONE, *UNEVEN[4:], "-c:a", "mp2", container="mkv")
    joined, whole, _ = both_ways(source, *VERYFAST, "-E", "ac3", container=container)
    assert [time for time, _ in pictures(joined)] == [time for time, _ in pictures(whole)]
    assert packets(joined, "a") == packets(whole, "a")
    video = packets(joined)
    assert all(packet.dts < following.dts for packet, following in zip(video, video[1:]))
    assert all(packet.dts <= packet.pts for packet in video)
    assert any(packet.pts > following.pts for packet, following in zip(video, video[1:]))


@pytest.mark.parametrize("options", [(), ("-b", 30, "--two-pass")], ids=["one pass", "two passes"])
def test_adjacent_idr_pictures_differ(clips, downshift, tmp_path, options):
    """Scenes that the planner cannot see bring IDR pictures to the frame before a cut, in even and odd numbers."""
    flips = "+".join(f"gte(n,{frame})" for frame in (29, 75, 79))
    source = clips.make(*moving(filters=f"negate=enable='mod({flips},2)'"), "-c:v", "rawvideo", container="nut")
    result = downshift("-i", source, "-o", "out.mp4", *NO_CROP, *VERYFAST, "-x", "keyint=10:min-keyint=1:bframes=0",
                       "-v2", *options)
    assert re.findall(r"segment (\d) is encoded again", result.stderr) == ["1"]
    ids = idr_ids(tmp_path / "out.mp4")
    pairs = [pair for pair in zip(ids, ids[1:]) if None not in pair]
    assert pairs
    assert all(first != second for first, second in pairs)


def luma_psnr(output, source):
    return media.psnr(media.frames(output).y, media.frames(source).y)


def test_size_and_quality_are_those_of_one_piece(clips, both_ways):
    source = clips.make(*moving(size="96x64", filters="negate=enable='lt(mod(t,13.4),6)'"), "-c:v", "libx264",
                        "-preset", "veryfast", "-crf", 12, "-g", 50, "-keyint_min", 5)
    joined, whole, _ = both_ways(source, *VERYFAST)
    assert size_of_video(joined) == pytest.approx(size_of_video(whole), rel=0.02)
    assert luma_psnr(joined, source) > luma_psnr(whole, source) - 0.1


def test_still_picture_is_as_good_after_a_join(clips, both_ways):
    source = half_still(clips)
    joined, whole, _ = both_ways(source, *VERYFAST, "-x", "scenecut=0")
    after_first_join = [media.frames(path).y[100:200] for path in (joined, whole, source)]
    assert media.psnr(after_first_join[0], after_first_join[2]) > media.psnr(*after_first_join[1:]) - 0.3


def half_still(clips):
    return clips.make(*moving(rate=10, seconds=22, size="96x64", filters="loop=220:1,setpts=N/10/TB"),
                      *h264("keyint=20:crf=12"))


@pytest.mark.parametrize("options", [pytest.param((), marks=pytest.mark.sanitize), ("-T",)], ids=["plain", "turbo"])
def test_two_passes_share_the_bits_by_need(clips, both_ways, options):
    source = half_still(clips)
    joined, whole, result = both_ways(source, *VERYFAST, "-b", 40, "--two-pass", *options)
    for output in joined, whole:
        assert size_of_video(output) * 8 / 44 == pytest.approx(40000, rel=0.04)
    assert luma_psnr(joined, source) > luma_psnr(whole, source) - 0.2

    progress = [(int(task), float(done)) for task, done in re.findall(r"task (\d) of 2, ([\d.]+) %", result.stdout)]
    assert progress == sorted(progress)
    assert (progress[0][0], progress[-1]) == (1, (2, 100))


def test_two_passes_give_what_vbv_holds_back_to_the_rest(clips, transcode):
    source = clips.make(*moving(filters="noise=alls=70:allf=t:enable='lt(t,20)'"), *h264("keyint=10:crf=10"))
    output = transcode(source, *NO_CROP, *VERYFAST, "-b", 40, "--two-pass", "-x", "vbv-maxrate=45:vbv-bufsize=90")
    assert size_of_video(output) * 8 / SECONDS == pytest.approx(40000, rel=0.05)


def test_one_pass_at_a_bit_rate(clips, both_ways):
    joined, _, _ = both_ways(clips.make(*moving(seconds=130), *h264()), *VERYFAST, "-b", 20, "--no-two-pass")
    assert size_of_video(joined) * 8 / 130 == pytest.approx(20000, rel=0.05)


@pytest.mark.parametrize("options", [pytest.param(("-q", 10), marks=pytest.mark.sanitize), ("-b", 28, "--two-pass")],
                         ids=["quality", "two passes"])
def test_vbv_holds_across_joins(clips, both_ways, options):
    """Bursts of noise just before and after each cut drain the buffer when it matters most."""
    source = clips.make(*moving(filters="noise=alls=70:allf=t:enable='lt(mod(t+2,10),4)'"), *h264("keyint=10:crf=10"))
    joined, _, _ = both_ways(source, *VERYFAST, *options, "-x", "vbv-maxrate=30:vbv-bufsize=90")
    assert 0 <= lowest_buffer_level(joined, 30, 90) < 45000


def test_level_holds_across_joins(clips, both_ways):
    source = clips.make(*moving(size="128x96"), *h264("keyint=10:crf=10"))
    joined, _, _ = both_ways(source, *FAST, "-q", 5, "--encoder-profile", "baseline", "--encoder-level", "1.0")
    assert media.video_stream(joined)["level"] == 10
    assert 0 <= lowest_buffer_level(joined, 64, 175) < 120000


def test_settings_that_span_the_stream_make_one_segment(clips, both_ways):
    both_ways(make(clips, "h264 open gop"), *FAST, "-x", "zones=60,70,b=2", cuts=False)


@pytest.mark.parametrize("options", [(), ("-b", 30, "--two-pass"), ("-x", "wrong=1:intra-refresh=1")])
def test_notices_come_once(clips, downshift, options):
    result = downshift("-i", make(clips, "interlaced"), "-o", "out.mp4", *FAST, "-x", "wrong=1", *options)
    lines = result.stderr.splitlines()
    assert len(lines) == len(set(lines))
    assert result.stderr.count("no option 'wrong'") == 1


def test_stats_count_segments_and_frames(clips, downshift):
    stats = downshift("-i", make(clips, "h264 open gop"), "-o", "out.mp4", *FAST, "--parallel", 2, STATS).stats
    assert stats["Segments"] == {"Count": 5, "Resumed": 0, "Parallel": 2}
    assert stats["Frames"] == RATE * SECONDS
