"""What a player notices about a move at a glance, in chess and in shogi. Each feature is a short text."""

import functools
from collections import defaultdict
from typing import NamedTuple

from frontend.game.rules import Gesture, Position, Square

_DIAGONAL, _STRAIGHT = ((-1, 1), (1, 1), (-1, -1), (1, -1)), ((0, 1), (-1, 0), (1, 0), (0, -1))
_LEAPS = tuple((across, along) for across in (-2, -1, 1, 2) for along in (3 - abs(across), abs(across) - 3))
_KING = "k"
_BOOK_TURNS, _OPENING_TURNS = 5, 12
_ENDING_PIECES = 14
_FAR = 5


class _Kind(NamedTuple):
    value: int
    steps: tuple[Square, ...]
    slides: tuple[Square, ...] = ()


_CHESS = {
    "p": _Kind(1, _DIAGONAL[:2]),
    "n": _Kind(3, _LEAPS),
    "b": _Kind(3, (), _DIAGONAL),
    "r": _Kind(5, (), _STRAIGHT),
    "q": _Kind(9, (), _DIAGONAL + _STRAIGHT),
    _KING: _Kind(99, _DIAGONAL + _STRAIGHT),
}


def _shogi_kinds() -> dict[str, _Kind]:
    from frontend.rules.shogi.pieces import KINDS, SLIDES, STEPS

    values = (1, 3, 3, 5, 8, 10, 6, 99, 2, 4, 4, 6, 11, 13)
    return {
        kind.lower(): _Kind(value, STEPS.get(kind, ()), SLIDES.get(kind, ()))
        for kind, value in zip(KINDS[1:], values, strict=True)
    }


@functools.cache
def distance(first: Square, second: Square | None) -> int:
    return min(max(abs(first[0] - second[0]), abs(first[1] - second[1])), _FAR) if second else _FAR


class View:
    """The position as the side to move sees it, playing upwards."""

    def __init__(self, position: Position, last_target: Square | None) -> None:
        """`last_target` is the square to which the opponent has just moved."""
        self._gestures = {one.move: one for one in reversed(position.gestures())}
        self._grid = grid = position.rules.grid
        self._kinds = _CHESS if position.rules.family == "chess" else _shogi_kinds()
        self._side, self._size, self._turns = position.side, len(grid.rows), position.turns
        self._turns_files = position.rules.has_directional_pieces
        self._last_target = last_target and self._turned(last_target)
        pieces, own = position.pieces(), position.kinds(position.side)
        self._letters = {self._turned(place): code[1:] for place, code in pieces.items() if place not in grid.hands}
        self._own = set(map(self._turned, own))
        self._kings = {place in self._own: place for place, letter in self._letters.items() if letter == _KING}
        self._guards: dict[Square, list[Square]] = defaultdict(list)
        self._cheapest_attacker: dict[Square, int] = {}
        for square, letter in self._letters.items():
            is_own, value = square in self._own, self._kinds[letter].value
            for target in self._reach(letter, square, 1 if is_own else -1):
                if is_own:
                    self._guards[target].append(square)
                else:
                    self._cheapest_attacker[target] = min(value, self._cheapest_attacker.get(target, value))
        is_ending = not grid.hands and len(self._letters) <= _ENDING_PIECES
        self._stage = "late" if is_ending else "early" if self._turns <= _OPENING_TURNS else "middle"
        self._endangered = [square for square in self._own if self._danger(self._letters[square], square) == "lost"]

    def move_features(self) -> dict[str, list[str]]:
        return {move: self._features(gesture) for move, gesture in self._gestures.items()}

    def _turned(self, square: Square) -> Square:
        if not self._side:
            return square
        return self._size - 1 - square[0] if self._turns_files else square[0], self._size - 1 - square[1]

    def _reach(self, letter: str, origin: Square, forwards: int, left: Square | None = None) -> list[Square]:
        """Returns the squares that a piece attacks, once the square `left` is empty."""
        kind, (column, row), size = self._kinds[letter], origin, self._size
        squares = [(column + across, row + forwards * along) for across, along in kind.steps]
        for across, along in kind.slides:
            square = column + across, row + forwards * along
            while 0 <= square[0] < size and 0 <= square[1] < size:
                squares.append(square)
                if square in self._letters and square != left:
                    break
                square = square[0] + across, square[1] + forwards * along
        return squares

    def _danger(self, letter: str, square: Square, left: Square | None = None) -> str:
        if (attacker := self._cheapest_attacker.get(square)) is None:
            return "safe"
        is_guarded = any(guard != left for guard in self._guards[square])
        return "held" if is_guarded and attacker >= self._kinds[letter].value else "lost"

    def _features(self, gesture: Gesture) -> list[str]:
        dropped, target = self._grid.hands.get(gesture.origin), self._turned(gesture.target)
        origin = None if dropped else self._turned(gesture.origin)
        letter = self._letters[origin] if origin else (dropped or "")[1:]
        piece, stage, at = letter if origin else f"{letter}*", self._stage, f"{target[0]}{target[1]}"
        becomes = gesture.becomes[1:] if gesture.becomes else letter
        victim = self._letters.get(target, "p") if gesture.captures else ""
        danger = self._danger(becomes, target, origin)
        found = [
            f"{stage} {piece}",
            f"{stage} {piece} to {at}",
            f"{piece} {danger} taking {victim}",
            f"{piece} near king {distance(target, self._kings.get(False))} {stage}",
            f"{piece} near own king {distance(target, self._kings.get(True))} {stage}",
            f"near last move {distance(target, self._last_target)} {danger}",
        ]
        if victim:
            found.append(f"takes {victim} {danger}{' back' if target == self._last_target else ''}")
        if gesture.becomes:
            found.append(f"{piece} becomes {becomes}")
        if origin:
            start, across, along = f"{origin[0]}{origin[1]}", abs(target[0] - origin[0]), target[1] - origin[1]
            found += [f"{stage} {piece} from {start}", f"{piece} by {min(across, 3)} {max(-3, min(along, 3))}"]
            found.append(f"{piece} was {self._danger(letter, origin)} is {danger}")
            if self._turns <= _BOOK_TURNS and self._last_target:
                found.append(f"{piece} {start} {at} after {self._last_target[0]}{self._last_target[1]}")
            if self._turns <= _BOOK_TURNS:
                found.append(f"{piece} {start} {at} in turn {self._turns} of {int(self._side)}")
        return found + self._contacts(becomes, origin, target, danger)

    def _contacts(self, letter: str, origin: Square | None, target: Square, danger: str) -> list[str]:
        """Returns the features for what the piece will attack and defend."""
        found = set()
        for square in self._reach(letter, target, 1, origin):
            other = self._letters.get(square)
            if not other or square == origin:
                continue
            if square not in self._own:
                is_loose = square not in self._cheapest_attacker
                found.add(f"{letter} attacks {other}{' loose' if is_loose else ''}{' at risk' * (danger == 'lost')}")
                if square == self._last_target:
                    found.add(f"attacks the moved piece {danger}")
            elif square in self._endangered:
                found.add(f"defends {other}")
        return sorted(found)
