"""KIF as a `Format`."""

import re
from collections.abc import Iterator

from frontend.game.files import RecordFormat
from frontend.game.outcome import Ending, Outcome
from frontend.game.tree import Game, Node
from frontend.rules.shogi import spelling
from frontend.rules.shogi.files.diagram import write_diagram
from frontend.rules.shogi.files.endings import INTERRUPTED, EndMarker, end_marker_for
from frontend.rules.shogi.files.game_reader import SPECIAL_TAGS, date_text
from frontend.rules.shogi.files.kif_reader import TAGS, KifReader
from frontend.rules.shogi.files.notes import comment_lines, one_line, seconds_of
from frontend.rules.shogi.position import shogi_position
from frontend.rules.shogi.sfen import KIF_STARTS, START

_FIRST_LINE = "#KIF version=2.0 encoding=UTF-8"
_NAMES = {tag: name for name, tag in TAGS.items()}
_MOVE_WIDTH = 14
_SUMMARY = re.compile(r"(?m)^まで\d+手で.*(?:勝ち|千日手|持将棋)$")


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
        root, (end_marker, result_tags) = game.root, end_marker_for(game)
        start = next((name for name, sfen in KIF_STARTS.items() if sfen == root.position.fen()), None)
        players = ("下手", "上手") if start and KIF_STARTS[start] != START else ("先手", "後手")
        tags = {"Event": "", "開始日時": date_text(game.tags)} | game.tags
        tags = {name: value for name, value in tags.items() if value and name not in SPECIAL_TAGS} | result_tags
        yield _FIRST_LINE
        yield from (f"{_NAMES.get(name, _key(name))}：{one_line(value)}" for name, value in tags.items())
        yield from [f"手合割：{start}"] if start else write_diagram(root.position)
        for name, tag in zip(players, game.rules.side_names, strict=True):
            yield f"{name}：{one_line(game.tags.get(tag, ''))}"
        yield "手数----指手---------消費時間--"
        yield from _comments(root)
        end, spent = root.end(), {root: (0, 0)}
        yield from _moves(root.children[0], spent) if root.children else []
        if root.children or end_marker is not INTERRUPTED or game.outcome:
            yield _line(end.position.number, end_marker.kif, 0, spent[end][end.position.side])
            summary = _summary(game.outcome or end.position.outcome(), end_marker, players)
            yield f"まで{end.position.number - 1}手で{summary}"
        for first in _variations(root):
            yield from ("", f"変化：{first.position.number - 1}手")
            yield from _moves(first, spent)
        yield ""


def _key(tag: str) -> str:
    return re.sub(r"^[*#&|\d]|[:：]", "_", one_line(tag)[:40])


def _summary(outcome: Outcome | None, end_marker: EndMarker, players: tuple[str, str]) -> str:
    if outcome is None:
        return end_marker.kif
    if outcome.winner is None:
        return "千日手" if outcome.ending is Ending.REPETITION else "持将棋"
    return f"{'時間切れにより' if outcome.ending is Ending.TIME else ''}{players[outcome.winner]}の勝ち"


def _comments(node: Node) -> Iterator[str]:
    for line in comment_lines(node):
        bookmark = re.fullmatch(r"\[%bookmark (.*)\]", line)
        yield f"&{bookmark[1]}" if bookmark else f"*{line}"


def _line(number: int, move: str, seconds: int, total: int) -> str:
    padding = " " * max(1, _MOVE_WIDTH - sum(1 if char.isascii() else 2 for char in move))
    times = f"({seconds // 60:2}:{seconds % 60:02}/{total // 3600:02}:{total // 60 % 60:02}:{total % 60:02})"
    return f"{number:4} {move}{padding}{times}"


def _moves(first: Node, spent: dict[Node, tuple[int, int]]) -> Iterator[str]:
    """`spent` holds both sides' total seconds at each move that has been written."""
    assert first.parent
    totals = list(spent[first.parent])
    for node in (first, *first.continuation()):
        before = shogi_position(node.position.parent)
        totals[before.side] += seconds_of(node)
        spent[node] = totals[0], totals[1]
        move = spelling.kif(before.board(), node.position.move, before.last_target)
        yield _line(before.number, move, seconds_of(node), totals[before.side]) + "+" * (node is not node.siblings[-1])
        yield from _comments(node)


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
