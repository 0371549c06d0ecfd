"""The real window of downshift-gtk, worked from the keyboard. Any warning of GTK's ends the program."""

import json
import re
import shutil

import pytest

from support import media
from support.desktop import Desktop
from support.programs import BUILD

pytestmark = pytest.mark.skipif(not (BUILD / "downshift-gtk").exists(), reason="the desktop front-end is not built")

NAME = "<b>a & b <i>&amp;"
FRAMES = 1500


@pytest.mark.slow
def test_set_up_queue_cancel_kill_and_resume(clips, tmp_path):
    source = shutil.copy(clips.pattern((160, 96), FRAMES), tmp_path / f"{NAME}.mp4")

    def queued(name):
        file = tmp_path / "XDG_STATE_HOME/downshift/queue.json"
        return json.loads(file.read_text())[name] if file.exists() else []

    def segments():
        return list(tmp_path.glob(".*/?????.segment"))

    with Desktop(tmp_path) as desktop:
        desktop.start(source)
        desktop.see(f"{NAME}.mp4", role="label")
        desktop.focus("amp")

        desktop.press("alt+1", *["Tab"] * 4, "Return")
        desktop.see("Conservative")
        desktop.press("End", "Return")
        desktop.see("Top", role="spin button")
        desktop.press("Tab", "ctrl+a", "4", "Return")
        desktop.see("160 × 92")
        desktop.press("alt+1", "Tab", "ctrl+a", "8", "0", "Return")
        desktop.see("80 × 46")
        desktop.press("alt+2", "Return")
        desktop.see("Lapsharp")
        desktop.press("Down", "Return")
        desktop.see("Strength")
        desktop.see("Preset: Fast 1080p30, modified")

        desktop.press("ctrl+d")
        desktop.wait(lambda: len(queued("JobList")) == 1, "first job")
        desktop.press("F2", "ctrl+a", *"kept", "Return", "ctrl+d")
        desktop.wait(lambda: len(queued("JobList")) == 2, "second job")
        job = queued("JobList")[1]["Job"]
        filters = {each["ID"]: each["Settings"] for each in job["Filters"]["FilterList"]}
        assert filters[14]["crop-top"] == 4 and filters[16]["y-strength"] > 0

        desktop.press("ctrl+j", "ctrl+r", "ctrl+period")
        desktop.wait(lambda: [entry["State"] for entry in queued("EndedList")] == ["canceled"], "canceled job")
        desktop.wait(segments, "finished segment")
        desktop.program.kill()
        desktop.program.wait()
        assert list(tmp_path.glob("*.mp4")) == [source]

        desktop.start()
        desktop.see("Resume the Queue?")
        desktop.focus("Resume the Queue")
        desktop.press("Return")
        desktop.wait(lambda: [entry["State"] for entry in queued("EndedList")] == ["canceled", "done"], "finished job")
        desktop.see(NAME, role="label")

    assert {file.name for file in tmp_path.glob("*.mp4")} == {source.name, "kept.mp4"}
    assert not segments()
    stream = media.video_stream(tmp_path / "kept.mp4")
    assert (stream["width"], stream["height"], int(stream["nb_frames"])) == (80, 46, FRAMES)


def test_estimate_cancel_and_forget(clips, tmp_path):
    source = shutil.copy(clips.pattern((160, 96), FRAMES), tmp_path / "film.mp4")

    with Desktop(tmp_path) as desktop:
        def estimates():
            return [each["name"] for each in desktop.widgets() if re.search(r"\d to \d|Estimating", each["name"])]

        desktop.start(source)
        desktop.see("film.mp4", role="label")
        desktop.focus("film")
        desktop.press("ctrl+e")
        desktop.see("B\n", role="label")
        [shown] = estimates()
        assert re.fullmatch(r"[\d.]+ to [\d.]+ [kM]B\n[\d.]+ to [\d.]+ s", shown)

        desktop.press("F2", "ctrl+a", *"kept", "Return", "ctrl+d")
        desktop.see("Added to the queue")
        assert estimates() == [shown]
        desktop.press("alt+1", "Tab", "ctrl+a", *"1600", "Return")
        desktop.see("1600 × 960")
        assert not estimates()

        desktop.press("ctrl+e")
        desktop.see("Estimating")
        desktop.press("ctrl+e")
        desktop.see("1600 × 960")
        desktop.press("ctrl+e")
        desktop.see("Estimating")
        desktop.program.terminate()
        assert desktop.program.wait() == 0

    assert list(tmp_path.glob("*.mp4")) == [source]
