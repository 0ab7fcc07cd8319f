"""What the readers of all shogi formats share."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from frontend.game.files import MOST_REPORTS, Reading
from frontend.game.outcome import Ending, Outcome, Side
from frontend.game.rules import Position, Square
from frontend.game.tree import Game, Node
from frontend.message import Message, PotezaError, excerpt
from frontend.rules import limits
from frontend.rules.shogi import sfen
from frontend.rules.shogi.files.endings import RESULT_TAGS, set_result_tags
from frontend.rules.shogi.files.notes import notes_from
from frontend.rules.shogi.pieces import HAND_ORDER, hand_place
from frontend.rules.shogi.rules import SHOGI

SPECIAL_TAGS = ("Date", "Time", *SHOGI.side_names, *RESULT_TAGS)
"""The tags that KIF and CSA do not write as plain headers."""
_LONGEST_LINE = 2 * 2**20
"""Only a comment may be longer. The most moves that a game may have fit in this."""
_DATE = re.compile(r"(\d{4})\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d\d?)日?\s*(?:[(（].[)）])?\s*(.*)")


def date_tags(text: str) -> dict[str, str]:
    if not (found := _DATE.fullmatch(text)):
        return {"Date": text}
    return {"Date": f"{found[1]}.{found[2]:0>2}.{found[3]:0>2}"} | ({"Time": found[4]} if found[4] else {})


def date_text(tags: dict[str, str]) -> str:
    date = tags.get("Date", "")
    return f"{date.replace('.', '/') if _DATE.fullmatch(date) else date} {tags.get('Time', '')}".strip()


class PositionSetup:
    """A position that is given piece by piece."""

    def __init__(self) -> None:
        self.pieces: dict[Square, str] = {}
        self.hands: Counter[Square] = Counter()
        self.side = Side.FIRST
        self.number = 1
        self.holder_of_other_pieces: Side | None = None

    def sfen(self) -> str:
        if (holder := self.holder_of_other_pieces) is not None:
            left = sfen.left_over(self.pieces, self.hands)
            self.hands.update({hand_place(holder, kind): max(0, left[kind]) for kind in HAND_ORDER})
        return sfen.checked(self.pieces, self.hands, self.side, self.number)


class GameReader:
    """Reads one game line by line. A subclass gives `read_line` and `start`."""

    def __init__(self) -> None:
        self.tags: dict[str, str] = {}
        self.outcome: Outcome | None = None
        self.line = 0
        self.is_game = False
        self.skipped: list[str] = []
        self.comments: defaultdict[Node | None, list[str]] = defaultdict(list)
        """Each move's comment lines. The key `None` holds those that come before the starting position is known."""
        self.kept: defaultdict[Node | None, list[str]] = defaultdict(list)
        """In the same way, the lines that are no part of the game but must survive a save. See `kept_line`."""
        self.seconds: dict[Node, float] = {}
        self.ending_seconds = 0.0
        self.illegal_move: tuple[int, str, Message] | None = None
        """The line number and text of an illegal move in the main line, and why it is illegal.

        It is not reported as damage if the game turns out to have been lost by it.
        """
        self._damage: list[tuple[int, Message]] = []
        self._game: Game | None = None
        self._has_no_start = False
        self._moves = 0

    def read_line(self, text: str) -> None:
        raise NotImplementedError

    def start(self) -> str:
        """Returns the SFEN that the lines so far describe."""
        raise NotImplementedError

    def end(self) -> None:
        """Is called after the last line has been read."""
        self.report_illegal_move()

    @property
    def has_begun(self) -> bool:
        return self._game is not None

    @property
    def root(self) -> Node:
        if self._game is None:
            try:
                self._game = Game(SHOGI.read_position(self.start()))
            except PotezaError:
                self._has_no_start = True
                raise
        return self._game.root

    def add(self, parent: Node, move: str) -> Node:
        self._moves += 1
        if self._moves > limits.MAX_MOVES:
            raise PotezaError("{problem}", problem=limits.too_many_moves())
        node = Node(parent.position.after(move), parent)
        parent.children = (*parent.children, node)
        return node

    @property
    def awaits_first_move(self) -> bool:
        """Whether no line so far has had a move or an ending."""
        return not self.has_begun

    def pass_over(self, position: Position, moves: int) -> Node:
        """Goes on from a position that the first `moves` moves have led to. One node stands for all of them."""
        self.is_game, self.root.children = True, (Node(position, self.root),)
        return self.root.children[0]

    def complain(self, problem: Message, line: int | None = None) -> None:
        if len(self._damage) < MOST_REPORTS:
            self._damage.append((self.line if line is None else line, problem))

    def report_illegal_move(self) -> None:
        if self.illegal_move:
            self.complain(self.illegal_move[2], self.illegal_move[0])
            self.illegal_move = None

    def accept_foul(self, last: Node, place: int) -> None:
        """Ends the game by the illegal move, which is kept at index `place` among the last legal move's comments."""
        assert self.illegal_move
        self.comments[last].insert(place, f"反則：{self.illegal_move[1]}")
        self.outcome, self.illegal_move = Outcome(last.position.side.other, Ending.FOUL), None

    def conclude(self, outcome: Outcome | None, text: str) -> None:
        """The first ending that gives a result holds. Some programs add an interruption after it."""
        if self.outcome and outcome and outcome.winner is not self.outcome.winner:
            raise PotezaError("“{text}” contradicts the result before it, which is kept.", text=excerpt(text))
        self.outcome = self.outcome or outcome

    def not_understood(self, text: str) -> PotezaError:
        return PotezaError("“{text}” is not understood", text=excerpt(text))

    def read_lines(self, lines: list[str]) -> None:
        for self.line, text in enumerate(lines):
            try:
                if len(text) > _LONGEST_LINE and text[0] not in "*'#":
                    self.is_game = True
                    raise PotezaError("{problem}", problem=limits.line_too_long(_LONGEST_LINE))
                if text.strip() and not self._has_no_start and self._moves <= limits.MAX_MOVES:
                    self.read_line(text.strip())
            except PotezaError as error:
                self.complain(error.message)

    def read(self, lines: list[str]) -> Reading:
        """Reads the whole game, or the rest of it after `read_lines`."""
        self.read_lines(lines)
        try:
            if self.is_game and not self._has_no_start:
                self.line = max(index for index, text in enumerate(lines) if text.strip())
                self.comments[self.root][:0] = self.comments.pop(None, [])
                self.kept[self.root][:0] = self.kept.pop(None, [])
                self.end()
        except PotezaError as error:
            self.complain(error.message)
        if game := self._game:
            game.tags |= self.tags
            set_result_tags(game, self.outcome)
            last = game.root.end()
            for node in (game.root, *game.root.descendants()):
                seconds_after = self.ending_seconds if node is last else 0
                comments, kept = self.comments.get(node, []), self.kept.get(node, [])
                node.notes = notes_from(comments, kept, self.seconds.get(node, 0), seconds_after)
        skipped = ("\n".join(self.skipped),) if self.skipped else ()
        return Reading(game, tuple(self._damage), skipped, self.is_game)


def within_limits(game: Game, lines: Iterable[str]) -> Iterator[str]:
    """Passes on the lines of a game that is being written, and raises a `PotezaError` if it could not be read again."""
    count = 0
    for count, line in enumerate(limits.within_size(lines), 1):
        if count > limits.MAX_SHOGI_LINES:
            raise limits.cannot_write(limits.too_many_lines())
        if len(line) > _LONGEST_LINE and line[0] not in "*'#":
            raise limits.cannot_write(limits.line_too_long(_LONGEST_LINE))
        yield line
    if (
        max(count, game.root.end().ply) > limits.MAX_MOVES
        and sum(1 for _ in game.root.descendants()) > limits.MAX_MOVES
    ):
        raise limits.cannot_write(limits.too_many_moves())
