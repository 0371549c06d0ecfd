"""Real recordings, against the facts that ../shared/media/expected.tsv gives for them."""

import csv
from fractions import Fraction

import pytest

from support import media
from support.options import FAST, NO_CROP
from support.programs import ROOT
from support.timing import EXACT

TABLE = ROOT.parent / "shared" / "media" / "expected.tsv"
ROWS = list(csv.DictReader(TABLE.read_text().splitlines(), delimiter="\t")) if TABLE.exists() else []


@pytest.mark.skipif(not ROWS, reason="../shared/media is not there")
@pytest.mark.parametrize("container", ["mp4", "mkv"])
@pytest.mark.parametrize("row", ROWS, ids=[row["name"] for row in ROWS])
def test_real_file(shared_media, transcode, row, container):
    output = transcode(shared_media(row["name"]), *FAST, *NO_CROP, "-X", 320, "-Y", 320, "--all-audio", "--strict",
                       container=container)
    found = media.probe(output, "-show_streams", "-show_entries", "packet=stream_index,pts_time,duration_time")
    video, *others = found["streams"]
    packets = [packet for packet in found["packets"] if packet["stream_index"] == 0]
    times = sorted(float(packet["pts_time"]) for packet in packets)
    end = max(float(packet["pts_time"]) + float(packet.get("duration_time", 0)) for packet in packets)

    assert len(times) == int(row["frames"])
    assert end - times[0] == pytest.approx(float(row["duration_s"]), abs=0.05)
    shape = Fraction(video["width"], video["height"]) * Fraction(video["sample_aspect_ratio"].replace(":", "/"))
    assert float(shape) == pytest.approx(int(row["display_width"]) / int(row["display_height"]), rel=0.01)
    assert (video["pix_fmt"], video["field_order"]) == ("yuv420p", "progressive")
    assert video["color_transfer"] not in ("smpte2084", "arib-std-b67")
    assert sum(stream["codec_type"] == "audio" for stream in others) == int(row["audio_streams"])


def test_a_stream_from_an_old_x264_is_decoded_right_from_any_start(shared_media, transcode):
    source = shared_media("cockatoo-720p.mp4")
    output = transcode(source, *EXACT, "--strict", "--start-at", "frames:161", "--stop-at", "frames:2")
    expected = media.frames(source, "trim=start_frame=160:end_frame=162,format=yuv420p")
    assert media.psnr(media.frames(output).y, expected.y) > 50
