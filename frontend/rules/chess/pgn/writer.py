"""Writing a game as standard PGN."""

import re
from collections.abc import Iterator
from itertools import chain

import chess

from frontend.game.outcome import RESULTS, UNFINISHED, Side
from frontend.game.tree import Game, Node
from frontend.rules.chess.pgn.line_breaks import WORD
from frontend.rules.limits import MAX_MOVES, MAX_NESTING, cannot_write, too_many_moves, within_size

_WIDTH = 79
_ROSTER = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "?", "Black": "?", "Result": "*"}
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160), 0x2028, 0x2029], " ")
_TAG_VALUE = str.maketrans(_CONTROLS | {ord("\\"): "\\\\", ord('"'): '\\"'})
# PGN has no way to escape a brace in a comment.
_COMMENT = str.maketrans(_CONTROLS | {ord("{"): "(", ord("}"): ")"})
_PARAGRAPH = "\n"


def game_lines(game: Game) -> Iterator[str]:
    return within_size(_lines(game))


def tag_line(name: str, value: str) -> str:
    return f'[{re.sub(r"[^A-Za-z0-9_]", "_", name)} "{value.translate(_TAG_VALUE)}"]'


def unknown_value(name: str) -> str:
    """Returns what a tag that every game must have says when it is not known. For any other tag it is empty."""
    return _ROSTER.get(name, "")


def _lines(game: Game) -> Iterator[str]:
    tags = written_tags(game)
    for name, value in tags.items():
        yield tag_line(name, value)
    yield ""
    line = ""
    for word in chain(_words(game.root), [tags["Result"]]):
        if word == _PARAGRAPH:
            yield from (line, "")
            line = ""
        elif not line:
            line = f" {word}" if word[0] in "[%" else word
        elif len(line) + len(word) >= _WIDTH:
            yield line
            line = word
        else:
            line += f" {word}"
    yield from (line, "")


def written_tags(game: Game) -> dict[str, str]:
    tags = _ROSTER | game.tags
    if tags["Result"] not in RESULTS.values():
        tags["Result"] = UNFINISHED
    fen, chess960 = game.root.position.fen(), game.rules.name == "chess960"
    if chess960:
        tags["Variant"] = "Chess960"
    elif tags.get("Variant") not in (None, "From Position"):  # Other programs refuse names such as "Regular".
        tags["Variant"] = "Standard"
    for name in ("SetUp", "FEN"):
        tags.pop(name, None)
    if chess960 or fen != chess.STARTING_FEN:
        tags |= {"SetUp": "1", "FEN": fen}
    return tags


def _words(root: Node) -> Iterator[str]:
    yield from _comment_words(root.notes.comments)
    waiting: list[Node | str] = list(root.children[:1])
    numbered, moves, nesting = True, 0, 0
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            numbered, nesting = True, nesting + (1 if item == "(" else -1)
            yield item
            continue
        moves += 1
        if moves > MAX_MOVES or nesting > MAX_NESTING:
            raise cannot_write(too_many_moves())
        before, notes = item.position.parent, item.notes
        assert before is not None
        if notes.lead:
            numbered = True
            yield from _comment_words(notes.lead)
        if before.side is Side.FIRST:
            yield f"{before.number}. {item.position.notation}"
        else:
            yield f"{before.number}... {item.position.notation}" if numbered else item.position.notation
        for glyph in notes.glyphs:
            yield f"${glyph}"
        numbered = bool(notes.comments)
        if numbered:
            yield from _comment_words(notes.comments)
        waiting.extend(item.children[:1])
        siblings = item.siblings
        if len(siblings) > 1 and siblings[0] is item:
            for variation in reversed(siblings[1:]):
                waiting += [")", variation, "("]


def _comment_words(comments: tuple[str, ...]) -> Iterator[str]:
    for comment in comments:
        last = ""
        for paragraph in comment.split("\n"):
            for number, found in enumerate(WORD.finditer(" ".join(paragraph.translate(_COMMENT).split()))):
                if last:
                    yield from (last,) if number else (last, _PARAGRAPH)
                last = found[0] if last else "{" + found[0]
        if last:
            yield last + "}"
