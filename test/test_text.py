"""Text from users and files stays text, wherever it goes."""

import json
import os
import re

import pytest

from support import media, programs
from support.subtitles import cues, plain, ssa

FAST = ["--encoder-preset", "ultrafast"]

# A terminal's commands, and the lines that front-ends act on.
FORGERY = "é\x1b[2J\x07\x9b\u2028\rEncode done!\nEncode done!"
SPELLED = r"é\x1b[2J\x07\x9b\u2028\x0dEncode done!\x0aEncode done!"
UNPRINTABLE = r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028]"


def strictly(tmp_path, *args, status=0):
    """Stdout and stderr, which must be UTF-8."""
    done = programs.capture(programs.DOWNSHIFT, *args, cwd=tmp_path)
    assert done.returncode == status, done.stderr
    return done.stdout.decode(), done.stderr.decode()


@pytest.fixture
def tagged(clips, tmp_path):
    """A film whose title, location, track and chapter are named FORGERY, with a byte at the end that is not UTF-8."""
    name = FORGERY + "@@"
    chapters = tmp_path / "chapters.txt"
    escaped = re.sub("[\r\n]", r"\\\g<0>", name)
    chapters.write_bytes(f";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=1\nEND=2\ntitle={escaped}\n".encode())
    film = clips.make("-i", clips.card(), "-i", chapters, "-c", "copy", "-metadata", f"title={name}", "-metadata",
                      f"location={name}", "-metadata:s:a", f"title={name}", "-write_crc32", 0, container="mkv")
    (tmp_path / "in.mkv").write_bytes(film.read_bytes().replace(b"!@@", b"!@\xe9"))
    return "in.mkv"


def test_names_in_a_source_reach_json_with_only_their_bad_bytes_changed(tagged, tmp_path):
    stdout, _ = strictly(tmp_path, "-i", tagged, "--scan", "--json")
    assert not re.search(UNPRINTABLE, stdout)
    title, = json.loads(stdout.partition("JSON Title Set: ")[2])["TitleList"]
    names = {title["Metadata"]["Name"], title["AudioList"][0]["Name"], title["ChapterList"][0]["Name"]}
    assert names == {FORGERY + "@?"}


def test_names_in_a_source_cannot_forge_the_log_and_are_written_as_utf8(tagged, tmp_path):
    _, log = strictly(tmp_path, "-i", tagged, "-o", "out.mkv", "-v3", "--keep-aname", *FAST)
    assert not re.search(UNPRINTABLE, log)
    assert SPELLED in log and log.split("\n").count("Encode done!") == 1
    assert (tmp_path / "out.mkv").read_bytes().count(f"{FORGERY}@?".encode()) == 4


def test_a_file_name_in_a_warning_or_an_error_stays_on_its_line(tmp_path):
    name = os.fsdecode(FORGERY.encode() + b"\xff")
    (tmp_path / name).write_text('{"PresetName": "a", "Novel": 1}')
    _, log = strictly(tmp_path, "--preset-import-file", name, "-i", name + "2", "-o", "out.mp4", status=2)
    assert [line.partition(" ")[0] for line in log.splitlines() if SPELLED + r"\xff" in line] == ["warning:", "error:"]


def test_a_preset_s_name_is_spelled_out_in_the_list_and_in_an_export(tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps({"PresetName": FORGERY}))
    assert SPELLED in strictly(tmp_path, "--preset-import-file", "mine.json", "-z")[1]
    exported, _ = strictly(tmp_path, "--preset-export", FORGERY)
    assert exported.isascii() and json.loads(exported)["PresetList"][0]["PresetName"] == FORGERY


@pytest.mark.parametrize("encoder", ["x264", "x265", "VP9"])
def test_file_names_are_never_read_as_options(clips, downshift, tmp_path, encoder):
    name = "concat:a=b,c;[d]'e'\\%s%03d:qp=0"
    (tmp_path / f"{name}.mp4").symlink_to(clips.pattern((64, 64), frames=3))
    (tmp_path / f"{name}.cube").write_text("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n")
    downshift("-i", f"{name}.mp4", "-o", f"{name}.mkv", "--work-dir", name, "--lut", f"{name}.cube", "-e", encoder,
              "-b", 200, "--two-pass")
    assert len(media.frame_times(tmp_path / f"{name}.mkv")) == 3


@pytest.mark.parametrize("flag", [
    "--deblock=thresh=20,movie=x", "--hqdn3d=y-spatial=2;movie=x", "--deinterlace=mode=3[a]", "--pad=color=red,hflip"])
def test_filter_settings_are_never_handed_to_libavfilter(downshift, flag):
    assert flag.partition("=")[0] in downshift("-i", "in.mp4", "-o", "out.mp4", flag, status=2).stderr


@pytest.mark.parametrize("container, encoder, text, expected", [
    ("webm", "VP9", r"{\i1}a <b> & c{\i0} --> d", "<i>a &lt;b&gt; &amp; c</i> --&gt; d"),
    ("mp4", "x264", r"\{\b1\}a C:\ {\i0}b", "{\u2060\\b1}a C:\\\u2060 b"),
])
def test_a_subtitle_s_text_does_not_become_markup(clips, transcode, tmp_path, container, encoder, text, expected):
    (tmp_path / "in.ass").write_text(ssa([(0, 100, text)]))
    source = plain(clips, seconds=0.2, size="64x64")
    output = transcode(source, "--ssa-file", "in.ass", "-e", encoder, container=container)
    assert [words for _, _, words in cues(output)] == [expected]
