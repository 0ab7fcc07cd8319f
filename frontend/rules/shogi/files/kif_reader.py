"""Reading one game of KIF or KI2. KI2 differs only in writing moves as books print them."""

import re
import unicodedata
from dataclasses import dataclass

from frontend.game.outcome import Ending, Outcome
from frontend.game.rules import Position
from frontend.game.tree import Node
from frontend.message import Message, PotezaError, excerpt
from frontend.rules.shogi.files.diagram import SIDES, Diagram
from frontend.rules.shogi.files.endings import END_MARKERS, INTERRUPTED, WIN_BY_DEFAULT, EndMarker
from frontend.rules.shogi.files.game_reader import GameReader, date_tags
from frontend.rules.shogi.files.notes import kept_line
from frontend.rules.shogi.moves import JAPANESE, SIDE_MARKS
from frontend.rules.shogi.pieces import NUMERALS
from frontend.rules.shogi.sfen import KIF_STARTS, START

TAGS = {"棋戦": "Event", "場所": "Site", "戦型": "Opening"}
TITLE_LINE = re.compile(r"#\s*-+.*棋譜")
"""Kifu for Windows and other programs begin a file with such a line."""
FLIPPED_BOARD = "盤面反転"
_HEADER = re.compile(r"([^\s：:*#&|][^：:]{0,39}?)\s*[：:](?!//)\s*(.*)")
_NUMBERED = re.compile(r"(\d{1,5})(?:[.)]\s*|\s+)(\S.*)")
KI2_MOVE = re.compile(rf"[{SIDE_MARKS}]\s*(?:[1-9{NUMERALS}]{{2}}|同)")

_END_MARKERS = {end_marker.kif: end_marker for end_marker in END_MARKERS if end_marker.kif}
_END_MARKER = re.compile("|".join(_END_MARKERS))
_TIME = re.compile(r"\(\s*(?:(\d{1,4}):)?(\d{1,5}):\s*(\d{1,2}(?:\.\d+)?)\s*(?:/[\d:.\s]*)?\)")
_VARIATION = re.compile(r"変化\s*:\s*(\d{1,5})\s*手目?")
_SUMMARY = re.compile(r"まで\s*,?\s*\d+\s*手(.*)")
_WINNER = re.compile(r"([先後上下]手)の?(反則|入玉|宣言|時間切れ|切れ)?(勝ち?|負け)")
_ENDING_KEYWORDS = {"反則": Ending.FOUL, "入玉": Ending.DECLARATION, "宣言": Ending.DECLARATION, "切れ": Ending.TIME}


@dataclass(slots=True)
class _Line:
    """The main line or a variation."""

    nodes: dict[int, Node]
    """The nodes from the root on, by move number. They stop before a move that cannot be read."""
    last: int
    is_over: bool = False
    unread: int = 0
    """How many moves before the line's ending could not be read."""
    pending_comments: list[str] | None = None
    """A variation's comments, until it has a move to hold them."""

    @property
    def end(self) -> Node:
        return next(reversed(self.nodes.values()))


class KifReader(GameReader):
    def __init__(self) -> None:
        super().__init__()
        self._diagram = Diagram()
        self._handicap = ""
        self._lines: list[_Line] = []

    def start(self) -> str:
        if self._diagram.rows or self._handicap == "その他":
            return self._diagram.sfen()
        name = self._handicap.removesuffix("落").removesuffix("落ち").replace("飛車", "飛")
        starts = {known.removesuffix("落ち").replace("飛車", "飛"): start for known, start in KIF_STARTS.items()}
        if name and name not in starts:
            raise PotezaError("the variant “{name}” is not supported.", name=excerpt(self._handicap))
        return starts.get(name, START)

    def read_line(self, text: str) -> None:
        plain = unicodedata.normalize("NFKC", text)
        if plain[0] in "*&":
            comment = text[1:] if plain[0] == "*" else f"[%bookmark {text[1:].strip()}]"
            line = self._lines[-1] if self._lines else None
            waiting = line.pending_comments if line else self.comments[None]
            (self.comments[self._lines[-1].end] if waiting is None else waiting).append(comment)
        elif plain.startswith("#KIF") or re.match(r"手数\s*[-–—]", plain):
            pass
        elif plain[0] == "#" or plain == FLIPPED_BOARD:
            self.kept[self._lines[-1].end if self._lines else None].append(kept_line("kif", text))
        elif (found := _NUMBERED.fullmatch(plain)) and self._is_move(found[2]):
            self._read_numbered(int(found[1]), found[2])
        elif KI2_MOVE.match(plain) or JAPANESE.match(plain):
            self._read_ki2_moves(plain)
        elif found := _VARIATION.fullmatch(plain):
            self._branch(int(found[1]))
        elif (found := _SUMMARY.fullmatch(plain)) and self.is_game:
            self._read_summary(found[1])
        elif self._lines and (end_marker := _END_MARKERS.get(plain.lstrip(SIDE_MARKS))):
            self._finish(end_marker)
        elif not self.has_begun and self._diagram.read_line(text):
            self.is_game |= self._diagram.rows > 0
        elif (found := _HEADER.fullmatch(text)) and not (self._lines and plain[0].isdigit()):
            self._read_header(found[1], found[2])
        elif self._lines and not self._lines[-1].is_over:
            raise self.not_understood(text)
        else:
            self.skipped.append(text)

    def pass_over(self, position: Position, moves: int) -> Node:
        line = self._current(first_number=1)
        line.last, line.nodes[moves] = moves, super().pass_over(position, moves)
        return line.end

    def _is_move(self, text: str) -> bool:
        """Whether a numbered line is a move. After the first move it always is, but before that it may be a title."""
        return bool(
            self._lines or JAPANESE.match(text.lstrip(SIDE_MARKS)) or _END_MARKER.match(text) or _TIME.search(text)
        )

    def _read_header(self, name: str, value: str) -> None:
        if name == "手合割":
            self._handicap, self.is_game = "".join(value.split()), True
        elif name in ("開始日時", "対局日") and "Date" not in self.tags:
            self.tags |= date_tags(value) if value else {}
        elif name in SIDES:
            self.tags |= {("Sente", "Gote")[SIDES[name]]: value} if value else {}
        elif value:
            tag = TAGS.get(name, name)
            self.tags[tag] = f"{self.tags[tag]} / {value}" if self.tags.get(tag, value) != value else value

    def _current(self, first_number: int | None = None) -> _Line:
        self.is_game = True
        if not self._lines:
            before = (first_number if first_number and self._diagram.rows else self.root.position.number) - 1
            self._lines.append(_Line({before: self.root}, before))
        return self._lines[-1]

    def _read_numbered(self, number: int, text: str) -> None:
        line, time = self._current(number), _TIME.search(text)
        seconds = int(time[1] or 0) * 3600 + int(time[2]) * 60 + float(time[3]) if time else 0
        move = _TIME.sub("", text).rstrip("+ ").lstrip(SIDE_MARKS)
        if end_marker := _END_MARKERS.get(move):
            self._finish(end_marker, number - 1)
            line.last = max(number, line.last)
            if len(self._lines) == 1:
                self.ending_seconds = self.ending_seconds or seconds
            return
        if line.is_over:
            self._go_on_after_ending(line, move)
        expected, line.last = line.last + 1, max(number, line.last)
        if expected - 1 not in line.nodes:
            self.report_illegal_move()
        elif number != expected:
            line.last = max(number, expected)
            raise PotezaError("move {number} stands where move {expected} should.", number=number, expected=expected)
        elif node := self._play(line, move):
            self.seconds[node] = seconds

    def _go_on_after_ending(self, line: _Line, move: str) -> None:
        """An interrupted game may have been resumed, but no move can follow a result."""
        if self.outcome and len(self._lines) == 1:
            raise PotezaError("{move} comes after the end of the game.", move=excerpt(move))
        if not line.unread:
            line.last, line.is_over = max(line.nodes), False
        if len(self._lines) == 1:
            self.ending_seconds = 0

    def _read_ki2_moves(self, text: str) -> None:
        line, (text, _, summary) = self._current(), text.partition("まで")
        for mark, move in re.findall(rf"([{SIDE_MARKS}]?)\s*((?:同\s*)?[^\s,、。{SIDE_MARKS}]+)", text):
            if end_marker := _END_MARKERS.get(move):
                self._finish(end_marker)
                continue
            line.last += 1
            if line.last - 1 not in line.nodes:
                self.report_illegal_move()
            elif mark and SIDE_MARKS.index(mark) % 2 != line.end.position.side:
                self.complain(Message("{move} is by the side that is not to move.", move=excerpt(mark + move)))
            else:
                self._play(line, move)
        if summary:
            self._read_summary(summary)

    def _play(self, line: _Line, text: str) -> Node | None:
        parent = line.end
        try:
            move = parent.position.read_move(text)
        except PotezaError as error:
            if len(self._lines) > 1:
                self.complain(error.message)
            else:
                self.illegal_move = self.line, text, error.message
            return None
        if len(self._lines) > 1 and not parent.children and parent.parent and parent.is_on_main_line():
            # This variation continues after the game's last move. That move is repeated in it, so that the main line
            # does not grow.
            parent = line.nodes[line.last - 1] = self.add(parent.parent, parent.position.move)
        line.nodes[line.last] = self.add(parent, move)
        self.comments[line.end], line.pending_comments = line.pending_comments or [], None
        return line.end

    def _branch(self, number: int) -> None:
        """Starts a variation, which branches from the latest line that has a move of this number."""
        self.report_illegal_move()
        self._current()
        # Nothing can branch from a variation any more once a later one has come as far.
        while len(self._lines) > 2 and self._lines[-2].last <= self._lines[-1].last:
            del self._lines[-2]
        earlier = self._lines[::-1]
        parent = next((one for one in earlier if one.last >= number), None) or next(
            (one for one in earlier if one.last == number - 1), earlier[0]
        )
        nodes = {at: node for at, node in parent.nodes.items() if at < number}
        self._lines.append(_Line(nodes or {-1: self.root}, number - 1, pending_comments=[]))
        if number - 1 not in self._lines[-1].nodes:
            raise PotezaError("the variation at move {number} has no position to start from.", number=number)

    def _finish(self, end_marker: EndMarker, last_number: int = 0) -> None:
        """`last_number` is the number of the move before the marker, if the marker's line tells it."""
        line, is_variation = self._current(), len(self._lines) > 1
        if not line.is_over:
            line.is_over, line.unread = True, max(line.last, last_number) - max(line.nodes)
        is_late_default = end_marker is WIN_BY_DEFAULT and line.end.parent and "Ending" not in self.tags
        if end_marker.is_kept_as_comment or is_late_default or (is_variation and end_marker.ending):
            self.comments[line.end].append(end_marker.kif)
        if not is_variation and not self._ends_in_a_foul(end_marker.ending):
            self.conclude(end_marker.outcome_after(line.end.position, line.unread), end_marker.kif)

    def _ends_in_a_foul(self, ending: Ending | None) -> bool:
        if not (self.illegal_move and ending is Ending.FOUL):
            return False
        self.accept_foul(self._lines[0].end, 0)
        return True

    def _read_summary(self, text: str) -> None:
        line, found, end_marker = (
            self._current(),
            _WINNER.search(text),
            _END_MARKER.search(re.sub("(?<!不)詰(?!み)", "詰み", text)),
        )
        had_ended, line.is_over = line.is_over, True
        ending = next((ending for sign, ending in _ENDING_KEYWORDS.items() if sign in text), Ending.RESIGNATION)
        words = text.partition("手")[2] if re.match(r"[\s,]*\d+\s*手", text) else text
        is_worth_keeping = _END_MARKERS[end_marker[0]].is_kept_as_comment if end_marker else False
        if not had_ended and (is_worth_keeping or (len(self._lines) > 1 and INTERRUPTED.kif not in text)):
            self.comments[line.end].append(words.strip().removeprefix("で"))
        if len(self._lines) > 1 or self.outcome or self._ends_in_a_foul(ending):
            return
        if found:
            winner, seen = SIDES[found[1]].other if found[3] == "負け" else SIDES[found[1]], line.end.position.outcome()
            self.outcome = seen if seen and seen.winner is winner else Outcome(winner, ending)
        elif end_marker:
            self.outcome = _END_MARKERS[end_marker[0]].outcome(line.end.position)
