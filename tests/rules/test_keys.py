"""What files store about games and positions must mean the same in every release."""

import pytest

from frontend.library.indexing.popular import identity
from frontend.rules import rules_for


@pytest.mark.parametrize(
    ("game", "moves", "key"),
    [
        ("chess", "e2e4", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -"),
        ("chess", "g1f3 g8f6 f3g1 f6g8 e2e4", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -"),
        ("chess", "e2e4 a7a6 e4e5 d7d5", "rnbqkbnr/1pp1pppp/p7/3pP3/8/8/PPPP1PPP/RNBQKBNR w KQkq d6"),
        ("shogi", "7g7f 3c3d 8h2b+", "lnsgkgsnl/1r5+B1/pppppp1pp/6p2/9/2P6/PP1PPPPPP/7R1/LNSGKGSNL w B"),
    ],
)
def test_a_key_is_the_fen_without_its_counters(game, moves, key):
    assert rules_for(game).start().line(moves.split())[-1].key() == key


def test_the_library_finds_popular_positions_under_the_numbers_that_it_stored():
    assert [identity(rules_for(game).start()) for game in ("chess", "shogi")] == [46525580346771849, 48181099535352376]
