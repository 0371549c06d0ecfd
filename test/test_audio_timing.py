"""Sound stays with the picture, encoded or copied, whatever its timestamps do."""

import numpy as np
import pytest

from support import media, sounds
from support.sounds import PCM, beeps, dropped, film, retimed, tones

AAC = ("-c:a", "aac")
AC3 = ("-c:a", "ac3")

# Each beeps with its flash, at 3 s. An AC-3 packet lasts 32 ms.
TROUBLES = {
    "late": (beeps(3), "-af", "atrim=start=1.5", *AC3),
    "short": (beeps(3), "-af", "atrim=end=3.3", *AC3),
    "gap": (beeps(3), *AC3, *dropped("between(n,10,50)")),
    "one lost packet": (beeps(3), *AC3, *dropped("eq(n,91)")),
    "many lost packets": (beeps(3), *AC3, *dropped("lt(n,90)*eq(mod(n,7),6)")),
    "overlap": (beeps(3.32), *AC3, *retimed("if(lt(N,40),TS,max(TS-320*MS,PREV_OUTPTS))")),
}


@pytest.mark.parametrize("encoder, container", [("av_aac", "mp4"), ("copy", "mp4"), ("copy", "mkv")])
@pytest.mark.parametrize("trouble", TROUBLES)
def test_troubled_sound_stays_in_time(clips, transcode, trouble, encoder, container):
    source = film(clips, *TROUBLES[trouble])
    assert abs(sounds.lag(transcode(source, "-E", encoder, container=container))) < 0.002


def test_a_hole_is_filled_with_silence(clips, transcode):
    source = film(clips, "0.5", "-af", "asetnsamples=480", *PCM, *dropped("between(n,30,69)"))
    wave = sounds.samples(transcode(source, "-E", "flac16"))[:, 0]
    assert len(wave) == 4 * sounds.RATE
    assert np.array_equal(np.flatnonzero(wave != 0.5), np.arange(30 * 480, 70 * 480))
    assert not wave[30 * 480:70 * 480].any()


@pytest.mark.parametrize("formula", [
    "TS+gt(N,0)*(random(0)-0.5)*40*MS",  # Jitter.
    "TS+(2-mod(N+2,5))*15*MS",  # Bursts.
    "TS*1.004",
    "TS*0.996",
])
def test_jitter_and_drift_make_no_clicks(clips, transcode, formula):
    source = film(clips, tones(400, level=0.5), "-af", "asetnsamples=2048", *PCM, *retimed(formula),
                  seconds=12.8)
    output = transcode(source, "-E", "flac16")
    assert sounds.worst_click(output, 400) < 0.003
    stated_end = media.frame_times(source, "a:0")[-1] + 2048 / sounds.RATE
    assert len(sounds.samples(output)) / sounds.RATE == pytest.approx(stated_end, abs=0.035)


@pytest.mark.parametrize("encoder", ["av_aac", "copy"])
@pytest.mark.parametrize("speed", [0.996, 1.004])
def test_a_drifting_clock_is_followed(clips, transcode, speed, encoder):
    source = film(clips, beeps(20 / speed), *AC3, *retimed(f"TS*{speed}"), seconds=21, flash=20, layout="mono")
    assert abs(sounds.lag(transcode(source, "-E", encoder))) < 0.012


@pytest.mark.parametrize("encoder", ["av_aac", "copy"])
def test_a_wild_timestamp_makes_no_silence(clips, downshift, tmp_path, encoder):
    source = film(clips, beeps(3), *AC3, *retimed("TS+gte(N,60)*10800000*MS"))
    result = downshift("-i", source, "-o", "out.mp4", "-E", encoder, status=None)
    (output,) = tmp_path.glob("out.*")
    assert "audio track 1 has a timestamp that is 10800 s out of place" in result.stderr
    assert float(sounds.stream(output)["duration"]) < 4.1 and abs(sounds.lag(output)) < 0.002


@pytest.mark.parametrize("encoder, container", [("av_aac", "mkv"), ("copy", "mp4"), ("copy", "mkv")])
@pytest.mark.parametrize("kind, codec", [("mp4", "aac"), ("ts", "aac"), ("mkv", "libopus")])
def test_a_range_cuts_sound_and_picture_alike(clips, transcode, kind, codec, encoder, container):
    source = film(clips, beeps(1, 2.1, 3, 3.7), "-c:a", codec, container=kind)
    output = transcode(source, "-E", encoder, "--start-at", "seconds:2", "--stop-at", "seconds:1.4",
                       container=container)
    assert sounds.play(output).flash == pytest.approx(1, abs=0.03)
    assert sounds.beep_times(output) - sounds.play(output).flash == pytest.approx(
        sounds.beep_times(source)[1:3] - sounds.play(source).flash, abs=0.002)


@pytest.mark.parametrize("encoder", ["av_aac", "copy"])
def test_a_range_without_sound_is_warned_of(clips, downshift, encoder):
    source = film(clips, beeps(0), "-af", "atrim=end=1", *AC3)
    result = downshift("-i", source, "-o", "out.mp4", "-E", encoder, "--start-at", "seconds:3")
    assert "audio track 1 has no sound" in result.stderr


@pytest.mark.parametrize("encoder, container", [("av_aac", "mp4"), ("copy", "mp4"), ("copy", "mkv")])
def test_an_edit_list_is_obeyed(clips, transcode, encoder, container):
    source = clips.make("-ss", 1.52, "-i", film(clips, beeps(1, 3), *AAC, container="mp4"), "-c", "copy")
    output = transcode(source, "-E", encoder, container=container)
    assert sounds.play(output).flash == pytest.approx(1.48, abs=0.001)
    assert sounds.beep_times(output) == pytest.approx([1.48], abs=0.002)


@pytest.mark.parametrize("encoder", ["av_aac", "copy"])
@pytest.mark.parametrize("clocks", [(2**33 / 90000 - 3,), (0, 5000), (5000, 0)], ids=["wrap", "ahead", "back"])
def test_a_broadcast_clock_may_wrap_and_jump(clips, transcode, tmp_path, clocks, encoder):
    parts = [film(clips, beeps(3), *AAC, "-output_ts_offset", clock, flash=3 if clock == clocks[-1] else 9,
                  container="ts") for clock in clocks]
    source = tmp_path / "joined.ts"
    source.write_bytes(b"".join(part.read_bytes() for part in parts))
    output = transcode(source, "-E", encoder)
    assert len(sounds.beep_times(output)) == len(clocks) and abs(sounds.lag(output)) < 0.012
