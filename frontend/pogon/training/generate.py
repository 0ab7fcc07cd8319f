"""Makes training data: an engine plays itself from random openings and labels the quiet positions with its scores.

    python -m frontend.pogon.training.generate SHARD [--engine PROGRAM] [--depth N] [--positions N]

Run one for each core, each with a shard of its own. Run again, it adds to the shard.
"""

import argparse
import random
import struct
import subprocess
from pathlib import Path

import chess

# A record holds the occupied squares, a four-bit code for the piece on each, White's score, the side to move, and
# White's result.
RECORD = struct.Struct("<Q16shBb")

_OPENING_PLIES = (4, 12)
_RANDOM_MOVE_RATE = 0.015  # Blunders lead to the lopsided positions that a search meets all the time.
_CHESS960_RATE = 0.15
_DECIDED = 1200
_PLIES_AFTER_DECISION = 10
_LONGEST_GAME = 260
_MOST_PLIES_WITHOUT_PROGRESS = 40
_HIGHEST_SCORE = 3000
_MATE = 30_000


class _Labeller:
    def __init__(self, program: str, depth: int) -> None:
        self._process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._depth = depth
        self._send("uci\nsetoption name Hash value 2\nsetoption name UCI_Chess960 value true")

    def _send(self, text: str) -> None:
        assert self._process.stdin
        print(text, file=self._process.stdin, flush=True)

    def search(self, position: str) -> tuple[chess.Move, int]:
        """Returns the best move, and the score from the mover's view."""
        assert self._process.stdout
        self._send(f"position {position}\ngo depth {self._depth}")
        report = ""
        for line in self._process.stdout:
            if line.startswith("bestmove"):
                kind, value = report.partition(" score ")[2].split()[:2]
                score = int(value) if kind == "cp" else _MATE if int(value) > 0 else -_MATE
                return chess.Move.from_uci(line.split()[1]), score
            if " score " in line:
                report = line
        raise SystemExit("The labelling engine ended unexpectedly.")


def _packed_pieces(board: chess.Board) -> bytes:
    """A piece's code is twice its kind, counted from 0 for a pawn, and 1 more if it is black."""
    packed, black = 0, board.occupied_co[chess.BLACK]
    for place, square in enumerate(chess.scan_forward(board.occupied)):
        packed |= (2 * ((board.piece_type_at(square) or 1) - 1) + (black >> square & 1)) << 4 * place
    return packed.to_bytes(16, "little")


def play_game(labeller: _Labeller, rng: random.Random) -> bytes:
    is_chess960 = rng.random() < _CHESS960_RATE
    board = chess.Board.from_chess960_pos(rng.randrange(960)) if is_chess960 else chess.Board(chess960=True)
    position = f"fen {board.fen()} moves"
    opening, decided_for, score, samples = rng.randint(*_OPENING_PLIES), 0, 0, []
    while board.ply() < _LONGEST_GAME and decided_for < _PLIES_AFTER_DECISION and any(board.legal_moves):
        if (
            board.halfmove_clock > _MOST_PLIES_WITHOUT_PROGRESS
            or board.is_insufficient_material()
            or board.is_repetition(2)
        ):
            break
        if board.ply() < opening or rng.random() < _RANDOM_MOVE_RATE:
            move = rng.choice(list(board.legal_moves))
        else:
            move, score = labeller.search(position)
            score = score if board.turn else -score
            decided_for = decided_for + 1 if abs(score) > _DECIDED else 0
            if abs(score) < _HIGHEST_SCORE and not (board.is_capture(move) or move.promotion or board.is_check()):
                samples.append((board.occupied, _packed_pieces(board), score, int(not board.turn)))
        board.push(move)
        position = f"{position} {move}" if board.halfmove_clock or board.ply() % 4 else f"fen {board.fen()} moves"
    result = 0 if abs(score) < _DECIDED / 2 else 1 if score > 0 else -1
    return b"".join(RECORD.pack(*sample, result) for sample in samples)


def main() -> None:
    parser = argparse.ArgumentParser(description="Label quiet positions from an engine's games against itself.")
    parser.add_argument("shard", type=Path)
    parser.add_argument("--engine", default="stockfish")
    parser.add_argument("--depth", type=int, default=4)
    parser.add_argument("--positions", type=int, default=10_000_000)
    arguments = parser.parse_args()
    labeller = _Labeller(arguments.engine, arguments.depth)
    with arguments.shard.open("ab") as shard:
        shard.truncate(shard.tell() - shard.tell() % RECORD.size)  # A kill may have cut off the last record.
        size = shard.seek(0, 2)
        rng = random.Random(f"{arguments.shard.name} {size}")
        while size < arguments.positions * RECORD.size:
            size += shard.write(play_game(labeller, rng))
            shard.flush()


if __name__ == "__main__":
    main()
