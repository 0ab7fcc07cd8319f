"""The commands in a move's comment."""

import pytest

from frontend.game.notes import Notes


@pytest.mark.parametrize(
    ("written", "score"),
    [
        ("23,24", "+0.23"),
        ("-150, 18", "-1.50"),
        ("0,0", "0.00"),
        ("32766,0", "#+"),
        ("-30000,12", "#-"),
        ("0.23,24", "+0.23"),
        ("3", "+3.00"),
        ("#-3,20", "#-3"),
        ("#+,1", "#+"),
    ],
)
def test_a_whole_number_with_a_depth_is_chessbases_centipawns(written, score):
    assert str(Notes((f"[%eval {written}]",)).score) == score
