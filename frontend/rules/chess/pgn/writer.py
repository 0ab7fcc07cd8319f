"""Writing a game as standard PGN."""

import re
from collections.abc import Iterator

import chess

from frontend.game.outcome import RESULTS, UNFINISHED, Side
from frontend.game.tree import Game, Node

_WIDTH = 79
_ROSTER = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "?", "Black": "?", "Result": "*"}
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160), 0x2028, 0x2029], " ")
_TAG_VALUE = str.maketrans(_CONTROLS | {ord("\\"): "\\\\", ord('"'): '\\"'})
# PGN has no way to escape a brace in a comment.
_COMMENT = str.maketrans(_CONTROLS | {ord("{"): "(", ord("}"): ")"})
# A line that starts with "[" or "%" is a tag or an escape to simple readers, so such words stay with the one before.
_WORD = re.compile(r"(?:\[%[^\[\]]{0,200}\]|\S)+(?: (?=[\[%])(?:\[%[^\[\]]{0,200}\]|\S)+)*")
_PARAGRAPH = "\n"


def write_game(game: Game) -> str:
    tags = _tags(game)
    lines = [f'[{re.sub(r"[^A-Za-z0-9_]", "_", name)} "{value.translate(_TAG_VALUE)}"]' for name, value in tags.items()]
    lines.append("")
    line = ""
    for word in (*_words(game.root), tags["Result"]):
        if word == _PARAGRAPH:
            lines += [line, ""]
            line = ""
        elif not line:
            line = f" {word}" if word[0] in "[%" else word
        elif len(line) + len(word) >= _WIDTH:
            lines.append(line)
            line = word
        else:
            line += f" {word}"
    return "\n".join([*lines, line, ""]) + "\n"


def _tags(game: Game) -> dict[str, str]:
    tags = _ROSTER | game.tags
    if tags["Result"] not in RESULTS.values():
        tags["Result"] = UNFINISHED
    fen, chess960 = game.root.position.fen(), game.rules.name == "chess960"
    if chess960:
        tags["Variant"] = "Chess960"
    for name in ("SetUp", "FEN"):
        tags.pop(name, None)
    if chess960 or fen != chess.STARTING_FEN:
        tags |= {"SetUp": "1", "FEN": fen}
    return tags


def _words(root: Node) -> Iterator[str]:
    yield from _comment_words(root.notes.comments)
    waiting: list[Node | str] = list(root.children[:1])
    numbered = True
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            numbered = True
            yield item
            continue
        before, notes = item.position.parent, item.notes
        assert before is not None
        if notes.lead:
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
        words: list[str] = []
        for paragraph in comment.split("\n"):
            if found := _WORD.findall(" ".join(paragraph.translate(_COMMENT).split())):
                words += [_PARAGRAPH, *found] if words else found
        if words:
            words[0] = "{" + words[0]
            words[-1] += "}"
            yield from words
