"""Games as USI gives them, one a line: `position startpos moves 7g7f 3c3d`. A bare SFEN is a game with no moves."""

import re
from collections.abc import Iterator

from frontend.game.files import Format
from frontend.game.outcome import Ending, Outcome
from frontend.game.rules import Position
from frontend.game.tree import Game, Node
from frontend.message import Message, PotezaError
from frontend.rules.shogi.files.endings import perpetual_check
from frontend.rules.shogi.files.game_reader import GameReader, within_limits
from frontend.rules.shogi.files.notes import kept_line, kept_lines
from frontend.rules.shogi.sfen import START

FIRST_LINE = re.compile(r"[\"'“]?(?:(?i:(?:position\s+)?(?:startpos|sfen:?\s+\S+/))|[\w+]+(?:/[\w+]*){5})")
MOVES = re.compile(r"(?:\d+\.+\s*)?(?:[1-9][a-i]|\+?[PLNSGBRK](?:[1-9][a-i])?[-x*])[1-9][a-i][+=]?(?:[\s,]|$)|moves\b")
_REMARKS = ("#", "//")
_END_MARKERS = {
    "resign": Ending.RESIGNATION,
    "win": Ending.DECLARATION,
    "timeout": Ending.TIME,
    "rep_draw": Ending.REPETITION,
}


class SfenReader(GameReader):
    """The moves may be wrapped over further lines, stand alone, or be numbered and in Western notation."""

    def __init__(self) -> None:
        super().__init__()
        self._start = START
        self._node: Node | None = None
        self._is_broken = False

    def start(self) -> str:
        return self._start

    @property
    def awaits_first_move(self) -> bool:
        return self._node is not None and not (self._node.parent or self._is_broken or self.outcome)

    def pass_over(self, position: Position, moves: int) -> Node:
        self._node = super().pass_over(position, moves)
        return self._node

    def read_line(self, text: str) -> None:
        if text.startswith(_REMARKS):
            self.kept[None].append(kept_line("below" if self.is_game else "above", text))
            return
        if FIRST_LINE.match(text):
            self._start, _, text = " ".join(text.split()).partition(" moves")
        elif not MOVES.match(text):
            self.skipped.append(text)
            return
        self.is_game = True
        self._node = node = self._node or self.root
        for word in () if self._is_broken else re.sub(r"^moves|(?<!\d)\d+\.+|[,;\"']", " ", text).split():
            if ending := _END_MARKERS.get(word):
                mover = node.position.side
                winner = {"win": mover, "rep_draw": None}.get(word, mover.other)
                self.conclude(perpetual_check(node.position) or Outcome(winner, ending), word)
                continue
            try:
                self._node = node = self.add(node, node.position.read_move(word))
            except PotezaError:
                self._is_broken = True
                raise


class SfenLines(Format):
    name = "sfen"
    suffixes = (".sfen", ".usi")

    def omission(self, game: Game) -> Message | None:
        nodes = (game.root, *game.root.continuation())
        notes = (node.notes.with_command("above", None).with_command("below", None) for node in nodes)
        has_more = any(len(node.siblings) > 1 for node in nodes) or any(map(any, notes)) or len(game.tags) > 1
        return Message("SFEN holds only the position and the main line; the rest is left out.") if has_more else None

    def lines(self, game: Game) -> Iterator[str]:
        return within_limits(game, self._lines(game))

    def _lines(self, game: Game) -> Iterator[str]:
        yield from _remarks(game, "above")
        start, moves = game.root.end().position.history()
        position = "position startpos" if start.fen() == START else f"position sfen {start.fen()}"
        yield f"{position} moves {' '.join(moves)}" if moves else position
        yield from _remarks(game, "below")


def _remarks(game: Game, place: str) -> Iterator[str]:
    return (line if line.startswith(_REMARKS) else f"# {line}" for line in kept_lines(game.root, place))


SFEN = SfenLines()
