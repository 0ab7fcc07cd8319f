"""`Rules` for shogi."""

import random
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from frontend.game.outcome import Side
from frontend.game.rules import Position, Rules, Square
from frontend.game_specs import FAMILIES
from frontend.message import Message, mark
from frontend.rules.shogi import art, sfen
from frontend.rules.shogi.pieces import GRID, NUMERALS
from frontend.rules.shogi.position import ShogiPosition

_RANDOM_PLIES = 6
_PIECE_NAMES = {
    "sk": mark("sente's king"),
    "sr": mark("sente's rook"),
    "sb": mark("sente's bishop"),
    "sg": mark("sente's gold"),
    "ss": mark("sente's silver"),
    "sn": mark("sente's knight"),
    "sl": mark("sente's lance"),
    "sp": mark("sente's pawn"),
    "s+r": mark("sente's dragon"),
    "s+b": mark("sente's horse"),
    "s+s": mark("sente's promoted silver"),
    "s+n": mark("sente's promoted knight"),
    "s+l": mark("sente's promoted lance"),
    "s+p": mark("sente's tokin"),
    "gk": mark("gote's king"),
    "gr": mark("gote's rook"),
    "gb": mark("gote's bishop"),
    "gg": mark("gote's gold"),
    "gs": mark("gote's silver"),
    "gn": mark("gote's knight"),
    "gl": mark("gote's lance"),
    "gp": mark("gote's pawn"),
    "g+r": mark("gote's dragon"),
    "g+b": mark("gote's horse"),
    "g+s": mark("gote's promoted silver"),
    "g+n": mark("gote's promoted knight"),
    "g+l": mark("gote's promoted lance"),
    "g+p": mark("gote's tokin"),
}


class ShogiRules(Rules):
    name = family = "shogi"
    grid = GRID
    side_names = FAMILIES[family].side_names
    numbers_plies = FAMILIES[family].numbers_plies
    white = Side.SECOND
    piece_names = _PIECE_NAMES
    piece_sets: Mapping[str, str] = {"kanji": mark("Kanji"), "moves": mark("Letters and moves")}
    notations: Mapping[str, str] = {"western": mark("Western"), "japanese": mark("Japanese")}
    row_names: Mapping[str, str] = {"japanese": NUMERALS[::-1]}
    position_format = "SFEN"
    move_prompt = mark("Type a move: P-7f")
    book_suffix = ".db"
    book_format = "YaneuraOu"
    handicaps = sfen.HANDICAPS
    winning_slope = 0.00102  # docs/measurements.md says how it was fitted.
    shipped_book = Path(__file__).with_name("joseki.db")
    font = art.NOTATION_FONT
    longest_match_game = 512
    has_directional_pieces = scores_in_points = records_times = has_byoyomi = has_declaration = has_mate_solver = True
    loses_on_own_turn = True

    def start(self) -> ShogiPosition:
        return ShogiPosition(self, sfen.START)

    def read_position(self, text: str) -> ShogiPosition:
        return ShogiPosition(self, sfen.read_sfen(text))

    def compose(
        self,
        pieces: Mapping[Square, str],
        hands: Mapping[Square, int],
        side: Side,
        rights: Iterable[str],
        like: Position,
    ) -> str:
        return sfen.compose(pieces, hands, side, like.number)

    def random_opening(self, rng: random.Random) -> ShogiPosition:
        """Makes random moves with pawns, generals and kings. Retries until nothing is captured or can be captured."""
        while True:
            position = self.start()
            for _ in range(_RANDOM_PLIES):
                quiet = sorted(
                    one.move for one in position.gestures() if (one.becomes or "")[1:] in ("p", "s", "g", "k")
                )
                position = position.after(rng.choice(quiet))
            if not position.hands() and not any(one.captures for one in position.gestures()):
                return position

    def spell_out(self, text: str, letters: Mapping[str, str], say: Callable[[Message], str]) -> str:
        from frontend.rules.shogi.spelling_out import spell_out

        return spell_out(text, say)

    def piece_art(self, piece: str, piece_set: str, flipped: bool) -> str:
        return art.drawing(piece, piece_set, flipped)


SHOGI = ShogiRules()
