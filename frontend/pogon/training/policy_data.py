"""Makes data for our own chess policy: positions, each with the share that Maia gives to every move.

    python -m frontend.pogon.training.policy_data SHARD.npz --maia FOLDER (--games FILE.pgn | --positions N)

With `--games`, the positions are those of people's games, and the move that was played gets a part of the share.
Otherwise Maia's nets play each other.
"""

import argparse
import random
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import chess
import chess.pgn
import numpy as np

from frontend.pogon.policy import maia
from frontend.pogon.policy.chess_features import ChessView, rating_features

_PLAYED_SHARE = 0.2
_BATCH = 8
_LONGEST_GAME = 160
_HOPELESS_PIECES = 1  # A bare king's moves teach little.


class Shard:
    """Holds the features as numbers, in one list for all moves and one for all positions."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._numbers = [defaultdict[str, int](count().__next__) for _ in range(2)]
        self._lists = {name: array("H") for name in ("move_features", "position_features")}
        self._lists |= {name: array("B") for name in ("move_sizes", "position_sizes", "widths")}
        self._shares = array("f")

    def __len__(self) -> int:
        return len(self._lists["widths"])

    def teach(self, boards: list[chess.Board], rating: int) -> Iterator[dict[str, float]]:
        """Yields Maia's shares for each board."""
        net = maia.net_for(self._folder, maia.nearest_rating(rating))
        for board, output in zip(boards, maia.run(net, [maia.planes_of(one) for one in boards]), strict=True):
            places = maia.policy_places(board)
            logits = np.array([output[place] for place in places.values()])
            odds = np.exp(logits - logits.max())
            yield dict(zip(places, (odds / odds.sum()).tolist(), strict=True))

    def add(self, board: chess.Board, rating: int, shares: dict[str, float]) -> None:
        if len(shares) < 2:
            return
        view, lists = ChessView(board), self._lists
        for move, names in view.move_features().items():
            lists["move_features"].extend(map(self._numbers[0].__getitem__, names))
            lists["move_sizes"].append(len(names))
            self._shares.append(shares[move])
        names = [*view.position_features(), *rating_features(rating)]
        lists["position_features"].extend(map(self._numbers[1].__getitem__, names))
        lists["position_sizes"].append(len(names))
        lists["widths"].append(len(shares))

    def save(self, path: Path) -> None:
        arrays = {name: np.array(values) for name, values in (*self._lists.items(), ("shares", self._shares))}
        arrays["move_names"], arrays["position_names"] = (np.array(list(one)) for one in self._numbers)
        np.savez(path, allow_pickle=False, **arrays)


def add_games(shard: Shard, path: Path) -> None:
    with path.open(encoding="utf-8") as file:
        for game in iter(lambda: chess.pgn.read_game(file), None):
            board, turns = game.board(), []
            for move in game.mainline_moves():
                turns.append((board.copy(stack=8), move.uci()))
                board.push(move)
            for own, tag in ((turns[::2], "WhiteElo"), (turns[1::2], "BlackElo")):
                for first in range(0, len(own), _BATCH):
                    batch, rating = own[first : first + _BATCH], int(game.headers[tag])
                    taught = shard.teach([board for board, _ in batch], rating)
                    for (board, played), shares in zip(batch, taught, strict=True):
                        mixed = {move: share * (1 - _PLAYED_SHARE) for move, share in shares.items()}
                        shard.add(board, rating, mixed | {played: mixed[played] + _PLAYED_SHARE})


def add_own_games(shard: Shard, positions: int, rng: random.Random) -> None:
    while len(shard) < positions:
        rating, boards = rng.choice(maia.RATINGS), [chess.Board() for _ in range(_BATCH)]
        while boards:
            for board, shares in zip(boards, list(shard.teach(boards, rating)), strict=True):
                shard.add(board, rating, shares)
                board.push_uci(rng.choices(list(shares), list(shares.values()))[0])
            boards = [board for board in boards if _goes_on(board)]


def _goes_on(board: chess.Board) -> bool:
    fewest = min(pieces.bit_count() for pieces in board.occupied_co)
    return board.ply() < _LONGEST_GAME and fewest > _HOPELESS_PIECES and not board.is_game_over()


def main() -> None:
    parser = argparse.ArgumentParser(description="Label chess positions with Maia's share for each move.")
    parser.add_argument("shard", type=Path)
    parser.add_argument("--maia", type=Path, required=True, help="the folder with the nine nets")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--games", type=Path)
    source.add_argument("--positions", type=int)
    arguments = parser.parse_args()
    shard = Shard(arguments.maia)
    if arguments.games:
        add_games(shard, arguments.games)
    else:
        add_own_games(shard, arguments.positions, random.Random(arguments.shard.name))
    shard.save(arguments.shard)


if __name__ == "__main__":
    main()
