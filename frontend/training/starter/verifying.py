"""Has Stockfish find a position's solution, in which each of the solver's moves is clearly the only good one."""

from typing import NamedTuple

import chess
import chess.engine

from frontend.coach.plies import Proof
from frontend.evaluation.accuracy import winning_percent
from frontend.game.score import BLUNDER_LOSS, Score
from frontend.rules.chess.position import ChessPosition
from frontend.rules.chess.rules import CHESS
from frontend.training.starter.themes import proof_in, solver_moves

_WON, _NOT_WON, _FAR_LESS = 200, 150, 300
"""In centipawns: the solution's least score, the most for another first move, and the most for any other move."""
MOST_MOVES = 5
_MATE, _LONGEST_SEQUEL = 10_000, 10


class Verified(NamedTuple):
    moves: list[str]
    sequel: list[str]
    proof: Proof


def is_clear(best: int, second: int, most: int) -> bool:
    """Takes the scores of the two best moves. A review would call the second a blunder."""
    lead = winning_percent(Score(best), CHESS) - winning_percent(Score(second), CHESS)
    return best >= _WON and second <= most and lead >= BLUNDER_LOSS


def _mates(board: chess.Board, move: chess.Move) -> bool:
    board.push(move)
    is_mate = board.is_checkmate()
    board.pop()
    return is_mate


def _only_line(engine: chess.engine.SimpleEngine, board: chess.Board, depth: int, game: object) -> list[chess.Move]:
    """Returns the best line if its first move is the only good one. A mate at once needs no lead."""
    if mate := next((move for move in board.legal_moves if _mates(board, move)), None):
        return [mate]
    # Where a new queen wins, a new rook often does too, and that is no second solution.
    moves = [move for move in board.legal_moves if move.promotion not in (chess.ROOK, chess.BISHOP)]
    found = engine.analyse(board, chess.engine.Limit(depth=depth), multipv=2, root_moves=moves, game=game)
    best, *others = (one["score"].relative for one in found)
    second = others[0].score(mate_score=_MATE) if others else -_MATE
    most = _FAR_LESS if best.is_mate() or len(board.move_stack) > 1 else _NOT_WON
    if is_clear(best.score(mate_score=_MATE), second, most):
        line = found[0]["pv"]
        # A mate is played out, even if material is won on the way.
        return line if not best.is_mate() or len(line) == 2 * (best.mate() or 0) - 1 else []
    return []


def verified(engine: chess.engine.SimpleEngine, fen: str, lead_in: str, depth: int) -> Verified | None:
    """Follows the line until it has mated, or has taken what it wins."""
    board, moves = chess.Board(fen), list[str]()
    board.push_uci(lead_in)
    position: ChessPosition = CHESS.read_position(fen).after(lead_in)
    while board.legal_moves.count() > (not moves) and (line := _only_line(engine, board, depth, fen)):
        whole = [*moves, *(move.uci() for move in line)]
        proof, end = proof_in(position, whole), len(moves) + 1
        if proof is None or solver_moves(proof) > MOST_MOVES:
            return None
        if (length := 2 * solver_moves(proof) - 1) <= end:
            return Verified(whole[:length], whole[length : length + _LONGEST_SEQUEL], proof)
        # If the new piece is taken at once, any other would have done as well.
        if line[0].promotion and line[0].to_square == line[1].to_square:
            return None
        for move in line[:2]:
            board.push(move)
            moves.append(move.uci())
    return None
