"""`pogon bench`: a fixed set of searches, whose node count changes only if the search does."""

import time

from frontend.pogon.chess_game import ChessGame
from frontend.pogon.deepening import think
from frontend.pogon.go import Go
from frontend.pogon.options import UCI_OPTIONS, Options
from frontend.pogon.timing import SearchControl

POSITIONS = (
    "startpos",
    "startpos moves e2e4 c7c5 g1f3 d7d6 d2d4 c5d4 f3d4 g8f6 b1c3 a7a6 c1e3 e7e5",
    "startpos moves d2d4 g8f6 c2c4 g7g6 b1c3 f8g7 e2e4 d7d6 g1f3 e8g8 f1e2 e7e5 e1g1 b8c6 d4d5 c6e7",
    "fen r2q1rk1/pb1nbppp/1p2pn2/2pp4/2PP4/1PN1PN2/PB2BPPP/2RQ1RK1 b - - 3 11",
    "fen 2r2rk1/1p2qppp/p3bn2/4p3/2P1P3/1PN1Q1P1/P4PBP/3RR1K1 w - - 0 22",
    "fen 8/5pk1/1p4p1/p2R3p/P6P/1r4P1/5PK1/8 w - - 0 41",
    "fen 8/p4k2/1p2p1p1/3n3p/P2P3P/1B3PP1/5K2/8 b - - 2 38",
)
_DEPTHS = {"Compiled": 15, "Plain": 5}


def bench(search: str) -> tuple[int, float]:
    """Returns the number of nodes and the seconds that they took."""
    options = Options(UCI_OPTIONS)
    options.set(f"setoption name Search value {search}")
    game, nodes, seconds = ChessGame(options, lambda text: None), 0, 0.0
    for position in POSITIONS:
        game.new_game()
        game.set_position(position.split())
        go, searcher, started = Go(depth=_DEPTHS[search]), game.searcher(), time.perf_counter()
        think(searcher, go, SearchControl(go, False), options, lambda report: None)
        nodes, seconds = nodes + searcher.nodes, seconds + time.perf_counter() - started
    return nodes, seconds
