"""The job that a command line makes, as -v2 prints it."""

import json
import os
import shlex

import pytest

SUBRIP = "1\n00:00:00,100 --> 00:00:00,900\nHello\n"


@pytest.fixture
def plan(downshift):
    """plan(source, flags) gives the job and the warnings. The output's folder is missing, so nothing is encoded."""
    def run(source, flags):
        log = downshift("-i", source, "-o", "missing/out.mkv", "-v2", *shlex.split(flags), status=3).stderr
        before, _, after = log.partition("json job:\n")
        job, _ = json.JSONDecoder().raw_decode(after)
        return job, [line for line in before.splitlines() if line.startswith("warning: ")]

    return run


@pytest.fixture
def film(clips):
    """Sound in English and twice in German; subtitles in French and English."""
    text = clips.folder / f"line-{os.getpid()}.srt"
    text.write_text(SUBRIP)
    languages = {"a:0": "eng", "a:1": "ger", "a:2": "deu", "s:0": "fre", "s:1": "eng"}
    tags = [word for track, code in languages.items() for word in (f"-metadata:s:{track}", f"language={code}")]
    maps = "-map 0 -map 0:a -map 0:a -map 1 -map 1 -c copy".split()
    return clips.make("-i", clips.card(), "-i", text, *maps, *tags, container="mkv")


def column(entries, key):
    return [entry.get(key) for entry in entries]


@pytest.mark.parametrize("flags, audio, subtitles, warning", [
    ("", [0], [], None),
    ("--all-audio --all-subtitles", [0, 1, 2], [0, 1], None),
    ("--audio-lang-list German,en --subtitle-lang-list fr", [1, 0], [0], None),
    ("--audio-lang-list de --all-audio --first-subtitle", [1, 2], [0], None),
    ("-a none -s none", [], [], None),
    ("--audio-lang-list jpn", [0], [], "keeping the first"),
    ("--subtitle-lang-list jpn", [0], [], "no subtitle track has"),
    ("-a 3,4", [2], [], "no audio track 4"),
    ("-s 2,3", [0], [1], "no subtitle track 3"),
    ("-s scan -F --subtitle-burned", [0], [], None),
    ("-N fre --subtitle-burned=native", [0], [0], None),
    ("--subtitle-burned", [0], [], "burned in"),
    ("-a 2 --all-audio", [1], [], "--all-audio"),
    ("-E copy --gain 3", [0], [], "gain"),
])
def test_choice_of_tracks(plan, film, flags, audio, subtitles, warning):
    job, warnings = plan(film, flags)
    assert column(job["Audio"]["AudioList"], "Track") == audio
    assert column(job["Subtitle"]["SubtitleList"], "Track") == subtitles
    assert [warning in line for line in warnings] == ([True] if warning else [])


@pytest.mark.parametrize("flags", ["-s scan -F --subtitle-burned", "-s 1,2 --subtitle-default=2", "--all-subtitles"])
def test_subtitle_flags_pass_quietly_where_there_are_none(plan, clips, flags):
    job, warnings = plan(clips.card(), flags)
    assert (job["Subtitle"]["SubtitleList"], warnings) == ([], [])


def test_audio_lists_have_an_item_for_each_track_or_one_for_all(plan, film):
    job, _ = plan(film, r"-a 2,9,1,1 -E opus,,copy:ac3 -B 96,,,64 -6 ,,,left_only -R 24 --gain=-1.5 -A 'a\,b,c,d'")
    entries = job["Audio"]["AudioList"]
    assert column(entries, "Encoder") == ["opus", "copy:ac3", "av_aac"]
    assert column(entries, "Bitrate") == [96, 0, 64]
    assert column(entries, "Mixdown") == ["7point1", "5point1", "left_only"]
    assert column(entries, "Samplerate") == [24000] * 3
    assert column(entries, "Gain") == [-1.5] * 3
    assert column(entries, "Name") == ["a,b", "d", None]


@pytest.mark.parametrize("flags, expected", [
    ("-E opus,copy,mp3", [(0, "opus"), (1, "copy"), (2, "mp3")]),
    ("-E opus,mp3,ac3 --audio-lang-list de -Z 'Fast 1080p30'", [(1, "opus"), (2, "mp3")]),
    ("-E opus -Z 'HQ 1080p30 Surround'", [(0, "opus"), (0, "opus"), (1, "opus"), (2, "opus")]),
])
def test_with_all_audio_an_item_belongs_to_an_output(plan, film, flags, expected):
    job, warnings = plan(film, "--all-audio " + flags)
    assert ([(entry["Track"], entry["Encoder"]) for entry in job["Audio"]["AudioList"]], warnings) == (expected, [])


def test_copy_mask_and_fallback(plan, film):
    audio = plan(film, "-E copy --audio-copy-mask dts,aac --audio-fallback flac24")[0]["Audio"]
    assert (audio["CopyMask"], audio["FallbackEncoder"]) == (["copy:aac", "copy:dts"], "flac24")


def test_subtitle_files(plan, clips, tmp_path):
    for name in ("a.srt", "b.srt", "Run, Lola.ass"):
        (tmp_path / name).write_text(SUBRIP)
    job, _ = plan(clips.card(), "--srt-file a.srt,b.srt --srt-codeset ,CP1251 --srt-lang French,ru --srt-offset=-5,7 "
                                "--srt-default=2 --ssa-file 'Run, Lola.ass' --ssa-burn --subname ,Second")
    entries = job["Subtitle"]["SubtitleList"]
    assert column(entries, "Import") == [
        {"Filename": "a.srt", "Format": "SRT", "Language": "fra"},
        {"Filename": "b.srt", "Format": "SRT", "Language": "rus", "Codeset": "CP1251"},
        {"Filename": "Run, Lola.ass", "Format": "SSA", "Language": "und"},
    ]
    assert column(entries, "Offset") == [-5, 7, 0]
    assert column(entries, "Default") == [False, True, False]
    assert column(entries, "Burn") == [False, False, True]
    assert column(entries, "Name") == [None, "Second", None]


@pytest.mark.parametrize("flags, path, expected", [
    ("-r 29.97", "Filters FilterList 0 Settings", {"mode": 2, "rate": "30000/1001"}),
    ("--cfr -r 23.98", "Filters FilterList 0 Settings", {"mode": 1, "rate": "24000/1001"}),
    ("-r 12.5 --pfr", "Filters FilterList 0 Settings", {"mode": 2, "rate": "25/2"}),
    ("-r 27000000/450450", "Filters FilterList 0 Settings", {"mode": 2, "rate": "60000/1001"}),
    ("--cfr", "Filters FilterList 0 Settings", {"mode": 1}),
    ("-r auto", "Filters FilterList 0 Settings", {"mode": 0}),
    ("-r 15 --vfr", "Filters FilterList 0 Settings", {"mode": 0}),
    ("--start-at seconds:0.5 --stop-at pts:9000", "Source Range", {"Type": "time", "Start": 45000, "End": 54000}),
    ("--start-at frames:5 --stop-at frames:10", "Source Range", {"Type": "frame", "Start": 5, "End": 14}),
    ("-c 1-1", "Source Range", {"Type": "time", "Start": 0}),
    ("--color-range full", "Video ColorRange", 2),
    ("--color-range auto", "Video ColorRange", 1),
    ("-M pal", "Video ColorPrimaries", 5),
    ("-M 2020", "Video ColorMatrix", 9),
    ("--no-deinterlace", "Downshift Deinterlace", False),
    ("-O", "Destination Mp4Options Mp4Optimize", True),
    ("-O --no-optimize", "Destination Mp4Options Mp4Optimize", False),
    ("", "Destination ChapterMarkers", True),
    ("--no-markers", "Destination ChapterMarkers", False),
    ("--strict", "Downshift Strict", True),
    ("-b 500 --multi-pass", "Video TwoPass", True),
    ("-b 500 -2 -T", "Video Turbo", True),
    ("-b 500 -2 -T --no-turbo", "Video Turbo", False),
    ("-b 500 -2 --no-multi-pass", "Video TwoPass", None),
    ("-2", "Video TwoPass", None),
    ("--parallel 3", "Downshift Parallel", 3),
    ("--no-segments", "Downshift Segments", False),
    ("--short-segments", "Downshift ShortSegments", True),
    ("--no-resume", "Downshift Resume", False),
    ("--work-dir .", "Downshift WorkDir", "."),
    ("--disable-hw-decoding", "Downshift HardwareDecode", "off"),
    ("--enable-hw-decoding nvdec", "Downshift HardwareDecode", "nvdec"),
])
def test_a_flag_reaches_the_job(plan, clips, flags, path, expected):
    value, _ = plan(clips.card(), flags)
    for key in path.split():
        value = value[int(key)] if key.isdigit() else value.get(key)
    assert value == expected


def test_chapter_names_as_people_save_them(plan, clips, tmp_path):
    (tmp_path / "names.csv").write_bytes('\ufeff1,One\\, two\r\n\r\n4, "Say ""é"", then"\r\n2,a,b'.encode())
    job, (warning,) = plan(clips.card(), "--markers=names.csv")
    assert column(job["Destination"]["ChapterList"], "Name") == ["One, two", "a,b", None, 'Say "é", then']
    assert "chapter 4" in warning


@pytest.mark.parametrize("content", [
    "1,One\r2,a\\,\r", "1;One;;\n;;;\n2;a,;;", '"1","One"\r\n"2","a,"', "1\tOne \n2\ta,\t\n"])
def test_chapter_names_as_spreadsheets_save_them(plan, clips, tmp_path, content):
    (tmp_path / "names.csv").write_bytes(content.encode())
    job, _ = plan(clips.card(), "--markers=names.csv")
    assert column(job["Destination"]["ChapterList"], "Name") == ["One", "a,"]


@pytest.mark.parametrize("content, named", [(b"1,a\nOpening\n", "line 2"), (b"1,caf\xe9\n", "UTF-8")])
def test_a_bad_chapter_file_is_located(downshift, tmp_path, content, named):
    (tmp_path / "names.csv").write_bytes(content)
    assert named in downshift("-i", "in.mp4", "-o", "out.mp4", "-mnames.csv", status=2).stderr


@pytest.mark.parametrize("flag, text", [
    ("--srt-file", SUBRIP),
    ("--markers", "1,Opening\n"),
])
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_the_output_is_none_of_the_inputs(downshift, clips, tmp_path, flag, text, link):
    (tmp_path / "words").write_text(text)
    link(tmp_path / "words", tmp_path / "out.mkv")
    assert "the output out.mkv is" in downshift("-i", clips.card(), "-o", "out.mkv", f"{flag}=words", status=2).stderr
    assert (tmp_path / "out.mkv").read_text() == text
