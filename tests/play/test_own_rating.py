from dataclasses import replace

import pytest

from frontend.config.engine_list import EngineList
from frontend.play.own_rating import opponent_rating
from frontend.play.setup import Seat, Setup
from tests.helpers import CHESS, POGON, list_engines


@pytest.mark.parametrize(
    "search, asked, counted", [("Plain", 2400, 2100), ("Plain", 1400, 1400), ("Compiled", 2400, 2400)]
)
def test_the_plain_search_counts_for_no_more_than_it_reaches(home, compiled, search, asked, counted):
    list_engines(home, replace(POGON, options={"Search": search}))
    assert opponent_rating(Setup((Seat(), Seat("Pogon", elo=asked))), CHESS.start(), EngineList()) == counted
