"""What files store about games and positions must mean the same in every release."""

from pathlib import Path

import pytest

from frontend import game_specs
from frontend.game_specs import SPECS
from frontend.library.indexing.popular import identity
from frontend.library.storing import stored_game
from frontend.rules import rules_for
from frontend.rules.formats import formats_of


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


def test_the_codes_that_the_library_stores_never_change():
    assert {spec.name: spec.code for spec in SPECS}.items() >= {"chess": 0, "chess960": 1, "shogi": 2}.items()
    assert len({spec.code for spec in SPECS}) == len(SPECS)


def test_a_game_that_is_listed_first_relabels_no_stored_game(monkeypatch):
    source = Path(game_specs.__file__).read_text("utf-8")
    listed = {}
    exec(source.replace("SPECS = (", 'SPECS = (GameSpec(3, "new", "New", _CHESS, "rules:CHESS", {}),'), listed)
    monkeypatch.setattr(stored_game, "SPEC_OF_CODE", listed["SPEC_OF_CODE"])
    names = [stored_game.StoredGame(b"", b"", 0, code).rules_name for code in range(4)]
    assert names == ["chess", "chess960", "shogi", "new"]


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.name)
def test_everything_that_a_spec_names_exists(spec):
    family, rules = spec.family, rules_for(spec.name)
    assert (rules.name, rules.family) == (spec.name, family.name)
    assert [one.name for one in formats_of(rules)] == list(family.formats)
    assert all(callable(family.load(one)) for one in (family.reader, family.book, family.book_builder))
