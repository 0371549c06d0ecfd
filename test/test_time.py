"""Which frames reach the output, and when they are shown."""

from fractions import Fraction

import pytest

from support import media
from support.timing import EXACT, H264, flashes_and_beeps, moving, shown

UNEVEN = ("-vf", "settb=1/1000,setpts='N*40+mod(N*N,7)*3+gte(N,50)*700'", "-fps_mode", "passthrough", "-enc_time_base",
          "1/1000")
OPEN_GOP = (*H264, "-x264-params", "open-gop=1")
INTRA_REFRESH = ("-c:v", "libx264", "-preset", "veryfast", "-x264-params", "keyint=12:intra-refresh=1")
MPEG2 = ("-c:v", "mpeg2video", "-g", 12, "-bf", 2, "-q:v", 4)
MPEG4 = ("-c:v", "mpeg4", "-g", 12, "-bf", 2, "-q:v", 4)
VP8 = ("-c:v", "libvpx", "-deadline", "realtime", "-g", 12)


@pytest.mark.parametrize("source_container, codec, container", [
    ("mp4", H264, "mp4"), ("mkv", H264, "mkv"), ("webm", VP8, "mp4"),
], ids=["mp4", "mkv", "webm"])
def test_uneven_times_are_kept_exactly(clips, transcode, source_container, codec, container):
    source = moving(clips, *UNEVEN, codec=codec, container=source_container)
    assert len(shown(source).steps) > 3
    assert shown(transcode(source, *EXACT, container=container)) == shown(source)


@pytest.mark.parametrize("rate, container", [
    ("24000/1001", "mkv"), ("24000/1001", "ts"), ("60000/1001", "flv"), ("30", "mkv"), ("30000/1001", "h264"),
])
def test_a_constant_rate_stays_constant_whatever_clock_rounded_it(clips, transcode, rate, container):
    source = moving(clips, seconds=7, rate=rate, container=container)
    output = shown(transcode(source, *EXACT))
    assert output.steps == {1 / Fraction(rate)}
    assert output.hashes == shown(source).hashes


@pytest.mark.parametrize("flags", [(), ("-flags", "+ildct")], ids=["progressive", "interlaced"])
def test_a_raw_stream_has_the_rate_of_its_frames(clips, transcode, flags):
    source = moving(clips, *flags, seconds=1, rate=30, container="h264")
    output = shown(transcode(source, *EXACT, "--cfr", "--no-deinterlace"))
    assert output.steps == {Fraction(1, 30)}
    assert len(output.hashes) == 30


@pytest.mark.parametrize("flags, rate, picks", [
    (("-r", 15, "--vfr"), 30, range(60)),
    (("-r", 15), 15, range(0, 60, 2)),
    (("-r", 60, "--pfr"), 30, range(60)),
    (("--cfr",), 30, range(60)),
    (("-r", 10, "--cfr"), 10, range(0, 60, 3)),
    (("-r", 60, "--cfr"), 60, [n // 2 for n in range(120)]),
])
def test_rates_from_a_constant_source(clips, transcode, flags, rate, picks):
    source = moving(clips, seconds=2, rate=30, container="mkv")
    output = shown(transcode(source, *EXACT, *flags))
    assert output.steps == {Fraction(1, rate)}
    assert output.hashes == [shown(source).hashes[n] for n in picks]


@pytest.mark.parametrize("rate", [10, 50])
def test_constant_rate_from_a_variable_source_shows_each_frame_at_its_time(clips, transcode, rate):
    path = moving(clips, *UNEVEN, container="mkv")
    source, output = shown(path), shown(transcode(path, *EXACT, "--cfr", "-r", rate))
    assert output.steps == {Fraction(1, rate)}
    assert abs(len(output.times) - (source.times[-1] + Fraction(1, 25)) * rate) <= 1
    ends = source.times[1:] + [source.times[-1] + Fraction(1, 25)]
    for time, picture in zip(*output):
        n = source.hashes.index(picture)
        assert source.times[n] - 0.025 <= time < ends[n]


def test_peak_rate_drops_frames_and_moves_none(clips, transcode):
    path = moving(clips, *UNEVEN, container="mkv")
    source, output = shown(path), shown(transcode(path, *EXACT, "--pfr", "-r", 10))
    assert set(zip(*output)) < set(zip(*source))
    assert 40 <= len(output.times) <= 42
    assert shown(transcode(path, *EXACT, "--pfr", "-r", 60)) == source


@pytest.mark.parametrize("container, codec", [
    pytest.param("mp4", OPEN_GOP, marks=pytest.mark.sanitize), ("mkv", OPEN_GOP), ("ts", OPEN_GOP), ("flv", H264),
    ("avi", H264), ("avi", MPEG4), ("h264", OPEN_GOP), ("mpg", MPEG2), ("m2v", MPEG2),
    pytest.param("mp4", INTRA_REFRESH, id="intra-refresh"),
], ids=lambda value: value if isinstance(value, str) else value[1])
def test_a_range_gives_exactly_its_frames(clips, transcode, container, codec):
    source = moving(clips, codec=codec, container=container)
    # Every twelfth frame is a keyframe: these start just before one, on one, just after one, and run to the end.
    for start, stop, first, count in [("seconds:1.88", "seconds:0.4", 47, 10), ("frames:25", "frames:13", 24, 13),
                                      ("pts:306000", "pts:900000", 85, 15)]:
        output = shown(transcode(source, *EXACT, "--start-at", start, "--stop-at", stop))
        assert output.hashes == shown(source).hashes[first:first + count], start
        assert output.times == [Fraction(n, 25) for n in range(count)], start


def test_frames_are_counted_in_an_avi_with_a_gap_after_its_first(clips, transcode):
    """Xvid leaves one where it held B-frames back."""
    source = clips.make("-i", moving(clips, codec=MPEG4, container="avi"), "-c", "copy",
                        "-bsf:v", r"setts=pts=NOPTS:dts=DTS+2*gt(N\,0)", container="avi")
    hashes = shown(source).hashes
    for first in 56, len(hashes):
        assert shown(transcode(source, *EXACT, "--start-at", f"frames:{first}")).hashes == hashes[first - 1:]


def test_a_range_of_a_variable_source(clips, transcode):
    path = moving(clips, *UNEVEN, container="mkv")
    source = shown(path)
    by_frames = shown(transcode(path, *EXACT, "--start-at", "frames:46", "--stop-at", "frames:10"))
    assert by_frames == ([time - source.times[45] for time in source.times[45:55]], source.hashes[45:55])

    # Frame 49 is a still that lasts until 2.7 s.
    by_time = shown(transcode(path, *EXACT, "--start-at", "seconds:2.5", "--stop-at", "seconds:0.3"))
    assert by_time == ([0] + [time - Fraction(5, 2) for time in source.times[50:53]], source.hashes[49:53])


@pytest.mark.parametrize("start", ["seconds:4", "frames:101"])
def test_a_start_past_the_end_is_refused(clips, downshift, tmp_path, start):
    assert "past the end" in downshift("-i", moving(clips), "-o", "out.mp4", "--start-at", start, status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("container", ["flv", "mkv", "mp4"])
def test_a_source_whose_clock_starts_late_can_be_cut_near_its_end(clips, transcode, container):
    source = moving(clips, "-output_ts_offset", 5, seconds=8, container=container)
    assert shown(transcode(source, *EXACT, "--start-at", "seconds:7")).hashes == shown(source).hashes[175:]


def test_an_edit_list_hides_frames(clips, transcode):
    whole = moving(clips, sound="aac")
    trimmed = clips.make("-ss", 0.6, "-i", whole, "-c", "copy")
    output = transcode(trimmed, *EXACT)
    assert shown(output).hashes == shown(whole).hashes[15:]
    assert media.beep_time(output) == pytest.approx(0.4, abs=0.005)
    assert shown(transcode(trimmed, *EXACT, "--start-at", "frames:3")).hashes == shown(whole).hashes[17:]


def test_an_edit_list_hides_frames_of_av1(clips, transcode):
    whole = clips.transcoded(clips.pattern((96, 64)), "-e", "svt_av1", "--encoder-preset", 12)
    trimmed = clips.make("-ss", 0.2, "-i", whole, "-c", "copy")
    assert shown(transcode(trimmed, *EXACT)).hashes == shown(whole).hashes[5:]


def test_joins_do_not_disturb_a_fractional_rate(clips, transcode, tmp_path):
    source = tmp_path / "joined.ts"
    source.write_bytes(moving(clips, seconds=1, rate="30000/1001", container="ts").read_bytes() * 40)
    assert shown(transcode(source, *EXACT)).steps == {Fraction(1001, 30000)}


def card_at(clips, offset, container):
    codecs = (*MPEG2, "-c:a", "mp2") if container == "mpg" else ("-c", "copy")
    return clips.make("-i", clips.card(size=(64, 48)), *codecs, "-output_ts_offset", offset, container=container)


@pytest.mark.parametrize("container, offsets", [
    ("ts", [2**33 / 90000 - 2]), ("ts", [0, 0, 0]), ("ts", [500, 9000, 20]),
    ("mpg", [0, 0, 0]), ("mpg", [500, 9000, 20]),
], ids=str)
def test_sound_and_picture_stay_together_when_the_clock_wraps_or_jumps(clips, transcode, tmp_path, container, offsets):
    source = tmp_path / f"joined.{container}"
    source.write_bytes(b"".join(card_at(clips, offset, container).read_bytes() for offset in offsets))
    output = transcode(source, *EXACT)

    flashes, beeps = flashes_and_beeps(output)
    assert flashes == pytest.approx([1 + 2 * n for n in range(len(offsets))], abs=0.1)
    assert beeps == pytest.approx(flashes, abs=0.02)
    assert len(shown(output).times) == 50 * len(offsets)
    assert shown(output).steps == {Fraction(1, 25)}

    flashes, beeps = flashes_and_beeps(transcode(source, *EXACT, "--start-at", f"seconds:{2 * len(offsets) - 1.6}"))
    assert flashes == pytest.approx([0.6], abs=0.1)
    assert beeps == pytest.approx(flashes, abs=0.02)


def test_a_still_too_long_for_mp4_is_named(clips, downshift, transcode):
    """Each gap alone would fit, but a B-frame spans both."""
    source = clips.make("-f", "lavfi", "-i", "testsrc2=96x64:rate=25:duration=0.8", "-vf",
                        "settb=1/10000000,setpts='PTS+(gte(N,10)+gte(N,11))*1500000000'", "-fps_mode", "passthrough",
                        "-enc_time_base", "1/10000000", "-c:v", "libx264", "-bf", 0)
    result = downshift("-i", source, "-o", "out.mp4", "--vfr", "-x", "bframes=3:b-adapt=0", status=2)
    assert "cannot span over 215 s; write MKV" in result.stderr
    assert media.frame_times(transcode(source, "--vfr", container="mkv"))[-1] == pytest.approx(300.76)
