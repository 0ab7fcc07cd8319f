"""The compiled search's memory: the shared table and each thread's state, with a position loaded into them."""

import chess
import numpy as np

from frontend.message import PotezaError
from frontend.pogon.compiled import entries, state, table
from frontend.pogon.compiled.move_codes import encode
from frontend.pogon.compiled.shape import FEATURES, WEIGHTS, WEIGHTS_FILE
from frontend.pogon.compiled.state import State
from frontend.pogon.evaluation import Evaluation

_MOST_PIECES_A_SIDE = 16
_SAMPLED_ENTRIES = 1000


class SearchMemory:
    def __init__(self) -> None:
        self.threads: list[State] = []
        self.stop = np.zeros(1, np.int64)
        self._network = np.frombuffer(WEIGHTS_FILE.read_bytes(), WEIGHTS, 1)[0]
        self._table = np.zeros(0, np.int64)
        self._evaluation: tuple[Evaluation, bool] | None = None
        self._age = 0

    def configure(self, threads: int, megabytes: int, evaluation: Evaluation, uses_network: bool) -> None:
        if self._table.nbytes != megabytes * 2**20:
            try:
                self._table = state.aligned_zeros(megabytes * 2**20).view(np.int64)
            except MemoryError:
                raise PotezaError("There is not enough memory for a table of {size} MB.", size=megabytes) from None
            self._table.fill(0)  # Touching the pages now keeps page faults off the clock.
        if threads == len(self.threads) and self._evaluation == (evaluation, uses_network):
            return
        self._evaluation = evaluation, uses_network
        self.threads = [state.new_state() for _ in range(threads)]
        values = [evaluation.values[not piece & 1][piece // 2 + chess.PAWN] for piece in range(state.EMPTY)]
        for s in self.threads:
            s["features"][:FEATURES] = self._network["features"]
            for name in ("bias", "output", "output_bias"):
                s[name][...] = self._network[name]
            s["psq_table"][:FEATURES] = np.ravel(values)
            s["evaluation"] = (
                state.USES_NETWORK
                if uses_network
                else state.USES_TABLES
                if evaluation.has_tables
                else state.USES_MATERIAL
            )
            s["stop_address"] = self.stop.ctypes.data

    def clear(self) -> None:
        self._table.fill(0)
        self._age = 0
        for s in self.threads:
            for name in (*state.HISTORIES, "killer"):
                s[name].fill(0)

    def hashfull(self) -> int:
        data = self._table[: 2 * _SAMPLED_ENTRIES : 2]
        return int(np.count_nonzero((data != 0) & (data >> table.AGE_SHIFT == self._age)))

    def load(self, board: chess.Board) -> None:
        """Loads a position into every thread, with the earlier positions that could still be repeated."""
        if max(board.occupied_co[colour].bit_count() for colour in chess.COLORS) > _MOST_PIECES_A_SIDE:
            raise PotezaError("This position is impossible: {reason}.", reason="more than 16 pieces a side")
        start, moves = board.copy(stack=min(board.halfmove_clock, state.MAX_GAME_PLIES)), []
        while start.move_stack and start.peek():
            move = start.pop()
            moves.append(encode(start, move))
        squares = np.full(64, state.EMPTY, np.int8)
        for square, piece in start.piece_map().items():
            squares[square] = 2 * (piece.piece_type - chess.PAWN) + (not piece.color)
        self._age, self.stop[0] = (self._age + 1) % table.AGES, 0
        for s in self.threads:
            s["board"][:] = squares
            s["side"], s["ply"], s["game_plies"], s["age"] = not start.turn, 0, 0, self._age
            s["table_address"], s["table_size"] = self._table.ctypes.data, self._table.nbytes // table.ENTRY_BYTES
            s["castling"][0] = np.uint64(start.clean_castling_rights()).astype(np.int64)
            s["en_passant"][0] = start.ep_square if start.has_pseudo_legal_en_passant() else 0
            s["rule50"][0], s["plies_from_null"][0] = start.halfmove_clock, 0
            for code in (state.NO_MOVE, *reversed(moves)):
                entries.advance(s, code, True)

    def legal_moves(self) -> list[int]:
        s = self.threads[0]
        count = entries.perft(s, 1)
        moves: list[int] = s["moves"][2 * s["ply"], :count].tolist()
        return moves
