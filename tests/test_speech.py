"""Moves, pieces and clocks as they are said."""

import random
import re

import pytest

from frontend.config import i18n
from frontend.game.outcome import Side
from frontend.rules import rules_for
from frontend.text.speech import duration_text, pieces_text, spoken, square_text
from tests.helpers import CHESS, position_after


def spelt_out(rules, text):
    return rules.spell_out(text, i18n.typed_letters(rules.piece_letters), i18n.say)


@pytest.mark.parametrize(
    ("game", "fen", "moves", "english", "slovene"),
    [
        (
            "chess",
            None,
            "e4 d5 exd5",
            "White pawn from e4 takes black pawn on d5.",
            "Beli kmet z e4 jemlje na d5, pade črni kmet.",
        ),
        (
            "chess",
            None,
            "e4 a6 e5 d5 exd6",
            "White pawn from e5 takes en passant and lands on d6.",
            "Beli kmet z e5 jemlje en passant in pride na d6.",
        ),
        (
            "chess",
            None,
            "f3 e5 g4 Qh4",
            "Black queen from d8 to h4. Checkmate. Black wins.",
            "Črna dama z d8 na h4. Mat. Črni je zmagal.",
        ),
        ("chess", "3k4/8/8/8/8/8/8/R3K3 w Q", "O-O-O", "White castles long. Check.", "Beli naredi veliko rokado. Šah."),
        ("chess960", "k7/8/8/8/8/8/8/6KR w H", "O-O", "White castles short.", "Beli naredi malo rokado."),
        (
            "chess",
            "8/P6p/7k/8/8/8/8/K7 w",
            "a8=N",
            "White pawn from a7 to a8. Promotion: knight.",
            "Beli kmet z a7 na a8. Promocija: skakač.",
        ),
        (
            "shogi",
            None,
            "P-7f P-3d Bx2b+",
            "Sente's bishop from 8h takes gote's bishop on 2b. Promotion: horse.",
            "Sentejev lovec z 8h jemlje na 2b, pade gotejev lovec. Promocija: konj.",
        ),
        (
            "shogi",
            None,
            "P-7f P-3d Bx2b+ Sx2b B*3c",
            "Sente's bishop is dropped on 3c. Check.",
            "Sentejev lovec iz roke na 3c. Šah.",
        ),
    ],
)
def test_each_kind_of_move_is_said_in_both_languages(game, fen, moves, english, slovene):
    position = position_after(moves, fen, rules_for(game))
    assert spoken(position) == english
    i18n.set_language("sl")
    assert spoken(position) == slovene


def test_a_null_move_is_a_pass():
    assert spoken(CHESS.start().after_null_move()) == "White passes."


@pytest.mark.parametrize(
    ("game", "text", "words"),
    [
        ("chess", "Hint: Nbxd7+", "Hint: knight from b takes on d7 with check"),
        ("chess", "1.♘f3 e5 2. O-O-O", "1.knight to f3 e5 2. long castling"),
        ("chess", "exd8=Q#!", "pawn from e takes on d8, promoting to queen with mate!"),
        ("chess", "Kb1c, B20, e2e4 and games/Ra1/x.pgn", "Kb1c, B20, e2e4 and games/Ra1/x.pgn"),
        (
            "shogi",
            "G6i-5h +Bx2b S*5b N-3c=",
            "gold from 6i to 5h horse takes on 2b silver dropped on 5b knight to 3c, not promoting",
        ),
        (
            "shogi",
            "▲５八金右 △同銀成 ▲２二成銀",
            "gold from the right to 5h silver takes the piece that has just moved, promoting promoted silver to 2b",
        ),
    ],
)
def test_moves_inside_a_text_are_spelt_out(game, text, words):
    assert spelt_out(rules_for(game), text) == words


@pytest.mark.parametrize("game", ["chess960", "shogi"])
@pytest.mark.parametrize("language", ["en", "sl"])
def test_no_move_of_a_random_game_is_left_in_notation(game, language):
    i18n.set_language(language)
    rules, rng = rules_for(game), random.Random(1)
    position = (
        rules.start() if game == "shogi" else rules.read_position("rkrbnnbq/pppppppp/8/8/8/8/PPPPPPPP/RKRBNNBQ w CAca")
    )
    for _ in range(150):
        if position.outcome():
            break
        position = position.after(rng.choice(position.gestures()).move)
        assert spoken(position).endswith(".")
        for notation in rules.notations:
            written = position.spelt(notation, i18n.typed_letters(rules.piece_letters))
            assert re.fullmatch("[a-zčšž1-9 ,]+", spelt_out(rules, written)), written


def test_a_shogi_side_lists_only_its_own_hand():
    position = rules_for("shogi").read_position("4k4/9/4+P4/9/9/9/9/9/9 b 2Gr 1")
    assert pieces_text(position, Side.FIRST) == "Sente: tokin 5c. In hand: sente's gold, 2."
    assert pieces_text(position, Side.SECOND) == "Gote: king 5a. In hand: gote's rook, 1."


def test_a_square_names_the_pieces_that_bear_on_it():
    position = position_after("e4 e5 Nf3 Nc6")
    said = "e5, black pawn. White attacks it: knight f3. Black defends it: knight c6."
    assert square_text(position, CHESS.grid.square("e5")) == said
    assert square_text(position, CHESS.grid.square("a4")) == "a4, empty. No piece attacks or defends it."


def test_times_are_rounded_down_and_take_the_right_plural():
    assert [*map(duration_text, (-1, 59.9, 60, 3722))] == [
        "0 seconds",
        "59 seconds",
        "1 minute",
        "1 hour 2 minutes 2 seconds",
    ]
    i18n.set_language("sl")
    assert duration_text(3723) == "1 ura 2 minuti 3 sekunde"
