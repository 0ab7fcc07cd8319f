"""Joins each move to its number and notes what stands before it, across the ends of lines, columns and pages."""

from typing import NamedTuple

from frontend.game.outcome import Side
from frontend.scan.books.records import Box, Kind, Token


class Turn(NamedTuple):
    number: int
    side: Side

    @property
    def next(self) -> "Turn":
        return Turn(self.number + self.side, self.side.other)

    @property
    def previous(self) -> "Turn":
        return Turn(self.number - self.side.other, self.side.other)


class Printed(NamedTuple):
    """A move, a bracket, a result, a label, a diagram, or a number that begins a line and has no move."""

    page: int
    kind: Kind
    text: str
    box: Box | None = None
    turn: Turn | None = None
    """A move without a number has the turn that follows from the move before it, if nothing stands between them."""
    is_numbered: bool = False
    is_bold: bool = False
    is_joined: bool = False
    """Whether no word stands between this and the last move outside the brackets that have closed."""
    starts_line: bool = False
    starts_paragraph: bool = False


class Transcript:
    def __init__(self) -> None:
        self.items: list[Printed] = []
        self._number: Token | None = None
        self._last: Printed | None = None
        """The last move, for as long as no word has followed it."""
        self._outer: list[Printed | None] = []
        self._has_ended_sentence = True

    def add(self, page: int, tokens: list[Token]) -> None:
        for token in tokens:
            number, self._number = self._number, None
            if number and token.kind is not Kind.MOVE:  # It was a heading, or a number in a sentence.
                if number.starts_line and number.text.isdecimal():
                    self.items.append(Printed(page, Kind.NUMBER, number.text))
                self._last, self._has_ended_sentence = None, True
            if token.kind is Kind.NUMBER:
                self._number = token
            elif token.kind is Kind.PROSE:
                self._last, self._has_ended_sentence = None, bool(token.text)
            elif token.kind is Kind.MOVE:
                self._add_move(page, token, number)
            else:
                self._add_other(page, token)

    def _add_move(self, page: int, token: Token, number: Token | None) -> None:
        last, starts_line = self._last, (number or token).starts_line
        turn = last.turn.next if last and last.turn else None
        if number:
            turn = Turn(int(number.text.rstrip(".")), Side(number.text.endswith(".")))
        self._last = Printed(
            page,
            Kind.MOVE,
            token.text,
            token.box,
            turn,
            number is not None,
            token.is_bold,
            last is not None,
            starts_line,
            starts_line and self._has_ended_sentence,
        )
        self.items.append(self._last)
        self._has_ended_sentence = False

    def _add_other(self, page: int, token: Token) -> None:
        self.items.append(Printed(page, token.kind, token.text, is_joined=self._last is not None))
        if token.kind is Kind.OPEN:
            self._outer.append(self._last)
            self._last = None
        elif token.kind is Kind.CLOSE:
            self._last = self._outer.pop() if self._outer else None
        else:
            self._last = self._last if token.kind is Kind.DIAGRAM else None
            self._has_ended_sentence = True
