"""The board diagram with which a KIF or KI2 file gives its position."""

import re
import unicodedata

from frontend.game.outcome import Side
from frontend.game.rules import Position
from frontend.message import PotezaError, excerpt
from frontend.rules.shogi.files.game_reader import PositionSetup
from frontend.rules.shogi.pieces import FROM_KANJI, HAND_ORDER, KANJI, NUMERALS, code, hand_place, kind_of, owner

SIDES = {"先手": Side.FIRST, "下手": Side.FIRST, "後手": Side.SECOND, "上手": Side.SECOND}

_FILES = "  ９ ８ ７ ６ ５ ４ ３ ２ １"
_EDGE = f"+{'-' * 27}+"
_FRAME = re.compile(r"9\s*8\s*7\s*6\s*5\s*4\s*3\s*2\s*1|\+[-−–—\s]+\+")
_CELL = re.compile(rf"([vV^]?)\s*([・·.□]|{'|'.join(sorted(FROM_KANJI, key=len, reverse=True))})")
_HAND = re.compile(r"([先後上下]手)の持ち?駒\s*:(.*)")
_HELD = re.compile(rf"([{''.join(KANJI[kind] for kind in HAND_ORDER)}])(\d{{1,2}}|十?[{NUMERALS}]?)")
_TURN = re.compile(r"([先後上下]手)番")
_MOVES_MADE = re.compile(r"手数=(\d{1,4})(?:\s.*)?")


class Diagram(PositionSetup):
    def __init__(self) -> None:
        super().__init__()
        self.rows = 0
        self.is_broken = False

    def read_line(self, line: str) -> bool:
        """Reads the line if it is part of a diagram, and returns whether it was."""
        text = unicodedata.normalize("NFKC", line)
        if text.startswith("|"):
            self._read_row(text)
        elif found := _HAND.fullmatch(text):
            self._read_hand(SIDES[found[1]], "".join(found[2].replace("、", "").replace(",", "").split()))
        elif found := _TURN.fullmatch(text):
            self.side = SIDES[found[1]]
        elif found := _MOVES_MADE.fullmatch(text):
            self.number = int(found[1]) + 1
        else:
            return _FRAME.fullmatch(text) is not None
        return True

    def _read_row(self, text: str) -> None:
        inside, self.rows = text[1:].partition("|")[0], self.rows + 1
        cells = _CELL.findall(inside)
        if len(cells) != 9 or _CELL.sub("", inside).strip():
            self.is_broken = True
            raise PotezaError("“{text}” is not a rank of nine squares.", text=excerpt(text))
        for column, (side_mark, name) in enumerate(cells):
            if name in FROM_KANJI:
                self.pieces[column, 9 - self.rows] = code(side_mark in ("v", "V"), FROM_KANJI[name])

    def _read_hand(self, side: Side, text: str) -> None:
        if text.startswith("残り"):
            self.holder_of_other_pieces = side
        elif text not in ("なし", "無し", "-") and _HELD.sub("", text):
            self.is_broken = True
            raise PotezaError("“{text}” is not understood", text=excerpt(text))
        for name, count in _HELD.findall(text):
            spelt = sum(10 if numeral == "十" else NUMERALS.find(numeral) + 1 for numeral in count)
            self.hands[hand_place(side, FROM_KANJI[name])] += int(count) if count.isdigit() else spelt or 1

    def sfen(self) -> str:
        if self.is_broken or self.rows != 9:
            raise PotezaError("the board's diagram is damaged.")
        return super().sfen()


def write_diagram(position: Position, players: tuple[str, str]) -> list[str]:
    pieces, hands = position.pieces(), position.hands()

    def hand(side: Side) -> str:
        counts = ((kind, hands.get(hand_place(side, kind), 0)) for kind in HAND_ORDER)
        held = [KANJI[kind] + _numeral(count) for kind, count in counts if count]
        return f"{players[side]}の持駒：" + ("\u3000".join(held) or "なし")

    def cell(piece: str | None) -> str:
        return " v"[owner(piece)] + KANJI[kind_of(piece)] if piece else " ・"

    rows = ("".join(cell(pieces.get((column, 8 - rank))) for column in range(9)) for rank in range(9))
    board = [f"|{row}|{numeral}" for row, numeral in zip(rows, NUMERALS, strict=True)]
    lines = [hand(Side.SECOND), _FILES, _EDGE, *board, _EDGE, hand(Side.FIRST)]
    return lines + [f"手数＝{position.number - 1}"] * (position.number > 1) + [f"{players[1]}番"] * position.side


def _numeral(count: int) -> str:
    return "" if count == 1 else "十" * (count >= 10) + ("", *NUMERALS)[count % 10]
