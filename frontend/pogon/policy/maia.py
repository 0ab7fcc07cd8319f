"""Runs Maia's nets, which McIlroy-Young, Sen, Kleinberg and Anderson trained on the moves of Lichess players."""

import functools
from collections.abc import Sequence
from pathlib import Path

import chess
import numpy as np

from frontend.pogon.policy.maia_file import CHANNELS, PLANES, Floats, Layer, Net, read_net

RATINGS = range(1100, 2000, 100)
"""There is a net for each of these ratings."""

_HISTORY, _PLANES_A_POSITION = 8, 13
_DIRECTIONS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
_LEAPS = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))
_STEPS = [(files * distance, ranks * distance) for files, ranks in _DIRECTIONS for distance in range(1, 8)]
_PLANE_OF_STEP = {step: plane for plane, step in enumerate((*_STEPS, *_LEAPS))}
_PROMOTIONS = (chess.ROOK, chess.BISHOP, chess.QUEEN)  # A promotion to a knight counts as a plain move.
_FULL = chess.BB_ALL


def _neighbours(square: int) -> list[int]:
    """Returns the three by three squares around one. The number 64 stands for any square off the board."""
    rank, file = divmod(square, 8)
    around = [(rank + up, file + right) for up in (-1, 0, 1) for right in (-1, 0, 1)]
    return [8 * row + column if 0 <= row < 8 and 0 <= column < 8 else 64 for row, column in around]


_NEIGHBOURS = np.array([_neighbours(square) for square in range(64)])


def nearest_rating(rating: float) -> int:
    return min(RATINGS, key=lambda one: abs(one - rating))


@functools.cache
def net_for(folder: Path, rating: int) -> Net:
    return read_net(folder / f"maia-{rating}.pb.gz")


def _pieces(board: chess.Board, mover: chess.Color) -> list[int]:
    kinds = (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
    return [kind & board.occupied_co[colour] for colour in (mover, not mover) for kind in kinds]


def planes_of(board: chess.Board) -> Floats:
    """Returns the net's input, by square and plane, as the side to move sees the board."""
    mover, earlier = board.turn, board.copy(stack=_HISTORY - 1)
    history = [_pieces(earlier, mover)]
    while earlier.move_stack:
        earlier.pop()
        history.append(_pieces(earlier, mover))
    masks = [mask for age, one in enumerate(history) for mask in (*one, _FULL * (one in history[age + 2 :: 2]))]
    filling = [0] * _PLANES_A_POSITION if earlier.ply() == 0 and earlier == chess.Board() else masks[-13:]
    masks += filling * (_HISTORY - len(history))
    for colour in (mover, not mover):
        masks += [
            _FULL * board.has_queenside_castling_rights(colour),
            _FULL * board.has_kingside_castling_rights(colour),
        ]
    masks += [_FULL * (not mover), 0, 0, _FULL]
    ranks = np.array(masks, "<u8" if mover else ">u8").view(np.uint8)
    planes = np.unpackbits(ranks, bitorder="little").reshape(PLANES, 64).T.astype(np.float32)
    planes[:, 109] = board.halfmove_clock
    return planes


def policy_places(board: chess.Board) -> dict[str, tuple[int, int]]:
    """Returns, for each legal move, the square and the plane at which the net's output has its logit."""
    places, flip = {}, 0 if board.turn else 56
    for move in board.legal_moves:
        origin, target = move.from_square ^ flip, move.to_square ^ flip
        if board.is_castling(move):
            target = chess.H1 if target > origin else chess.A1
        step = (target & 7) - (origin & 7), (target >> 3) - (origin >> 3)
        if move.promotion in _PROMOTIONS:
            places[move.uci()] = origin, 64 + 3 * (step[0] + 1) + _PROMOTIONS.index(move.promotion)
        else:
            places[move.uci()] = origin, _PLANE_OF_STEP[step]
    return places


def _convolve(values: Floats, layer: Layer) -> Floats:
    padded = np.zeros((len(values), 65, values.shape[2]), np.float32)
    padded[:, :64] = values
    outputs: Floats = padded.take(_NEIGHBOURS, axis=1).reshape(64 * len(values), -1) @ layer.weights
    outputs += layer.bias
    return outputs.reshape(len(values), 64, -1)


def run(net: Net, positions: Sequence[Floats]) -> Floats:
    """Returns the logits for the planes of several positions, by position, square and plane."""
    values = np.maximum(_convolve(np.stack(positions), net.entry), 0)
    for block in net.blocks:
        found = _convolve(np.maximum(_convolve(values, block.first), 0), block.second)
        squeezed = np.maximum(found.mean(axis=1, keepdims=True) @ block.squeeze.weights + block.squeeze.bias, 0)
        gates = squeezed @ block.excite.weights + block.excite.bias
        found *= (1 + np.tanh(gates[..., :CHANNELS] / 2)) / 2  # This is the sigmoid, in a form that cannot overflow.
        values = np.maximum(values + found + gates[..., CHANNELS:], 0)
    return _convolve(np.maximum(_convolve(values, net.head), 0), net.policy)


def move_logits(folder: Path, board: chess.Board, ratings: Sequence[int]) -> list[dict[str, float]]:
    """Returns each legal move's logit at each rating, by the net that is nearest to it."""
    planes, places, by_net = planes_of(board), policy_places(board), {}
    for rating in set(map(nearest_rating, ratings)):
        logits = run(net_for(folder, rating), [planes])[0]
        by_net[rating] = {move: float(logits[place]) for move, place in places.items()}
    return [by_net[nearest_rating(rating)] for rating in ratings]
