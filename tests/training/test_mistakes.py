import contextlib

import pytest

from frontend.evaluation.evaluation import Evaluation
from frontend.game.outcome import Side
from frontend.message import PotezaError
from frontend.training.mined_games import mined_games
from frontend.training.miner import game_from_text
from frontend.training.mining import GameToMine, mine_and_store
from frontend.training.people import Decks
from frontend.training.progress import figures
from tests.coach.helpers import LIMIT, run
from tests.helpers import list_engines, program, unruly
from tests.library.helpers import add, pgn
from tests.training.helpers import cards, train

BLUNDER = pgn("1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 {[%clk 0:00:10]} 4. Qxf7#", "1-0", TimeControl="180+0")
MISSED = pgn("1. e4 e5 2. Nf3 Qg5 3. d3", White="Bor", Black="Ana")
# Once the queen is gone, giving a knight away decides nothing.
DECIDED = pgn("20... Ne4 21. Qxe4", FEN="1k6/pp6/5n2/8/8/8/PPP1Q3/2KR3R b - - 0 20")


def test_only_fair_mistakes_become_cards_and_no_game_is_done_twice(library, tmp_path):
    program("stockfish")
    # Nearly any move is better than 2. Ba6, so it makes no card.
    add(library, tmp_path, BLUNDER + MISSED + pgn("1. e4 e5 2. Ba6", White="Bor", Black="Ana") + DECIDED)
    assert "4 of 4. New cards: 2" in train("mistakes", "--player", "bor", "--engine", "stockfish", "--depth", 8).stdout
    found = {card["played"]: card["answers"] for card in cards()}
    assert found["d2d3"] == ["f3g5"] and "g7g6" in found["g8f6"] and len(found["g8f6"]) <= 3
    add(library, tmp_path, BLUNDER + pgn("1. e4 e5 2. Qh5 Nc6 3. Qxe5+", White="Bor"), into="Again")
    assert "0 of 0" in train("mistakes", "--player", "bor").stdout
    progress, games = figures(deck := Decks().of("Bor")), mined_games(deck).values()
    assert progress.games == 4 and 0 < progress.accuracy[0][1] < 90
    kinds = {loss.moment.played: (loss.kind, loss.is_missed) for game in games for loss in game.losses}
    assert kinds["g8f6"] == ("mate", False) and kinds["f1a6"] == ("hangingPiece", False)


def test_a_failing_engine_leaves_the_game_for_later(library, tmp_path, home):
    add(library, tmp_path, MISSED)
    list_engines(home, unruly("crash"))
    assert "crash" in train("mistakes", "--player", "bor", "--engine", "crash", status=1).stderr
    assert "Nobody" in train("mistakes", "--player", "Nobody", status=1).stderr
    assert "1 of 1. New cards: 1" in train("mistakes", "--player", "bor", "--engine", "pogon", "--depth", 2).stdout


def test_an_engine_without_scores_does_not_leave_a_game_as_faultless():
    def search(request):
        return Evaluation(request.position, "Mute", move=request.position.gestures()[0].move)

    given = GameToMine(game_from_text(MISSED), Side.FIRST)
    with contextlib.closing(Decks()) as decks:
        with pytest.raises(PotezaError, match="Mute gives no scores"):
            run(mine_and_store(decks.own, given, LIMIT), search)
        assert not mined_games(decks.own)


def test_shogi(library, tmp_path):
    pytest.importorskip("rsshogi")
    add(
        library,
        tmp_path,
        "手合割：平手\n先手：Bor\n1 ７六歩(77)\n2 ３四歩(33)\n3 ２六歩(27)\n4 ８八角成(22)\n5 １六歩(17)\n",
        name="a.kif",
    )
    train("mistakes", "--player", "bor", "--engine", "pogon", "--movetime", 0.1)
    assert [sorted(card["answers"]) for card in cards()] in ([["7i8h"]], [["2h8h", "7i8h"]])
