"""SRT and SSA files, as people save them."""

import pytest

from support import media
from support.subtitles import cues, plain, srt, ssa

SAYINGS = {
    "cp1252": ["Où est passé le café que j’ai préparé ce matin ?",
               "Il était déjà froid, alors je l’ai jeté à l’évier."],
    "cp1250": ["Zażółć gęślą jaźń, powiedział cicho mój przyjaciel.",
               "Nie wiem, co się stało, ale już późno i muszę iść."],
    "cp1251": ["Привет, как у тебя дела сегодня вечером?", "Спасибо, всё хорошо, я только что вернулся домой."],
    "cp932": ["こんにちは、今日はいい天気ですね。", "そうですね、散歩に行きましょうか。"],
    "gbk": ["你好，今天的天气真不错，我们出去走走吧。", "好的，我们一起去公园看看他们在做什么。"],
}


def timed(texts):
    return [(500 * i, 500 * i + 400, text) for i, text in enumerate(texts)]


@pytest.fixture
def add(clips, downshift, tmp_path):
    """add(content, *args) gives the cues of a film with that file added, and the log."""
    def run(content, *args, kind="srt", status=0):
        (tmp_path / "file:1.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
        output = tmp_path / "out.mkv"
        result = downshift("-i", plain(clips), "-o", output, f"--{kind}-file", "file:1.txt", *args, status=status)
        return cues(output) if output.exists() else None, result.stderr
    return run


@pytest.mark.parametrize("encoding, mark, line_end", [
    ("utf-8", "", "\n"), ("utf-8", "\ufeff", "\r\n"), ("utf-8", "", "\r"), ("utf-8", "", "\r\r\n"),
    ("utf-16-le", "\ufeff", "\r\n"), ("utf-16-be", "\ufeff", "\n"), ("utf-16-le", "", "\r\n"), ("utf-16-be", "", "\r")])
def test_unicode_and_line_ends(add, encoding, mark, line_end):
    lines = timed(["Grüße\n世界", "42"])
    assert add((mark + srt(lines).replace("\n", line_end)).encode(encoding))[0] == lines


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-32-be"])
def test_half_a_surrogate_pair_costs_one_character(add, encoding):
    found, log = add(("\ufeff" + srt(timed(["a\ud83db", "later"]))).encode(encoding, "surrogatepass"))
    assert found == timed(["a\ufffdb", "later"]) and "bytes that are not" in log


@pytest.mark.parametrize("encoding", SAYINGS)
def test_legacy_encodings_are_guessed_and_named(add, encoding):
    lines = timed(SAYINGS[encoding])
    found, log = add(srt(lines).encode(encoding))
    assert found == lines and "is not UTF-8; reading it as" in log


def test_a_number_beyond_unicode_is_not_passed_on(add):
    found, log = add(b"\xef\xbb\xbf0:00 --> 0:01\na\xf4\x90\x80\x80b")
    assert found == [(0, 1000, "a\ufffd\ufffd\ufffd\ufffdb")] and "has 4 bytes that are not UTF-8" in log


def test_named_encoding_is_obeyed(add):
    assert add(srt(timed(["é"])).encode("cp1252"), "--srt-codeset", "CP1251")[0] == timed(["й"])


@pytest.mark.parametrize("times", [
    "0:0:0,5 --> 0:0:1,25", "00:00:00.500 --> 00:00:01.250", "00:00:00:500-->00:00:01:250", "00:00.500 -> 00:01.250",
    " 00: 00: 00,500 \u2014> 00:00:01,2500  X1:1 X2:9", "00.00.00,500\u00a0-->\u00a000.00.01,250"])
def test_sloppy_times(add, times):
    assert add(f"1\n{times}\ntext\n")[0] == [(500, 1250, "text")]


def test_sloppy_layout(add):
    content = ("A title\n\n7\n00:00:01,000 --> 00:00:01,500\n1984\n\n00:00:00,100 --> 00:00:00,200\n\nfirst\n\nsecond\n"
               "9\n00:00:01,600 --> 00:00:01,700\nlast")
    assert add(content)[0] == [(100, 200, "first\nsecond"), (1000, 1500, "1984"), (1600, 1700, "last")]


def test_what_is_left_out_is_named(add):
    found, log = add("1\n00:00:xx,000 --> 00:00:01,000\nlost\n\n" + srt([(100, 200, "kept"), (9000, 9500, "late")]))
    assert found == [(100, 200, "kept")]
    assert "line 2: cannot read the times" in log and "goes on after the film ends" in log


def test_offset_language_and_default(add, tmp_path):
    found, _ = add(srt(timed("abc")), "--srt-offset=-600", "--srt-lang", "French", "--srt-default")
    assert found == [(0, 300, "b"), (400, 800, "c")]
    (stream,) = media.streams(tmp_path / "out.mkv", "subtitle")
    assert (stream["tags"]["language"], stream["disposition"]["default"]) == ("fre", 1)


def test_script(add, tmp_path):
    script = ssa([(900, 1500, r"{\i1}später, ja"), (100, 500, "früher")])
    found, _ = add(script.replace("\n", "\r\n").encode("utf-16"), kind="ssa")
    assert found == [(100, 500, "1,0,Default,,0,0,0,,früher"), (900, 1500, r"0,0,Default,,0,0,0,,{\i1}später, ja")]
    assert media.streams(tmp_path / "out.mkv", "subtitle")[0]["codec_name"] == "ass"


@pytest.mark.parametrize("content, cause", [
    ("", "no SRT or SSA subtitles"), ("Dear diary\n", "no SRT or SSA subtitles"),
    (bytes(range(256)) * 8, "no SRT or SSA subtitles"), (ssa([]), "no SRT or SSA subtitles"),
    ("1\n00:xx --> 00:yy\ntext\n", "line 2")],
    ids=["empty", "prose", "binary", "no events", "bad times"])
def test_bad_file_is_refused(add, content, cause):
    found, log = add(content, status=2)
    assert found is None and cause in log and "file:1.txt" in log


@pytest.mark.parametrize("path", ["missing.srt", "."])
def test_unreadable_file_is_refused(clips, downshift, tmp_path, path):
    assert path in downshift("-i", plain(clips), "-o", "out.mkv", "--srt-file", path, status=2).stderr
    assert list(tmp_path.iterdir()) == []
