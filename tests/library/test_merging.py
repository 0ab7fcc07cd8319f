"""A mistyped number must not make one game of two different ones."""

import pytest

from frontend.library.keeping.merging import merge_games
from frontend.message import PotezaError
from tests.library.helpers import add, pgn, texts


@pytest.mark.parametrize("other", [pgn("1. d4 d5", "1-0"), pgn("1. e4 e5", "1-0", White="Dana")])
def test_different_games_are_not_merged(library, tmp_path, other):
    add(library, tmp_path, pgn("1. e4 e5", "1-0") + other)
    before = texts(library)
    with pytest.raises(PotezaError, match="not probable doubles"):
        merge_games(library, 1, 2)
    library.refresh()
    assert texts(library) == before and len(before) == 2
