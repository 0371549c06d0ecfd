"""Colour tags, range, conversions and HDR."""

import colorsys

import numpy as np
import pytest

from support import cards, media
from support.options import ENCODERS, LOSSLESS, NO_CROP

BT709 = ("bt709", "bt709", "bt709", "tv")
GRADING = "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L({peak}0000,50):max-cll={cll},400"
PQ, HLG = "smpte2084", "arib-std-b67"


def tag_flags(primaries, transfer, matrix, levels="tv"):
    return ("-color_primaries", primaries, "-color_trc", transfer, "-colorspace", matrix, "-color_range", levels)


def tagged(clips, matrix, *tags, levels="tv"):
    flags = tag_flags(*tags, levels) if tags else ()
    filters = cards.to_yuv(matrix=matrix, levels=levels)
    if not tags:
        filters += ",setparams=colorspace=unknown:range=unknown"
    return cards.card(clips, filters, (*cards.EXACT_H264, *flags))


@pytest.mark.parametrize("size", [(), ("-w", 1280, "-l", 720)])
@pytest.mark.parametrize("matrix, tags, levels", [
    ("bt709", BT709[:3], "pc"),
    ("bt601", ("smpte170m",) * 3, "tv"),
    ("bt2020", ("bt2020", "bt2020-10", "bt2020nc"), "tv"),
    ("bt601", (), "tv"),
])
def test_sdr_keeps_its_tags_and_colours(clips, downshift, tmp_path, matrix, tags, levels, size):
    log = downshift("-i", tagged(clips, matrix, *tags, levels=levels), "-o", "out.mp4", *size, *LOSSLESS).stderr
    assert cards.tags(tmp_path / "out.mp4") == (*(tags or ("smpte170m", "bt709", "smpte170m")), "tv")
    assert ("assuming" in log) == (not tags)
    cards.assert_card(cards.shown(tmp_path / "out.mp4"))


def test_rgb_is_tagged(clips, transcode):
    output = transcode(cards.card(clips, "null", ("-c:v", "png"), container="mov"), "-w", 1280, "-l", 720, *LOSSLESS)
    assert cards.tags(output) == BT709
    cards.assert_card(cards.shown(output))


@pytest.mark.parametrize("levels", ["tv", "pc"])
@pytest.mark.parametrize("asked, expected", [("limited", "tv"), ("full", "pc")])
@pytest.mark.parametrize("matrix", [(), ("-M", "601")])
def test_color_range(clips, transcode, levels, asked, expected, matrix):
    output = transcode(tagged(clips, "bt709", *BT709[:3], levels=levels), "--color-range", asked, *matrix, *LOSSLESS)
    assert cards.tags(output)[3] == expected
    cards.assert_card(cards.shown(output))


def test_another_matrix_converts_a_tagged_source(clips, transcode):
    output = transcode(tagged(clips, "bt709", *BT709[:3]), "-M", "601", *LOSSLESS)
    assert cards.tags(output)[2] == "smpte170m"
    cards.assert_card(cards.shown(output))


def test_a_named_matrix_describes_an_untagged_source(clips, transcode):
    source = tagged(clips, "bt709")
    output = transcode(source, "-M", "709", *LOSSLESS)
    assert cards.tags(output) == BT709
    assert media.frame_hashes(output) == media.frame_hashes(source)


def converted(clips, primaries, transfer, matrix, encoding=cards.EXACT_H264):
    """The card, by zimg, with its white at 203 cd/m2."""
    filters = (f"format=gbrp,zscale=tin=bt709:pin=bt709:min=gbr:rin=full:t={transfer}:p={primaries}:m={matrix}:"
               "r=limited:npl=203:agamma=0,format=yuv420p10le")
    return cards.card(clips, filters, (*encoding, *tag_flags(primaries, transfer, matrix)))


def test_ycgco_becomes_a_matrix_that_players_show(clips, transcode):
    output = transcode(converted(clips, "bt709", "bt709", "ycgco"), *LOSSLESS)
    assert cards.tags(output) == BT709
    cards.assert_card(cards.shown(output))


def test_wide_primaries_are_converted_on_request(clips, transcode):
    output = transcode(converted(clips, "bt2020", "bt709", "bt2020nc"), "-M", "709", *LOSSLESS)
    assert cards.tags(output) == BT709
    cards.assert_card(cards.shown(output))


def hevc(peak=1000, cll=1000):
    return ("-c:v", "libx265", "-preset", "ultrafast", "-x265-params",
            "log-level=none:pools=none:lossless=1:" + GRADING.format(peak=peak, cll=cll))


def hdr_card(clips, transfer, **grading):
    return converted(clips, "bt2020", transfer, "bt2020nc", hevc(**grading))


def grading_of(path):
    """What the container and the first frame say."""
    first_frame = media.probe(path, "-select_streams", "v", "-show_frames")["frames"][0]
    return [{key: value for data in holder.get("side_data_list", []) for key, value in data.items()
             if key in ("max_luminance", "max_content")} for holder in (media.video_stream(path), first_frame)]


@pytest.mark.parametrize("transfer", [PQ, HLG])
@pytest.mark.parametrize("flags", [(), ("-w", 160, "-l", 90), ("-e", "x264_10bit", "-M", "709")])
def test_hdr_is_tone_mapped(clips, downshift, tmp_path, transfer, flags):
    output = tmp_path / "out.mp4"
    log = downshift("-i", hdr_card(clips, transfer), "-o", output, *flags, *LOSSLESS).stderr
    assert log.count("tone mapping") == 1
    assert cards.tags(output) == BT709
    assert grading_of(output) == [{}, {}]

    found = cards.patches(cards.shown(output))[0]
    for color, original in zip(found, cards.COLORS):
        turn = colorsys.rgb_to_hsv(*color)[0] - colorsys.rgb_to_hsv(*original.astype(float))[0]
        assert abs((turn + 0.5) % 1 - 0.5) * 360 < 3
    greys = found[4:]
    assert np.ptp(greys, axis=1).max() < 0.01
    assert np.abs(greys[:3, 0] - cards.GREYS[:3]).max() <= 2
    assert 220 < greys[4, 0] < 240


def test_a_brighter_source_leaves_more_room_above_white(clips, transcode):
    def white(**grading):
        return cards.patches(cards.shown(transcode(hdr_card(clips, PQ, **grading), *LOSSLESS)))[0, -1, 0]

    assert white(peak=1000, cll=203) > 255 - cards.TOLERANCE
    assert white(peak=1000, cll=0) == white(peak=4000, cll=1000) > white(peak=4000, cll=0) + 10
    assert white(peak=10000, cll=10000) > 190


@pytest.mark.parametrize("transfer", [PQ, HLG])
@pytest.mark.parametrize("container", ["mp4", "mkv"])
def test_ten_bits_keep_hdr(clips, transcode, transfer, container):
    source = hdr_card(clips, transfer)
    output = transcode(source, "-e", ENCODERS[10], *LOSSLESS, container=container)
    assert cards.tags(output) == ("bt2020", transfer, "bt2020nc", "tv")
    assert media.frame_hashes(output) == media.frame_hashes(source)
    assert grading_of(output)[0]["max_content"] == 1000
    assert output.read_bytes().count((10000000).to_bytes(4, "big")) >= 1


@pytest.mark.parametrize("transfer", [PQ, HLG])
def test_a_ramp_uses_every_code(clips, transcode, transfer):
    size = (1024, 32)
    planes = np.concatenate([np.tile(np.arange(1024), 32), np.full(1024 * 16, 512)]).astype("<u2")
    source = clips.make(*cards.raw_input(clips, planes, size, "yuv420p10le", 1), *cards.EXACT_H264,
                        *tag_flags("bt2020", transfer, "bt2020nc"))
    y, cb, cr = media.frames(transcode(source, *NO_CROP, *LOSSLESS))
    assert set(np.diff(y[0, 0].astype(int))) == {0, 1}
    assert (y[0, 0, 64], y[0, 0, -1]) == (16, 235)
    assert np.unique([cb, cr]).tolist() == [128]


@pytest.mark.sanitize
@pytest.mark.parametrize("flags", [(), ("-w", 96, "-l", 54, "--unsharp"), ("-e", "x264_10bit", "-M", "709")])
def test_back_ends_tone_map_alike(clips, transcode, flags):
    source = clips.make("-i", clips.pattern(frames=2, depth=10), *cards.EXACT_H264,
                        *tag_flags("bt2020", PQ, "bt2020nc"))
    c, simd, opencl = (media.frame_hashes(transcode(source, *flags, *LOSSLESS, "--backend", backend))
                       for backend in ("c", "simd", "opencl"))
    assert c == simd == opencl


def test_hdr_in_the_middle_of_sdr_is_tone_mapped(clips, transcode):
    sdr = cards.card(clips, frames=10, container="h264")
    hdr = clips.make("-i", converted(clips, "bt2020", PQ, "bt2020nc"), "-c", "copy", container="h264")
    found = cards.patches(cards.shown(transcode(cards.joined(clips, sdr, hdr), *LOSSLESS)))
    assert np.abs(found[-1, 4:7] - found[0, 4:7]).max() <= 2
    assert 220 < found[-1, -1, 0] < 240


@pytest.mark.parametrize("name", ["hdr10-av1.mp4", "iphone-dolby-vision.mp4"])
def test_real_hdr_is_close_to_zimg_and_tonemap(shared_media, clips, transcode, name):
    source = shared_media(name)
    output = transcode(source, *NO_CROP, "-X", 480, "-Y", 480, *LOSSLESS)
    width, height = media.size(output)
    theirs = media.frames(source, f"trim=end_frame=1,zscale={width}:{height}:filter=bicubic,"
                          "zscale=t=linear:npl=203:agamma=0,format=gbrpf32le,zscale=p=bt709,"
                          "tonemap=mobius:desat=0:peak=4.93,zscale=t=bt709:m=bt709:r=limited,format=yuv420p")
    ours = media.frames(output)

    # The two curves roll highlights off differently, and both leave what is darker alone.
    darker = theirs.y[0] < 120
    assert darker.mean() > 0.05
    scores = [media.psnr(ours.y[0][darker], theirs.y[0][darker]), media.psnr(ours.cb[0], theirs.cb[0]),
              media.psnr(ours.cr[0], theirs.cr[0])]
    assert min(scores) > 40, scores


def test_dolby_vision_without_a_viewable_base_layer_is_refused(clips, downshift, tmp_path):
    plain = cards.card(clips, "format=yuv420p10le", (*hevc(), "-tag:v", "hvc1")).read_bytes()
    source = clips.holding(plain.replace(b"hvc1", b"dvhe"), "mp4")
    assert "Dolby Vision profile 5" in downshift("-i", source, "-o", "out.mp4", status=2).stderr
    assert not list(tmp_path.iterdir())
