"""KIF as a `Format`."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from frontend.game.files import RecordFormat
from frontend.game.outcome import Ending, Outcome
from frontend.game.tree import Game, Node
from frontend.rules.shogi import spelling
from frontend.rules.shogi.files.diagram import write_diagram
from frontend.rules.shogi.files.endings import INTERRUPTED, EndMarker, end_marker_for, final_outcome, result_tags
from frontend.rules.shogi.files.game_reader import SPECIAL_TAGS, date_text, within_limits
from frontend.rules.shogi.files.kif_reader import FLIPPED_BOARD, TAGS, TITLE_LINE, KifReader
from frontend.rules.shogi.files.notes import comment_lines, ending_seconds, kept_lines, one_line, seconds_of
from frontend.rules.shogi.moves import SIDE_MARKS
from frontend.rules.shogi.position import shogi_position
from frontend.rules.shogi.sfen import KIF_STARTS, START

_FIRST_LINE = "#KIF version=2.0 encoding=UTF-8"
_NAMES = {tag: name for name, tag in TAGS.items()}
_MOVE_WIDTH = 14
# ShogiHome takes every other handicap for an even game, unless a diagram follows its name.
_STARTS_KNOWN_BY_NAME = {"平手"} | {f"{name}落ち" for name in "香 右香 角 飛車 飛香 二枚 四枚 六枚 八枚 十枚".split()}
_MISTAKEN_FOR_ANOTHER_LINE = re.compile(rf"^[*#&|\d{SIDE_MARKS}]|^(?=手合割|[先後上下]手(?:の持|番|$)|変化|まで)|[:：]")
_SUMMARY = re.compile(r"(?m)^まで\d+手で.*(?:勝ち|千日手|持将棋)$")


class Written(NamedTuple):
    """A game's first moves, which are KIF already."""

    lines: list[str]
    seconds: tuple[int, int]
    """The time that each side has spent on them."""


class Kif(RecordFormat):
    name = "kif"
    suffixes = (".kifu", ".kif")
    marker = b"#KIF"

    def head(self, event: str) -> bytes:
        return f"{_FIRST_LINE}\n{_NAMES['Event']}：{event}".encode()

    def finished_tags(self, record: bytes) -> dict[str, str]:
        text = record.decode(errors="replace")
        game = KifReader().read(text.split("\n")).game if _SUMMARY.search(text) else None
        return game.tags if game else {}

    def lines(self, game: Game) -> Iterator[str]:
        return within_limits(game, self._lines(game))

    def write_with(self, game: Game, written: Written) -> str:
        """Writes a game whose first node stands for the moves that are `written`. It must be within the limits."""
        return "\n".join([*self._lines(game, written), ""])

    def _lines(self, game: Game, written: Written | None = None) -> Iterator[str]:
        root, end_marker = game.root, end_marker_for(game)
        start = next((name for name, sfen in KIF_STARTS.items() if sfen == root.position.fen()), None)
        players = ("下手", "上手") if start and KIF_STARTS[start] != START else ("先手", "後手")
        tags = {"Event": "", "開始日時": date_text(game.tags)} | game.tags
        tags = {name: value for name, value in tags.items() if value and name not in SPECIAL_TAGS}
        tags |= result_tags(game, end_marker)
        yield from (_FIRST_LINE, *_kept_lines(root))
        yield from (f"{_NAMES.get(name, _key(name))}：{one_line(value)}" for name, value in tags.items())
        yield from [f"手合割：{start}"] if start else []
        yield from [] if start in _STARTS_KNOWN_BY_NAME else write_diagram(root.position, players)
        for name, tag in zip(players, game.rules.side_names, strict=True):
            yield f"{name}：{one_line(game.tags.get(tag, ''))}"
        yield "手数----指手---------消費時間--"
        yield from _comments(root)
        # The moves are numbered from 1 whatever the diagram's number, since readers find a variation's place by it.
        end, spent, skipped = root.end(), {root: (0, 0)}, root.position.number - 1
        last_written = root.children[0] if written else root
        if written:
            spent[last_written] = written.seconds
            yield from written.lines
        yield from _moves(last_written.children[0], spent, skipped) if last_written.children else []
        if root.children or end_marker is not INTERRUPTED or ending_seconds(end):
            number, seconds = end.position.number - skipped, ending_seconds(end)
            yield move_line(number, end_marker.kif, seconds, spent[end][end.position.side] + seconds)
            yield f"まで{number - 1}手で{_summary(final_outcome(game), end_marker, players)}"
        for first in _variations(root):
            yield from ("", f"変化：{first.position.number - 1 - skipped}手")
            yield from _moves(first, spent, skipped)
        yield ""


def _key(tag: str) -> str:
    return _MISTAKEN_FOR_ANOTHER_LINE.sub("_", one_line(tag)[:39])


def _summary(outcome: Outcome | None, end_marker: EndMarker, players: tuple[str, str]) -> str:
    if outcome is None:
        return end_marker.kif
    if outcome.winner is None:
        return "千日手" if outcome.ending is Ending.REPETITION else "持将棋"
    return f"{'時間切れにより' if outcome.ending is Ending.TIME else ''}{players[outcome.winner]}の勝ち"


def _comments(node: Node) -> Iterator[str]:
    for line in comment_lines(node, "kif"):
        bookmark = re.fullmatch(r"\[%bookmark (.*)\]", line)
        yield f"&{bookmark[1]}" if bookmark else f"*{line}"


def _kept_lines(node: Node) -> Iterator[str]:
    """A line that would be read as something else, or as the start of a game, gets another `#` before it."""
    for line in kept_lines(node, "kif"):
        is_safe = line == FLIPPED_BOARD or (line[0] in "#＃" and not line.startswith("#KIF"))
        yield line if is_safe and not (node.parent and TITLE_LINE.match(line)) else f"# {line}"


@functools.cache
def _padded(move: str) -> str:
    return move + " " * max(1, _MOVE_WIDTH - sum(1 if char.isascii() else 2 for char in move))


@functools.lru_cache(2**14)
def _times(seconds: int) -> tuple[str, str]:
    """Returns the seconds as KIF writes them for one move, and for all of a side's moves."""
    return f"{seconds // 60:2}:{seconds % 60:02}", f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def move_line(number: int, move: str, seconds: int, total: int) -> str:
    return f"{number:4} {_padded(move)}({_times(seconds)[0]}/{_times(total)[1]})"


def _moves(first: Node, spent: dict[Node, tuple[int, int]], skipped: int) -> Iterator[str]:
    """`spent` holds both sides' total seconds at each move that has been written, and `skipped` is the number of
    moves that were made before the game's first position.
    """
    assert first.parent
    totals = list(spent[first.parent])
    for node in (first, *first.continuation()):
        before = shogi_position(node.position.parent)
        totals[before.side] += seconds_of(node)
        spent[node] = totals[0], totals[1]
        move = spelling.kif(before.board(), node.position.move, before.last_target)
        line = move_line(before.number - skipped, move, seconds_of(node), totals[before.side])
        yield line + "+" * (node is not node.siblings[-1])
        yield from (*_comments(node), *_kept_lines(node))


def _variations(root: Node) -> Iterator[Node]:
    """Yields each variation's first move, latest branch first, since readers search backwards for where it starts."""

    def next_siblings(first: Node) -> list[Node]:
        line = [first, *first.continuation()]
        return [later for node in line for later in node.siblings[node.siblings.index(node) + 1 :][:1]]

    waiting = next_siblings(root.children[0]) if root.children else []
    while waiting:
        yield (first := waiting.pop())
        waiting += next_siblings(first)


KIF = Kif()
