"""Reading a game's moves, comments and variations. Whatever is not understood is reported, never skipped."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from frontend.game.files import MOST_REPORTS
from frontend.game.glyphs import DIAGRAM, GLYPHS, SPELLINGS
from frontend.game.notes import NO_NOTES, Notes, commands_in, prose
from frontend.game.tree import Node
from frontend.message import Message, PotezaError, excerpt
from frontend.rules.chess.moves import DASHES, read_move
from frontend.rules.chess.pgn.line_breaks import LineBreaks
from frontend.rules.chess.pgn.markup import CLOSING_MARKUP
from frontend.rules.chess.pgn.tags import RESULT, standard_result
from frontend.rules.chess.position import ChessPosition
from frontend.rules.limits import MAX_MOVES, MAX_NESTING, too_many_moves

_LONGEST_WORD = 40

_PLAIN_DASHES = str.maketrans(dict.fromkeys(DASHES, "-"))
_END = r"(?![^\s{}();$,])"
_TOKEN = re.compile(
    r"[\s,]*+(?:"
    rf"(?P<san>[KQRBN]?[a-h]?x?[a-h][1-8][+#]?){_END}(?! ?[=(] ?[QRBN]\b)(?! ?[-x] [a-h])"
    rf"|(?P<castling>[0Oo] ?[-{DASHES}] ?[0Oo](?: ?[-{DASHES}] ?[0Oo])?[^\s{{}}();$,]*)"
    rf"|(?P<result>{RESULT})\.?{_END}"
    rf"|(?P<number>(?!0+{_END})\d{{1,5}})(?P<dots>(?: ?[.…])+|\)(?=\s)|{_END}|(?=[A-Za-h♔-♟]))"
    r"|\{(?P<comment>[^{}]*(?:\{[^{}]*\}[^{}]*)+|[^}]*)\}"
    r"|;(?P<remark>[^\n]*)"
    r"|(?P<open>\()(?![QRBN]\))|(?P<close>\))"
    r"|\$(?P<glyph>\d{1,3})(?!\d)"
    r"|(?P<skip>(?<![^\n])%[^\n]*|[.…]+|e\. ?p\.?(?![^\s{}();$,+#!?]))"
    r"|(?P<word>(?:[♔-♟] |[KQRB] (?=x?[a-h][1-8])|\S{2,3} [-x] )?"
    r"[^\s{}();$,]+(?: ?= ?[QRBN]\b[+#!?]*| ?\([QRBN]\)[+#!?]*)?)"
    r"|(?P<other>\S)|\Z)"
)
_MOVE_AND_SIGNS = re.compile(r"(.*?[\w)](?:\+\+|[+#†‡](?![-=/]))?)\.?([!?‼⁇⁉⁈]*)([-+=/±∓⩲⩱∞]*)")
_LOOKS_LIKE_MOVES = re.compile(
    r"\d\s*\.+\s*(?:[A-Z♔-♟]?[a-h]?x?[a-h][1-8]|O-O)|^\s*[KQRBN]?[a-h]?x?[a-h][1-8][+#]?(?!\S)"
)
_DETACHED_KNIGHT = re.compile(r"N +[a-h]?x?[a-h][1-8]")
_PIECE_AND_TARGET = re.compile(r"[QRBN]x?[a-h][1-8][+#]?").fullmatch
_MARKUP_AT_THE_END = re.compile(rf"{CLOSING_MARKUP}(?=\s*\Z)")
# Scid writes D for a diagram. Typed, it would be a queen in several languages, so only files may use it.
_GLYPH_WORDS = SPELLINGS | {"D": DIAGRAM}
_NOTHING_MORE = re.compile(r"\s*\Z").match
_REDUNDANT_WORDS = frozenset(("+", "++", "#", "ep", "ch", "check", "mate", "checkmate", "†", "‡"))


def tidy_comment(text: str) -> str:
    """Joins a comment's wrapped lines, and turns its braces into the parentheses that a save would write.

    A blank line starts a new paragraph.
    """
    text = text.replace("{", "(").replace("}", ")")
    return "\n".join(filter(None, (" ".join(part.split()) for part in re.split(r"\n\s*\n", text))))


@dataclass(slots=True)
class _Line:
    """The main line or a variation that is being read."""

    node: Node
    opened_at: int = 0
    has_move: bool = False
    broken: bool = False
    lead: list[str] = field(default_factory=list)
    """The comments that wait for the move which they introduce."""
    follows_variation: bool = False


class MovetextReader:
    def __init__(self, root: Node, text: str, letters: Mapping[str, str] | None = None) -> None:
        self.text = text
        self.damage: list[tuple[int, Message]] = []
        self.result: str | None = None
        self.result_at = 0
        self.trailer = ""
        """Prose after the result, such as the next game's title."""
        self.failed_word = ""
        self.comments: dict[Node, list[str]] = {}
        self._letters = letters
        self._lines = [_Line(root)]
        self._moves = 0
        self._number_offset: int | None = None

    def read(self, position: int) -> None:
        # The splitter ends a game at its closing markup, so that can only stand last.
        markup = _MARKUP_AT_THE_END.search(self.text, max(position, len(self.text.rstrip()) - _LONGEST_WORD))
        if markup:
            self.text = self.text[: markup.start()]
        self._breaks = LineBreaks(self.text, position)
        self._read_tokens(position)
        for line in self._lines:
            self._end(line)
        if markup:
            self.trailer = f"{self.trailer} {markup[0]}".strip()
        for node, comments in self.comments.items():
            node.notes = Notes(tuple(comments), node.notes.glyphs, node.notes.lead)

    def _read_tokens(self, position: int) -> None:
        for token in _TOKEN.finditer(self.text, position):
            kind, line = token.lastgroup or "", self._lines[-1]
            if not kind:
                break
            at = token.start(kind)
            if kind == "dots":
                self._number(line, token)
            elif kind == "other" and token[kind] == "{":
                self._report(at, Message("the comment “{text}” is never closed.", text=self._quote(at)))
                return
            elif self.result and kind not in ("comment", "remark", "skip", "result"):
                self._after_result(at)
                return
            elif kind in ("open", "close"):
                self._open(line, at) if kind == "open" else self._close(line, at)
            elif kind == "result" and (len(self._lines) == 1 or _NOTHING_MORE(self.text, token.end())):
                self.result, self.result_at = self.result or standard_result(token[kind]), at
            elif not line.broken:
                self._read_token(line, kind, token[kind], at)
            if len(self._lines) > MAX_NESTING + 1 or self._moves > MAX_MOVES:
                self._report(at, too_many_moves())
                return
        if len(self._lines) > 1:
            at = self._lines[1].opened_at
            self._report(at, Message("the variation “{text}” is never closed.", text=self._quote(at)))

    def _read_token(self, line: _Line, kind: str, text: str, at: int) -> None:
        if kind == "san":
            self._move(line, text, at, standard=True)
        elif kind == "comment" and text.count("{") > text.count("}") and _LOOKS_LIKE_MOVES.search(text):
            line.broken = True
            self._report(at, Message("the comment “{text}” is never closed.", text=self._quote(at - 1)))
        elif text == "N" and (knight := self._detached_knight(line, at)):
            line.broken = True
            self._report(at, Message("“{text}” may be a knight's move, or the novelty sign and a pawn's.", text=knight))
        elif kind in ("comment", "remark", "result"):  # A result inside a variation is kept as a comment.
            self._comment(line, tidy_comment(self._breaks.doubled(text, at)))
        elif kind == "glyph":
            self._glyph(line, int(text))
        elif kind != "skip":
            self._word(line, text, at)

    def _detached_knight(self, line: _Line, at: int) -> str | None:
        found = _DETACHED_KNIGHT.match(self.text, at)
        return found[0] if found and line.node.position.legal_move(found[0]) else None

    def _quote(self, at: int) -> str:
        return excerpt(self.text[at : at + 120], 30)

    def _report(self, at: int, problem: Message) -> None:
        if len(self.damage) < MOST_REPORTS:
            self.damage.append((at, problem))

    def _number(self, line: _Line, token: re.Match[str]) -> None:
        position = line.node.position
        if self.result:
            return
        if token["dots"] == ")" and len(self._lines) > 1:
            self._close(line, token.start("dots"))
            return
        if line.broken:
            return
        written = int(token["number"]) - position.number
        gap = written - (written if self._number_offset is None else self._number_offset)
        is_for_black = token["dots"].count(".") > 1 or "…" in token["dots"]
        at = token.start("number")
        # With one move missing, the rest may be legal for the wrong side.
        if (gap == 1 and not is_for_black) if position.side else is_for_black:
            line.broken = True
            self._report(at, Message("a move is missing before “{text}”.", text=self._quote(at)))
            return
        if gap:
            self._report(
                at, Message("the number of “{text}” does not follow the moves before it.", text=self._quote(at))
            )
        self._number_offset = written if len(self._lines) == 1 else self._number_offset

    def _word(self, line: _Line, text: str, at: int) -> None:
        text = text[:_LONGEST_WORD]
        plain = text.translate(_PLAIN_DASHES)
        if plain in _GLYPH_WORDS:
            self._glyph(line, _GLYPH_WORDS[plain])
        elif plain.lower().rstrip(".") in _REDUNDANT_WORDS and line.has_move:
            return
        elif (parts := _MOVE_AND_SIGNS.fullmatch(plain)) and all(
            sign in SPELLINGS for sign in parts.groups()[1:] if sign
        ):
            self._move(line, text[: parts.end(1)], at)
            for sign in parts.groups()[1:]:
                if sign and not line.broken:
                    self._glyph(line, SPELLINGS[sign])
        else:
            self._move(line, text, at)

    def _move(self, line: _Line, text: str, at: int, standard: bool = False) -> None:
        parent = line.node
        position = parent.position
        assert isinstance(position, ChessPosition)
        try:
            try:
                move = position.board.parse_san(text) if standard and not self._letters else None
            except ValueError:
                move = None
            is_unambiguous = bool(move and _PIECE_AND_TARGET(text))
            move = move or read_move(position.board, text, self._letters)
        except PotezaError as error:
            line.broken, self.failed_word = True, self.failed_word or text
            number = f"{position.number}{'...' if position.side else '.'}"
            self._report(at, Message("move {number} {problem}", number=number, problem=error.message))
            return
        notes = Notes(lead=tuple(line.lead)) if line.lead else NO_NOTES
        after = position.after_unambiguous(move) if is_unambiguous else position.after_parsed(move)
        line.node, line.has_move, line.lead, line.follows_variation = Node(after, parent, notes), True, [], False
        parent.children += (line.node,)
        self._moves += 1

    def _comment(self, line: _Line, text: str) -> None:
        if text and not line.has_move and len(self._lines) > 1:
            line.lead.append(text)
        elif line.follows_variation and (words := prose((text,))):
            # The words introduce what comes next, but a clock or an arrow is about the move before the variation.
            line.lead.append(words)
            if commands := " ".join(commands_in((text,))):
                self.comments.setdefault(line.node, []).append(commands)
        elif text:
            self.comments.setdefault(line.node, []).append(text)

    def _end(self, line: _Line) -> None:
        """Comments that introduce no move stay with the line's last one."""
        if line.has_move and line.lead:
            self.comments.setdefault(line.node, []).extend(line.lead)
            line.lead = []

    def _glyph(self, line: _Line, glyph: int) -> None:
        if not line.has_move:  # With no move to attach it to, the glyph becomes a comment.
            self._comment(line, "[#]" if glyph == DIAGRAM else GLYPHS.get(glyph, f"${glyph}"))
        elif glyph not in line.node.notes.glyphs:
            line.node.notes = line.node.notes._replace(glyphs=(*line.node.notes.glyphs, glyph))

    def _open(self, line: _Line, at: int) -> None:
        parent = line.node.parent if line.has_move else None
        if parent is None and not line.broken:
            text = self._quote(at)
            self._report(at, Message("the variation “{text}” does not follow a move.", text=text))
        variation = _Line(parent or line.node, at, broken=line.broken or parent is None)
        if not variation.broken:
            variation.lead, line.lead = line.lead, []
        self._lines.append(variation)

    def _close(self, line: _Line, at: int) -> None:
        if len(self._lines) > 1:
            self._lines.pop()
            self._end(line)
            self._lines[-1].follows_variation |= line.has_move
            for comment in line.lead:  # The variation held only comments, so they move to the enclosing line.
                self._comment(self._lines[-1], comment)
        elif not line.broken:
            self._report(at, Message("“)” closes no variation, before “{text}”.", text=self._quote(at + 1)))

    def _after_result(self, at: int) -> None:
        rest = self.text[self.result_at :]
        start = re.match(rf"(?:{RESULT})\.?(?:\s*\{{[^{{}}]*\}})*", rest)
        self.trailer = rest[start.end() if start else 0 :].strip()
        if _LOOKS_LIKE_MOVES.search(self.trailer):
            self._report(at, Message("moves follow the result: “{text}”.", text=excerpt(self.trailer, 30)))
