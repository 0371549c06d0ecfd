"""Input at each limit works. Past it, it is refused by name, in 2 GB of address space.

Most jobs at a limit are slow, and run only with DOWNSHIFT_AT_LIMITS=1.
"""

import json
import os
import re
import struct

import pytest

from support import media, subtitles
from support.clips import ffmpeg
from support.options import FAST, NO_CROP
from support.programs import DOWNSHIFT, run
from support.timing import moving, packet_count

MIB = 1 << 20
HOUR = 3600

costly = pytest.mark.skipif(not os.environ.get("DOWNSHIFT_AT_LIMITS"), reason="set DOWNSHIFT_AT_LIMITS=1")


def capped(*flags, **options):
    return run("prlimit", f"--as={2 << 30}", DOWNSHIFT, *flags, **options)


@pytest.fixture
def refused(tmp_path):
    """refused(source, *flags, limit=..., blames=source)"""
    def check(source, *flags, limit, blames=None):
        result = capped("-i", source, "-o", "out.mkv", *FAST, *flags, status=2, cwd=tmp_path)
        line = result.stderr.splitlines()[-1]
        assert str(blames or source) in line and re.search(rf"\b{limit}\b", line), line
        assert not list(tmp_path.glob("out*.mkv"))

    return check


@pytest.fixture
def film(clips):
    return moving(clips, seconds=1, sound="aac", container="mkv")


def padded(path, start, size):
    """Zeros follow, which take no room on the disk."""
    path.write_bytes(start)
    os.truncate(path, size)
    return path


def raw_video(folder, width, height, rate=25, frames=1):
    header, frame = f"YUV4MPEG2 W{width} H{height} F{rate}:1 C420\n".encode(), width * height * 3 // 2
    start = header + b"".join(b"FRAME\n" + bytes(frame) for _ in range(frames - 1)) + b"FRAME\n"
    return padded(folder / "raw.y4m", start, len(start) + frame)


@pytest.mark.parametrize("size, limit", [((16384, 8706), 142606336), ((32770, 64), 32768)], ids=str)
def test_too_large_a_picture(refused, tmp_path, size, limit):
    refused(raw_video(tmp_path, *size), limit=limit)


@pytest.mark.parametrize("size", [(32768, 64), pytest.param((16384, 8704), marks=costly)], ids=str)
def test_the_largest_picture(transcode, tmp_path, size):
    output = transcode(raw_video(tmp_path, *size), *FAST, *NO_CROP, "-X", 16384, "-Y", 16384)
    assert media.video_stream(output)["width"] == 16384


def growing(clips, folder, frames):
    """25 PNG pictures, of which `frames` claim to be 16000x16000."""
    whole = moving(clips, seconds=1, codec=("-c:v", "png"), container="mkv")
    data = bytearray(whole.read_bytes())
    sizes = [found.end() for found in re.finditer(b"IHDR", data)]
    assert len(sizes) == 25
    for frame in frames:
        struct.pack_into(">II", data, sizes[frame], 16000, 16000)
    (folder / "growing.mkv").write_bytes(data)
    return folder / "growing.mkv"


@pytest.mark.parametrize("first", [0, 15])
def test_pictures_that_outgrow_their_header(clips, refused, tmp_path, first):
    refused(growing(clips, tmp_path, range(first, 25)), limit=142606336)


def test_one_outsize_picture_is_only_damage(clips, downshift, tmp_path):
    assert "damaged in 1 place" in downshift("-i", growing(clips, tmp_path, [15]), "-o", "out.mkv", *FAST).stderr


def test_too_large_an_output(film, refused):
    refused(film, "-w", 16384, "-l", 8706, "--non-anamorphic", "--no-keep-display-aspect", limit=142606336)
    refused(film, "-w", 16386, limit=16384, blames="--width")


def test_frame_rates(film, refused, transcode, tmp_path):
    assert packet_count(transcode(raw_video(tmp_path, 32, 32, rate=1000, frames=200), *FAST)) == 200
    refused(raw_video(tmp_path, 32, 32, rate=1100, frames=200), limit=1000)
    assert packet_count(transcode(film, *FAST, "--cfr", "-r", 1000, "-a", "none")) >= 1000
    refused(film, "-r", 1001, limit=1000, blames="--rate")


def test_a_burst_of_opening_frames_is_no_frame_rate(clips, transcode):
    source = clips.make("-f", "lavfi", "-i", "testsrc2=32x32:rate=25:duration=8,settb=1/90000,"
                        "setpts=if(lt(N\\,150)\\,N*9\\,PTS)", "-fps_mode", "passthrough", "-enc_time_base", "1/90000",
                        "-c:v", "mjpeg", container="mov")
    assert packet_count(transcode(source, *FAST)) == 200


def with_gap(clips, seconds):
    """Two pictures, a gap, and two more."""
    return clips.make("-f", "lavfi", "-i", f"testsrc2=32x32:rate=1:duration=4,setpts=PTS+gte(N\\,2)*{seconds - 1}/TB",
                      "-fps_mode", "passthrough", "-c:v", "ffv1", container="mkv")


@pytest.mark.parametrize("flags", [(), ("--no-segments",)], ids=str)
def test_too_long_a_gap_in_the_picture(clips, refused, flags):
    refused(with_gap(clips, 6 * HOUR + 10), "--cfr", "-r", 1, *flags, limit=6)


def test_the_longest_gap_in_the_picture(clips, transcode):
    assert packet_count(transcode(with_gap(clips, 6 * HOUR), *FAST, "--cfr", "-r", "1/10", "--no-segments")) > 2160
    assert packet_count(transcode(with_gap(clips, 100 * HOUR), *FAST, container="mkv")) == 4


def with_late_sound(clips, seconds):
    return clips.make("-i", with_gap(clips, seconds), "-itsoffset", seconds, "-f", "lavfi", "-i", "sine=r=8000:d=1",
                      "-c:v", "copy", "-c:a", "flac", container="mkv")


def test_too_long_a_silence(clips, refused):
    refused(with_late_sound(clips, 6 * HOUR + 10), limit=6)


@costly
def test_the_longest_silence(clips, transcode):
    output = transcode(with_late_sound(clips, 6 * HOUR), *FAST, "-E", "flac16", container="mkv")
    assert media.frame_times(output, "a:0")[-1] == pytest.approx(6 * HOUR + 1, abs=1)


def with_sound(film, folder, channels, rate):
    samples = padded(folder / "samples", b"", 2 * channels * (rate // 10))
    path = folder / "sound.mkv"
    ffmpeg("-i", film, "-f", "s16le", "-ar", rate, "-ac", channels, "-i", samples, "-map", "0:v", "-map", 1,
           "-c", "copy", path)
    return path


@pytest.mark.parametrize("channels, rate, limit", [(65, 48000, 64), (1, 768001, 768000), (1, 999, 1000)])
def test_sound_past_the_limits(film, refused, tmp_path, channels, rate, limit):
    refused(with_sound(film, tmp_path, channels, rate), limit=limit)


@pytest.mark.parametrize("channels, rate", [(64, 768000), (1, 1000)])
def test_sound_at_the_limits(film, transcode, tmp_path, channels, rate):
    output = transcode(with_sound(film, tmp_path, channels, rate), *FAST)
    assert float(media.streams(output, "audio")[0]["duration"]) == pytest.approx(0.1, abs=0.03)


def with_attachments(film, folder, count, size=1):
    """Fonts of zeros, before the first cluster. FFmpeg will not write so many."""
    def start_of(element, length):
        return element + (1 << 56 | length).to_bytes(8, "big")

    whole, path = film.read_bytes(), folder / "fonts.mkv"
    segment, cluster = whole.index(b"\x18\x53\x80\x67"), whole.index(b"\x1f\x43\xb6\x75")
    fields = b"\x46\x6e\x85a.ttf\x46\x60\x88font/ttf" + start_of(b"\x46\x5c", size)
    font = start_of(b"\x61\xa7", len(fields) + size) + fields
    with open(path, "wb") as source:
        source.write(whole[:segment + 4] + b"\x01" + b"\xff" * 7 + whole[segment + 12:cluster])
        source.write(start_of(b"\x19\x41\xa4\x69", count * (len(font) + size)))
        for _ in range(count):
            source.write(font)
            source.seek(size, os.SEEK_CUR)
        source.write(whole[cluster:])
    return path


def test_tracks_of_a_source(film, refused, transcode, tmp_path):
    refused(with_attachments(film, tmp_path, 999), limit=1000)
    assert packet_count(transcode(with_attachments(film, tmp_path, 998), *FAST)) == 25


def test_too_many_bytes_of_fonts(film, refused, tmp_path):
    refused(with_attachments(film, tmp_path, 30, 100 * MIB), limit="256 MiB")


@costly
def test_the_most_bytes_of_fonts(film, transcode, tmp_path):
    assert packet_count(transcode(with_attachments(film, tmp_path, 5, 51 * MIB), *FAST)) == 25


def test_too_many_tracks_in_an_output(film, refused, tmp_path):
    ffmpeg("-i", film, "-map", "0:v", *["-map", "0:a"] * 129, "-c", "copy", tmp_path / "many.mkv")
    refused("many.mkv", "--all-audio", limit=128)


@costly
def test_the_most_tracks_in_an_output(film, transcode, tmp_path):
    worded = subtitles.mux(tmp_path / "one.mkv", film, subtitles.srt([(0, 500, "Word")]), options=("-c", "copy"))
    ffmpeg("-i", worded, "-map", "0:v", *["-map", "0:a", "-map", "0:s"] * 128, "-c", "copy", tmp_path / "many.mkv")
    output = transcode(tmp_path / "many.mkv", *FAST, "--all-audio", "--all-subtitles", container="mkv")
    assert len(media.streams(output, "audio")) == len(media.streams(output, "subtitle")) == 128


def with_chapters(clips, folder, count):
    marks = "".join(f"[CHAPTER]\nTIMEBASE=1/1\nSTART={i}\nEND={i + 1}\n" for i in range(count))
    (folder / "marks.txt").write_text(";FFMETADATA1\n" + marks)
    ffmpeg("-i", with_gap(clips, count), "-i", folder / "marks.txt", "-c", "copy", folder / "chapters.mkv")
    return folder / "chapters.mkv"


def test_too_many_chapters(clips, film, refused, tmp_path):
    refused(with_chapters(clips, tmp_path, 10000), limit=9999)
    (tmp_path / "names.csv").write_text("10000,Last\n")
    refused(film, "--markers=names.csv", limit=9999, blames="names.csv")


@costly
@pytest.mark.parametrize("container", ["mkv", "mp4"])
def test_the_most_chapters(clips, transcode, tmp_path, container):
    (tmp_path / "names.csv").write_text("9999,Last\n")
    output = transcode(with_chapters(clips, tmp_path, 9999), *FAST, "--markers=names.csv", container=container)
    chapters = media.probe(output, "-show_chapters")["chapters"]
    assert len(chapters) == 9999 and chapters[-1]["tags"]["title"] == "Last"


@pytest.mark.parametrize("flag, name, mib", [("--srt-file={}", "big.srt", 256), ("--lut={}", "big.cube", 512),
                                             ("--preset-import-file={}", "big.json", 64)])
def test_too_large_a_file(film, refused, tmp_path, flag, name, mib):
    refused(film, flag.format(padded(tmp_path / name, b"", mib * MIB + 1)), limit=f"{mib} MiB", blames=name)


@costly
def test_the_largest_files(film, transcode, tmp_path):
    for name, text, mib in [("big.srt", subtitles.srt([(0, 500, "Word")]), 256), ("big.json", preset("0"), 64),
                            ("big.cube", "LUT_3D_SIZE 256\n" + "0 0 0\n" * 256**3, 512)]:
        (tmp_path / name).write_text(text.ljust(mib * MIB))
    output = transcode(film, *FAST, "--srt-file=big.srt", "--lut=big.cube", "--preset-import-file=big.json",
                       container="mkv")
    assert subtitles.cues(output) == [(0, 500, "Word")] and media.frames(output).y.max() == 16


@pytest.mark.parametrize("keyword, limit", [("LUT_3D_SIZE", 256), ("LUT_1D_SIZE", 65536)])
def test_too_large_a_table(film, refused, tmp_path, keyword, limit):
    (tmp_path / "big.cube").write_text(f"{keyword} {limit + 1}\n0 0 0\n")
    refused(film, "--lut=big.cube", limit=limit, blames="big.cube")


def test_the_longest_table_of_one_dimension(film, transcode, tmp_path):
    (tmp_path / "long.cube").write_text("LUT_1D_SIZE 65536\n" + "0 0 0\n" * 65536)
    assert media.frames(transcode(film, *FAST, "--lut=long.cube")).y.max() == 16


def preset(notes):
    """It has four values and two levels besides `notes`. Its name would mislead a count that took no heed of quotes."""
    return '{"PresetList": [{"PresetName": %s}], "Notes": [%s]}' % (json.dumps('[[,"{{\\'), notes)


def nested(depth):
    return preset("[" * (depth - 2) + "]" * (depth - 2))


def wide(values):
    return preset(",".join(["{}"] * (values - 5)))


@pytest.mark.parametrize("flag", ["--preset-import-file", "--queue-import-file"])
@pytest.mark.parametrize("make, limit", [(nested, 64), (wide, 2000000)])
def test_json_past_the_limits(tmp_path, flag, make, limit):
    (tmp_path / "big.json").write_text(make(limit + 1))
    more = ["-z"] * ("preset" in flag)
    message = capped(*more, flag, "big.json", status=2, cwd=tmp_path).stderr
    assert f"big.json has {limit + 1} " in message and f"the limit is {limit}" in message


@pytest.mark.parametrize("make, limit", [(nested, 64), pytest.param(wide, 2000000, marks=costly)])
def test_json_at_the_limits(tmp_path, make, limit):
    (tmp_path / "big.json").write_text(make(limit))
    assert "[[," in capped("-z", "--preset-import-file", tmp_path / "big.json").stderr


def test_subtitles_at_once(film, refused, transcode, tmp_path):
    (tmp_path / "crowd.srt").write_text(subtitles.srt([(0, 400, "A")] * 20001))
    refused(film, "--srt-file=crowd.srt", limit=20000, blames="crowd.srt")
    (tmp_path / "crowd.srt").write_text(subtitles.srt([(0, 400, "A")] * 20000 + [(400, 800, "B")]))
    assert subtitles.cues(transcode(film, *FAST, "--srt-file=crowd.srt")) == [(0, 400, "A"), (400, 800, "B")]


@costly
def test_the_most_subtitles_burned_at_once(film, transcode, tmp_path):
    (tmp_path / "crowd.srt").write_text(subtitles.srt([(0, 400, "A")] * 20000))
    assert packet_count(transcode(film, *FAST, "--srt-file=crowd.srt", "--srt-burn")) == 25


def test_segments_do_not_each_read_every_fragment(clips, tmp_path):
    source = moving(clips, "-movflags", "frag_every_frame+empty_moov", seconds=300, rate=1,
                    codec=("-c:v", "libx264", "-preset", "ultrafast", "-qp", 4, "-g", 10))
    result = run("sh", "-c", '"$@" && grep rchar /proc/$$/io >&2', "sh", DOWNSHIFT, "-i", source, "-o", "out.mkv",
                 "-q", 45, *FAST, *NO_CROP, "--no-opencl", "--parallel", 1, "--stats=json", cwd=tmp_path)
    times_read = int(result.stderr.split()[-1]) / source.stat().st_size
    assert packet_count(tmp_path / "out.mkv") == 300 and times_read < result.stats["Segments"]["Count"]
