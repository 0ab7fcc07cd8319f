"""Mines chess puzzles from Pogon's games against itself.

In a position, every move is tried. Each test is dearer than the one before: Pogon's
shallow search must see a win, by one move alone, of a kind that is still wanted, and only then is Stockfish asked.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

import chess
import chess.engine

from frontend.coach.plies import PIECE, Proof
from frontend.coach.reasons import Motif
from frontend.pogon.chess_game import ChessGame
from frontend.pogon.compiled.searcher import CompiledSearch
from frontend.pogon.go import Go
from frontend.pogon.options import UCI_OPTIONS, Options
from frontend.pogon.scores import INFINITE, MATE_BOUND
from frontend.pogon.searcher import Line, Searcher, SearchSettings
from frontend.pogon.timing import SearchControl
from frontend.required import required
from frontend.rules.chess.rules import CHESS
from frontend.training.starter.finds import Find, name_of
from frontend.training.starter.self_play import begin_game, pogons_move
from frontend.training.starter.themes import motifs_of, proof_in, solver_moves
from frontend.training.starter.verifying import MOST_MOVES, Verified, verified

DEPTH = 12
"""The depth to which Stockfish searches each of the solver's moves."""
_RATINGS = range(1000, 1801, 100)
_OPENING_PLIES, _LAST_PLY, _FEWEST_PIECES = 16, 150, 11
# Pogon plays the opening at a rating. That is slow, so it then takes the best of a share of the moves at a low depth.
_PLAYING_DEPTHS, _SEEN = (3, 4, 5), 0.4
_EXAMINED = 0.7
"""The share of positions that are examined. Neighbours mostly have the same puzzles."""
_TEST_DEPTHS, _LINE_DEPTHS, _SCREEN_NODES = (3, 8, 13), (3, 7, 10), 100_000
# These are Pogon's scores, which are about twice Stockfish's.
_LEVEL, _SEEMS_WON, _DECIDED, _SECOND_BEST, _SCREEN_LEAD = 220, 340, 900, 380, 260
_MOST_WAYS_IN, _MOST_TRIES, _MOST_OF_A_POSITION = 3, 5, 2
_SIMPLE_SHARE = 0.004
"""Of the moves that just hang a piece, this share is examined."""
_LONG = 3
_COMMON = Motif.HANGING_PIECE, Motif.FORK, Motif.PROMOTION
_VALUES = 0, 1, 3, 3, 5, 9, 0


class Quotas:
    """Counts the puzzles of each motif and length, so that the time goes to the kinds that are still rare."""

    def __init__(self, most: int, finds: Iterable[Find]) -> None:
        self._most, self._counts = most, Counter[tuple[Motif, int]]()
        for find in finds:
            if proof := proof_in(find.position, f"{find.moves} {find.sequel}".split()):
                self.count(proof)

    @staticmethod
    def _kinds(proof: Proof) -> list[tuple[Motif, int]]:
        return [(motif, min(_LONG, solver_moves(proof))) for motif in motifs_of(proof)]

    def wants(self, proof: Proof) -> bool:
        """Mates are the easiest to find, so one counts only for its kind of mate and for the rare motifs."""
        kinds = (kind for kind in self._kinds(proof) if not proof.is_mate or kind[0] not in _COMMON)
        return any(self._counts[kind] < self._most // (1 + proof.is_mate) for kind in kinds)

    def count(self, proof: Proof) -> None:
        self._counts.update(self._kinds(proof))


def _takes_at_once(board: chess.Board, moves: Sequence[str]) -> bool:
    """Whether the answer to the first move simply takes a piece. Most wins are of this kind, and this test is quick."""
    board.push_uci(moves[0])
    answer = chess.Move.from_uci(moves[1])
    taker, victim = (_VALUES[board.piece_type_at(at) or 0] for at in (answer.from_square, answer.to_square))
    board.pop()
    is_taken_back = len(moves) > 2 and moves[2][2:4] == moves[1][2:4]
    return victim - is_taken_back * taker >= PIECE


class _Screen(CompiledSearch):
    def is_above(self, depth: int, move: str, floor: int) -> bool:
        """Says whether the move scores more than `floor`. That is much quicker than finding its line."""
        self._main["root_moves"][0], self._main["root_count"] = self._codes[move], 1
        return bool(self._memory.search(self._main, depth, floor, floor + 1, False) > floor)


class _Game(ChessGame):
    @contextmanager
    def screening(self) -> Iterator[_Screen]:
        self.get_ready()
        if self._memory is None:
            raise SystemExit("Mining needs Pogon's compiled search.")
        screen = _Screen(self._memory, self._root())
        with screen.running(SearchSettings(SearchControl(Go(), False), _SCREEN_NODES)):
            yield screen


def _next_line(searcher: Searcher, depth: int) -> Line | None:
    """Returns the best of some of the moves, or else one that keeps the game level. Such a game has more puzzles."""
    moves = searcher.root_moves()
    random.shuffle(moves)
    lines = list(filter(None, [searcher.search(depth, moves[: round(len(moves) * _SEEN) + 1], None)]))
    for move in moves:
        if searcher.aborted or (lines and abs(lines[-1].score) <= _LEVEL):
            break
        lines += filter(None, [searcher.search_above(depth, move, -_DECIDED)])
    return min(lines, key=lambda line: abs(line.score), default=None)


class _Loss(NamedTuple):
    at_a_glance: int
    depth: int
    line: Line


def _loss_by(searcher: _Screen, board: chess.Board, move: str) -> _Loss | None:
    """Finds the line by which the move seems to lose. Nearly all moves that just hang a piece are left out."""
    if all(searcher.is_above(depth, move, -_SEEMS_WON) for depth in _TEST_DEPTHS):
        return None
    for depth in _LINE_DEPTHS:
        if (line := searcher.search_above(depth, move, -INFINITE)) is None:
            return None
        if line.score > -_SEEMS_WON or len(line.moves) < 2:
            continue
        is_simple = line.score > -MATE_BOUND and _takes_at_once(board, line.moves)
        if is_simple and random.random() > _SIMPLE_SHARE:
            return None
        if is_simple or depth > _LINE_DEPTHS[0]:
            glance = searcher.search_above(1, move, -INFINITE)
            return _Loss(glance.score, max(depth, _LINE_DEPTHS[1]), line) if glance else None
    return None


def _losses(searcher: _Screen, board: chess.Board) -> list[_Loss]:
    """Returns the most tempting first."""
    found = (_loss_by(searcher, board, move) for move in searcher.root_moves() if not searcher.aborted)
    return sorted(filter(None, found), key=lambda loss: -loss.at_a_glance)


class TacticsMiner:
    def __init__(self, engine: chess.engine.SimpleEngine, quotas: Quotas) -> None:
        # Where Stockfish still has its classical evaluation, that is three times as fast, and counts material as well.
        engine.configure({"Hash": 2} | ({"Use NNUE": False} if "Use NNUE" in engine.options else {}))
        self._engine, self._quotas = engine, quotas
        self._game = _Game(Options(UCI_OPTIONS), lambda remark: None)
        self._tries = Counter[str]()
        """How often each first move was examined in this game. A chance can stay on the board for many moves."""

    def finds(self, seed: int, number: int) -> Iterator[Find]:
        begin_game(self._game, seed, number, _RATINGS)
        board, depth, self._tries = chess.Board(), random.choice(_PLAYING_DEPTHS), Counter()
        words = ["startpos", "moves"]
        while board.ply() < _LAST_PLY and board.occupied.bit_count() >= _FEWEST_PIECES and not board.is_repetition(2):
            self._game.set_position(words)
            if not any(board.legal_moves):
                return
            if board.ply() < _OPENING_PLIES:
                move = required(pogons_move(self._game))
            else:
                with self._game.screening() as searcher:
                    line = _next_line(searcher, depth)
                    if line is None or abs(line.score) > _DECIDED:
                        return
                    move, losses = line.moves[0], _losses(searcher, board) if random.random() < _EXAMINED else []
                for part, (lead_in, one) in enumerate(islice(self._examine_all(board, losses), _MOST_OF_A_POSITION)):
                    name = name_of("chess", seed, number, board.ply()) + "b" * part
                    yield Find(name, "chess", board.fen(), lead_in, " ".join(one.moves), " ".join(one.sequel))
            board.push_uci(move)
            words.append(move)

    def _examine_all(self, board: chess.Board, losses: list[_Loss]) -> Iterator[tuple[str, Verified]]:
        """Many moves may ignore one threat, so only the most tempting of them are examined."""
        seen, fen = Counter[str](), board.fen() if losses else ""
        for _, depth, line in losses:
            seen[answer := line.moves[1]] += 1
            is_open = seen[answer] <= _MOST_WAYS_IN and self._tries[answer] < _MOST_TRIES
            if is_open and (found := self._examine(fen, line, depth)):
                yield line.moves[0], found

    def _examine(self, fen: str, line: Line, depth: int) -> Verified | None:
        lead_in, *moves = line.moves
        self._game.set_position(["fen", *fen.split(), "moves", lead_in])
        if (again := self._line_if_alone(moves[0], -line.score, depth)) is None:
            return None
        self._tries[moves[0]] += 1
        position = CHESS.read_position(fen).after(lead_in)
        proof = proof_in(position, again.moves) or proof_in(position, moves)
        if proof is None or solver_moves(proof) > MOST_MOVES or not self._quotas.wants(proof):
            return None
        for engines_depth in (depth, DEPTH):
            found = verified(self._engine, fen, lead_in, engines_depth)
            if found is None or self._tries[found.moves[0]] > _MOST_TRIES or not self._quotas.wants(found.proof):
                return None
        found = required(found)
        self._quotas.count(found.proof)
        self._tries.update(dict.fromkeys(found.moves[::2], _MOST_TRIES + 1))
        return found

    def _line_if_alone(self, move: str, score: int, depth: int) -> Line | None:
        """Searches the move again, if no other seems to win. Promotions to other pieces are left out."""
        with self._game.screening() as searcher:
            others = [other for other in searcher.root_moves() if other[:4] != move[:4]]
            second = searcher.search(_LINE_DEPTHS[0], others, None) if others else None
            if second is None or second.score > min(_SECOND_BEST * (1 + (score > MATE_BOUND)), score - _SCREEN_LEAD):
                return None
            return searcher.search_above(depth, move, max(_SEEMS_WON, second.score + _SCREEN_LEAD))
