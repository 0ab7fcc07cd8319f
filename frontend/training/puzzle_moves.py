"""Checks a puzzle's moves against its position."""

import contextlib

import chess

from frontend.game.rules import NULL_MOVE, Position
from frontend.message import PotezaError
from frontend.rules import rules_for


def checked_line(fen: str, moves: list[str]) -> tuple[str, str, str, str]:
    """Returns the game, the position, the opponent's first move and the solution, or raises a `PotezaError`.

    The usual line is checked by python-chess alone, which is quicker.
    """
    game = "chess"
    if not _is_playable(fen, moves):
        start = rules_for(game).read_position(fen)
        game, fen, moves = start.rules.name, start.fen(), read_line(start, moves)
    return game, fen, moves[0], solution_text(moves[1:])


def _is_playable(fen: str, moves: list[str]) -> bool:
    with contextlib.suppress(ValueError):
        board = chess.Board(fen)
        return board.is_valid() and all(board.push_uci(move).uci() == move != NULL_MOVE for move in moves)
    return False


def read_line(position: Position, words: list[str]) -> list[str]:
    moves = []
    for word in words:
        moves.append(move := position.read_move(word))
        position = position.after(move)
    if NULL_MOVE in moves:
        raise PotezaError("“{move}” is not a move.", move=words[moves.index(NULL_MOVE)])
    return moves


def solution_text(moves: list[str]) -> str:
    """Returns the moves up to the solver's last one."""
    return " ".join(moves[: len(moves) - 1 + len(moves) % 2])
