"""The test clips hold what the other tests take them to hold, and the measuring helpers find it."""

import numpy as np
import pytest

from support import media
from support.clips import CARD_COLORS, FLASH_TIME


def test_card_has_its_colors_and_flashes_with_the_beep(clips):
    card = clips.card()
    assert np.abs(media.quarter_colors(card) - CARD_COLORS).max() <= 4
    assert media.flash_time(card) == pytest.approx(FLASH_TIME)
    assert media.beep_time(card) == pytest.approx(FLASH_TIME, abs=0.002)


def test_rotated_card_is_shown_turned_clockwise(clips):
    top_left, top_right, bottom_left, bottom_right = CARD_COLORS
    shown = media.quarter_colors(clips.rotated(clips.card(), 90))
    assert np.abs(shown - [bottom_left, top_left, bottom_right, top_right]).max() <= 4


@pytest.mark.parametrize("codec, depth", [("h264", 8), ("hevc", 10)])
def test_pattern_frames_all_differ_and_fill_their_depth(clips, codec, depth):
    pattern = clips.pattern(codec=codec, depth=depth)
    assert len(set(media.frame_hashes(pattern))) == 12
    assert int(media.frames(pattern).y.max()).bit_length() == depth
