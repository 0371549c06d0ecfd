"""Sources that cannot be used, are cut short or damaged, or only look it."""

import re
import socket
import struct

import pytest

from support import media
from support.options import FAST
from support.timing import EXACT, H264, moving, packet_count, shown

FASTSTART = ("-movflags", "faststart")
FRAGMENTED = ("-movflags", "frag_keyframe+empty_moov")
LIVE = ("-live", 1)


@pytest.fixture
def altered(tmp_path):
    """altered(path, change) is a copy whose bytes went through `change`."""
    def make(path, change):
        copy = tmp_path / f"source{path.suffix}"
        copy.write_bytes(change(path.read_bytes()))
        return copy

    return make


def first(share):
    return lambda data: data[:int(len(data) * share)]


def eight_seconds(clips, container, *flags):
    if container == "wmv":
        return moving(clips, seconds=8, sound="wmav2", codec=("-c:v", "wmv2", "-q:v", 2), container=container)
    return moving(clips, *flags, seconds=8, sound="ac3" if container == "avi" else "aac", container=container)


def test_each_kind_of_unusable_source_has_its_own_message(clips, downshift, tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "folder.mp4").mkdir()
    for name in ("notes.txt", "notes.mp4"):
        (tmp_path / name).write_text("Remember to buy milk.\n" * 200)
    (tmp_path / "unfinished.mp4").write_bytes(first(0.5)(moving(clips).read_bytes()))
    song = clips.make("-f", "lavfi", "-i", "sine=duration=1", container="m4a")

    for source, cause in [("missing.mp4", "No such file"), ("empty.mp4", "is empty"), ("folder.mp4", "is a folder"),
                          ("notes.txt", "not a video"), ("notes.mp4", "not a video"), (song, "no video"),
                          ("unfinished.mp4", "truncated")]:
        (line,) = downshift("-i", source, "-o", "out.mp4", status=2).stderr.splitlines()
        assert str(source) in line and cause in line
    assert not list(tmp_path.glob("out*"))


@pytest.mark.parametrize("container, flags, share, says_length", [
    pytest.param("mp4", FASTSTART, 0.5, True, marks=pytest.mark.sanitize), ("mp4", FASTSTART, 0.97, True),
    ("mp4", FRAGMENTED, 0.5, False), ("mkv", (), 0.5, True), ("mkv", LIVE, 0.5, False), ("avi", (), 0.5, True),
    ("flv", (), 0.5, True), ("flv", (), 0.9, True), ("wmv", (), 0.5, False),
], ids=str)
def test_a_truncated_source_goes_under_another_name(clips, altered, downshift, tmp_path, container, flags, share,
                                                    says_length):
    source = altered(eight_seconds(clips, container, *flags), first(share))
    (tmp_path / "out.mp4").write_text("earlier")
    message = downshift("-i", source, "-o", "out.mp4", *FAST, status=5).stderr.splitlines()[-1]

    assert (tmp_path / "out.mp4").read_text() == "earlier"
    assert "truncated" in message and "out.incomplete.mp4" in message
    lengths = [float(number) for number in re.findall(r"([\d.]+) s\b", message)]
    assert lengths[-1] == pytest.approx(8 * share, abs=0.6)
    assert packet_count(tmp_path / "out.incomplete.mp4") == pytest.approx(25 * lengths[-1], abs=4)
    if says_length:
        assert lengths[0] == pytest.approx(8, abs=0.2)
    else:
        assert len(lengths) == 1 or lengths[0] > lengths[1]


@pytest.mark.parametrize("container, flags", [("mp4", FASTSTART), ("mkv", ())])
def test_a_download_that_ends_in_zeros_is_truncated(clips, altered, downshift, container, flags):
    source = altered(eight_seconds(clips, container, *flags), lambda data: first(0.5)(data).ljust(len(data), b"\0"))
    assert "truncated" in downshift("-i", source, "-o", "out.mp4", *FAST, status=5).stderr


def test_a_range_before_the_break_is_complete(clips, altered, transcode):
    whole = eight_seconds(clips, "mkv")
    output = transcode(altered(whole, first(0.5)), *EXACT, "--stop-at", "seconds:2")
    assert shown(output).hashes == shown(whole).hashes[:50]


def test_a_range_after_the_break_names_the_cause(clips, altered, downshift):
    source = altered(eight_seconds(clips, "mp4", *FASTSTART), first(0.5))
    for start in ("seconds:6", "frames:150"):
        assert "truncated" in downshift("-i", source, "-o", "out.mp4", "--start-at", start, status=2).stderr


def test_the_incomplete_name_never_replaces_the_source(clips, downshift, tmp_path):
    data = first(0.5)(eight_seconds(clips, "mkv").read_bytes())
    (tmp_path / "out.incomplete.mkv").write_bytes(data)
    downshift("-i", "out.incomplete.mkv", "-o", "out.mkv", *FAST, status=5)
    assert (tmp_path / "out.incomplete.mkv").read_bytes() == data


def test_a_transport_stream_may_start_and_end_anywhere(clips, altered, transcode):
    source = altered(eight_seconds(clips, "ts"), lambda data: data[len(data) // 4:len(data) * 3 // 4])
    assert 85 <= packet_count(transcode(source, *FAST)) <= 102


@pytest.mark.parametrize("container", ["ts", "m2ts", "vob"])
def test_damage_before_the_first_picture_is_told_from_a_late_start(clips, altered, downshift, container):
    whole = moving(clips, codec=("-c:v", "mpeg2video", "-q:v", 2), seconds=2, container=container)
    for change, is_damaged in (lambda data: data[1000:], False), (lambda data: data[:600] + data[3000:], True):
        messages = downshift("-i", altered(whole, change), "-o", "out.mp4", *FAST).stderr
        assert ("is damaged" in messages) == is_damaged, messages


def stating(seconds):
    def change(matroska):
        at = matroska.index(b"\x44\x89\x88") + 3
        return matroska[:at] + struct.pack(">d", seconds * 1000) + matroska[at + 8:]

    return change


def with_junk(data):
    return data + b"Downloaded from somewhere\n" * 40


def with_riff_size_of_the_whole_file(data):
    return b"RIFF" + struct.pack("<I", len(data)) + data[8:]


def with_a_list_of_its_own(avi):
    """As cameras write, whose content is not chunks."""
    at = avi.index(b"INFOISFT")
    return avi[:at] + b"exifever0220" + avi[at + 12:]


def without_its_index(asf):
    return asf[:asf.rindex(bytes.fromhex("90080033b1e5cf11"))]


def with_script_data(flv):
    """A tag of AMF3, after the last frame."""
    return flv + b"\x0f\0\0\1" + bytes(8) + struct.pack(">I", 12) + flv[-20:]


@pytest.mark.parametrize("container, flags, change", [
    ("mkv", (), stating(9.9)), ("mkv", (), stating(3)), ("mp4", (), with_junk), ("mkv", (), with_junk),
    ("mkv", LIVE, with_junk), ("avi", (), with_junk), ("flv", (), with_junk), ("wmv", (), bytes),
    ("mp4", FRAGMENTED, bytes), ("mkv", ("-output_ts_offset", 100), bytes), ("flv", ("-output_ts_offset", 100), bytes),
    ("mp4", ("-output_ts_offset", 5), bytes), ("avi", (), with_riff_size_of_the_whole_file),
    ("avi", ("-seekable", 0), bytes), ("avi", (), with_a_list_of_its_own), ("wmv", (), without_its_index),
    ("flv", (), with_script_data),
])
def test_a_whole_file_is_not_called_truncated_or_damaged(clips, altered, transcode, container, flags, change):
    source = altered(eight_seconds(clips, container, *flags), change)
    assert packet_count(transcode(source, *FAST, "--strict")) == 200


def test_a_header_that_is_far_off_means_truncated(clips, altered, downshift):
    source = altered(eight_seconds(clips, "mkv"), stating(10.5))
    assert "should last 10." in downshift("-i", source, "-o", "out.mp4", *FAST, status=5).stderr


@pytest.mark.parametrize("container, sound", [("mp4", "aac"), ("mkv", "pcm_s16le")])
def test_a_picture_that_ends_before_the_sound_is_not_truncated(clips, transcode, container, sound):
    source = clips.make("-i", moving(clips), "-f", "lavfi", "-i", "anullsrc=duration=9", "-c:v", "copy", "-c:a", sound,
                        container=container)
    assert packet_count(transcode(source, *FAST, "-a", "none")) == 100


def losing_packets(data):
    middle = len(data) // 2 // 188 * 188
    return data[:middle] + data[middle + 5 * 188:]


def with_a_hole(data):
    middle = len(data) // 2
    return data[:middle] + bytes(3000) + data[middle + 3000:]


def without_a_cluster(data):
    _, start, end, *_ = (found.start() for found in re.finditer(b"\x1f\x43\xb6\x75", data))
    return data[:start] + bytes(end - start) + data[end:]


@pytest.mark.parametrize("container, codec, change", [
    pytest.param("ts", H264, losing_packets, marks=pytest.mark.sanitize),
    ("ts", ("-c:v", "mpeg2video", "-q:v", 2), losing_packets), ("mp4", H264, with_a_hole), ("mkv", H264, with_a_hole),
    ("mkv", H264, without_a_cluster),
])
def test_glitches_are_counted_and_strict_makes_them_a_failure(clips, altered, downshift, tmp_path, container, codec,
                                                              change):
    source = altered(moving(clips, codec=codec, container=container), change)
    assert re.search(r"damaged in \d+ place", downshift("-i", source, "-o", "out.mp4", *FAST).stderr)
    assert media.frame_times(tmp_path / "out.mp4")[-1] == pytest.approx(3.96, abs=0.001)

    downshift("-i", source, "-o", "strict.mp4", "--strict", *FAST, status=5)
    assert [path.name for path in tmp_path.glob("strict*")] == ["strict.incomplete.mp4"]


@pytest.mark.parametrize("number", [1, 2, 3], ids=["P", "B", "b"])
def test_strict_notices_one_concealed_frame(clips, altered, downshift, number):
    whole = moving(clips)
    packet = media.probe(whole, "-show_entries", "packet=pos,size")["packets"][24 + number]
    end, lost = int(packet["pos"]) + int(packet["size"]), int(packet["size"]) * 2 // 3
    source = altered(whole, lambda data: data[:end - lost] + bytes(lost) + data[end:])
    assert "in 1 place" in downshift("-i", source, "-o", "out.mp4", "--strict", *FAST, status=5).stderr


@pytest.mark.parametrize("container", ["ts", "mkv", "mp4"])
def test_strict_accepts_a_sound_file_from_any_start(clips, transcode, container):
    source = moving(clips, "-x264-params", "open-gop=1", sound="libmp3lame", container=container)
    assert packet_count(transcode(source, "--strict", "--start-at", "seconds:2", *FAST)) == 50


def playlists(entry):
    return {
        "list.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{entry}\n#EXT-X-ENDLIST\n",
        "list.mp4": f"ffconcat version 1.0\nfile '{entry}'\n",
    }


def test_nothing_reaches_the_network(downshift, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/part.ts"
        for name, text in playlists(url).items():
            (tmp_path / name).write_text(text)
            downshift("-i", name, "-o", "out.mp4", status=2, timeout=60)
        downshift("-i", url, "-o", "out.mp4", status=2, timeout=60)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_playlist_cannot_have_its_own_part_replaced(clips, downshift, tmp_path):
    data = moving(clips, container="ts").read_bytes()
    (tmp_path / "part.ts").write_bytes(data)
    for name, text in playlists("part.ts").items():
        (tmp_path / name).write_text(text)
        assert "playlist" in downshift("-i", name, "-o", "part.ts", "-f", "av_mp4", status=2).stderr
    assert (tmp_path / "part.ts").read_bytes() == data
