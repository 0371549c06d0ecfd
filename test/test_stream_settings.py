"""Settings of HandBrake's presets and jobs that shape the stream: its start, its headers and its pixel aspect."""

import json

import pytest

from support import media
from support.options import FAST
from support.timing import moving, packet_count


@pytest.mark.parametrize("flags, times", [((), [0.4, 0.44]), (("--align-av",), [0, 0.44]),
                                          (("--align-av", "--cfr"), [0, 0.04])])
def test_a_late_picture_can_open_with_the_sound(clips, transcode, flags, times):
    source = clips.make("-itsoffset", 0.4, "-i", moving(clips), "-f", "lavfi", "-i", "sine=duration=2", "-c:v", "copy",
                        "-c:a", "flac", container="mkv")
    assert list(media.frame_times(transcode(source, *FAST, *flags, container="mkv"))[:2]) == pytest.approx(times)


def test_parameter_sets_can_precede_each_keyframe(clips, transcode):
    data = transcode(moving(clips), *FAST, "-x", "keyint=25:scenecut=0", "--inline-parameter-sets").read_bytes()
    at = data.rindex(b"avcC") + 10
    sequence_set = data[at:at + 2 + int.from_bytes(data[at:at + 2], "big")]
    assert data.count(sequence_set) == 1 + 4
    assert b"avc3" in data and data.count(b"x264 - core") == 1


def test_a_start_at_a_preview_is_handbrakes(clips, transcode, downshift, tmp_path):
    source = moving(clips)
    assert packet_count(transcode(source, *FAST, "--previews", "3:0", "--start-at-preview", 3)) == 75

    job = json.loads(downshift("-i", source, "-o", "part.mp4", *FAST, "--dry-run").stdout)
    for seconds, frames in [(1, 25), (3, 50)]:
        job[0]["Job"]["Source"]["Range"] = {"Type": "preview", "Start": 3, "SeekPoints": 3, "End": seconds * 90000}
        (tmp_path / "queue.json").write_text(json.dumps(job))
        downshift("--queue-import-file", "queue.json")
        assert packet_count(tmp_path / "part.mp4") == frames


@pytest.mark.parametrize("flags, size, aspect", [
    (("--itu-par", "--loose-anamorphic"), (720, 480), "40:33"),
    (("--strict-anamorphic", "-w", 320, "--modulus", 16, "--crop", "2:2:0:0"), (720, 476), "32:27"),
])
def test_a_dvd_keeps_its_size_and_gets_the_aspect_asked_for(clips, transcode, flags, size, aspect):
    source = clips.make("-f", "lavfi", "-i", "color=gray:720x480:duration=0.08,setsar=32/27", "-preset", "ultrafast")
    output = transcode(source, *FAST, *flags)
    assert (media.size(output), media.video_stream(output)["sample_aspect_ratio"]) == (size, aspect)


def test_dolby_vision_metadata_is_not_dropped_in_silence(shared_media, downshift):
    result = downshift("-i", shared_media("iphone-dolby-vision.mp4"), "-o", "out.mp4", "-e", "x264_10bit", *FAST, "-X",
                       64, "--stop-at", "frames:1", "--hdr-dynamic-metadata", "all")
    assert "Dolby Vision metadata cannot be kept" in result.stderr
