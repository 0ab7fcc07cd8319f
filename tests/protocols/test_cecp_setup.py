"""A CECP engine gets a set-up position with its side to move and exactly its rights, with or without `setboard`."""

import random

import chess
import pytest

from frontend.engines.engine import Engine
from frontend.protocols import cecp_setup
from frontend.protocols.messages import Limit
from frontend.rules import rules_for
from tests.engines.test_engines import answer
from tests.engines.test_habits import scripted
from tests.helpers import CHESS, installed
from tests.protocols.test_cecp import DEBIAN

ONLY_EN_PASSANT = "7k/8/5p2/5ppP/7K/r7/8/8 w - g6 0 1"
CASTLING_WINS_A_ROOK = "3k4/p7/8/8/8/8/1r5P/R3K3 w Q - 0 1"
AWKWARD = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1",  # No king and no rook can move.
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b Kq - 0 1",
    "r3k2r/8/8/3pP3/8/8/8/R3K2R w Qk d6 0 1",
    "r3k2r/4Q3/8/8/8/8/8/R3K2R b - - 0 1",
    "r3k2r/8/8/8/3pP3/8/8/R3K2R b - e3 0 1",
    "r2k3r/8/8/8/8/8/8/R2K3R w - - 0 1",  # With rights, this would be Chess960.
]


def both_colours(fen):
    return [CHESS.read_position(board.fen()) for board in (chess.Board(fen), chess.Board(fen).mirror())]


def as_the_protocol_reads(lines):
    """Follows the commands as the protocol's text tells an engine to."""
    board, colour, is_editing = chess.Board(), chess.WHITE, False
    for line in lines:
        if line in ("edit", "."):
            is_editing, board.castling_rights, board.ep_square = line == "edit", chess.BB_CORNERS, None
            board.clear_stack()
        elif not is_editing:
            board.push_uci(line)
        elif line == "#":
            board.clear_board()
        elif line == "c":
            colour = not colour
        else:
            board.set_piece_at(
                chess.parse_square(line[1:]), chess.Piece.from_symbol(line[0] if colour else line[0].lower())
            )
    return board


def positions_with_random_rights(games):
    rng = random.Random(1)
    for _ in range(games):
        board = chess.Board()
        while len(board.move_stack) < 40 and (moves := list(board.generate_legal_moves(~(board.kings | board.rooks)))):
            board.push(rng.choice(moves))
            if board.is_check() or board.has_legal_en_passant() or len(board.move_stack) % 13 == 0:
                changed = board.copy(stack=False)
                changed.castling_rights &= rng.getrandbits(64)
                yield CHESS.read_position(changed.fen())


def test_edit_and_a_few_moves_give_exactly_the_position():
    for start in [*(one for fen in AWKWARD for one in both_colours(fen)), *positions_with_random_rights(8)]:
        lines = cecp_setup.commands(start, False, lambda position: position.move)
        assert as_the_protocol_reads(lines).epd() == chess.Board(start.fen()).epd()


@pytest.mark.parametrize("command", DEBIAN)
def test_real_engines_use_the_rights_that_hold_and_no_others(qtbot, command):
    engine = Engine(installed(command, "cecp"))

    def moves_in(fen):
        return [answer(qtbot, engine, start, Limit(depth=4)).move for start in both_colours(fen)]

    assert moves_in(ONLY_EN_PASSANT) == ["h5g6", "h4g3"]
    assert moves_in(CASTLING_WINS_A_ROOK) == ["e1c1", "e8c8"]
    assert all(moves_in(CASTLING_WINS_A_ROOK.replace(" Q ", " - "))) and engine.failure is None


def test_the_double_step_is_played_after_setboard():
    start = CHESS.read_position("r3k2r/8/8/3pP3/8/8/8/R3K2R w Qk d6 0 9")
    lines = cecp_setup.commands(start, True, lambda position: position.move)
    assert lines == ["setboard r3k2r/3p4/8/4P3/8/8/8/R3K2R b Qk - 0 8", "d7d5"]


def test_fairy_max_accepts_the_moves_that_lead_to_awkward_positions(qtbot):
    engine = Engine(installed("fairymax", "cecp"))
    for fen in AWKWARD:
        assert answer(qtbot, engine, CHESS.read_position(fen), Limit(depth=2)).move
    assert not [line for line in engine.log if line.startswith(("< Illegal", "< Error"))]


def test_a_position_that_edit_cannot_give_is_refused(qtbot):
    shut_in = rules_for("chess960").read_position("rkb5/pppp4/8/8/8/8/8/7K w - - 0 1")
    engine = Engine(scripted("cecp", {"protover": ['feature variants="fischerandom" done=1']}))
    answer(qtbot, engine, shut_in, Limit(depth=1))
    assert "cannot be told this position's castling" in str(engine.failure.message)
