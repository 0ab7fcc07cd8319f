"""Finds what looks like a move, a move number or a bracket in a page's lines. No move is judged here."""

import re
from collections.abc import Iterator, Sequence

from frontend.scan.books.captions import NAMES_OF_DIAGRAMS
from frontend.scan.books.layout import Piece
from frontend.scan.books.records import Box, Kind, Token

_FILE, _DASH = "[a-hасе]", "[-‐‑‒–—−]"
_SYMBOL = r"[^\s\da-hасеx×х:()\[\]{}.,;…!?+#=/±∓∞'\"“”„‘’«»\-‐‑‒–—−]"
_FIGURINE = "[♔-♟¢-§\ue000-\uf8ff]"
MOVE = (
    rf"(?P<castling>[O0О](?:{_DASH}[O0О]){{1,2}})"
    rf"|(?P<piece>[КK][рp]|{_FIGURINE} |{_SYMBOL})?"
    rf"(?P<squares>{_FILE}?[1-8]?(?:{_DASH}|[xX×х:])?{_FILE}[1-8])"
    rf"(?:(?<=[18])[=/]?(?P<promotion>{_SYMBOL}))?"
    r"|(?P<files>a[x:]?b|b[x:]?[ac]|c[x:]?[bd]|d[x:]?[ce]|e[x:]?[df]|f[x:]?[eg]|g[x:]?[fh]|h[x:]?g)"
)
"""A piece may be any symbol, because a figurine font has odd characters in the place of its pieces."""
_LETTER = r"[A-Za-zÀ-ÖØ-öø-žА-я0-9]"
_TOKEN = re.compile(
    rf"(?P<label>^(?:{NAMES_OF_DIAGRAMS} ?(?P<named>\d{{1,4}})\b[.:]?"
    r"|\(?(?P<counted>\d{1,4})[.):]? (?=\d{1,3} ?[.…])))"
    r"|(?P<heading>^(?:\(\d{1,4}\)|[1-9]\d{3}(?=[.)] \D|[.)]?$)))"
    r"|(?P<item>^[a-hA-H]\d{0,3}\))"
    rf"|(?P<result>(?<!\w)(?:1 ?(?:{_DASH}|:) ?0|0 ?(?:{_DASH}|:) ?1|(?:½|1/2) ?(?:{_DASH}|:) ?(?:½|1/2))(?![\w-]))"
    rf"|(?P<move>(?:(?<!{_LETTER})|(?<=\d)(?=\D))(?:{MOVE})(?:(?=N?(?!{_LETTER}))|(?=ep\b))"
    r":?(?: ?e\.?p\b\.?)?[+#†‡]*(?P<verdict>[!?]{0,2})(?:N\b)?)"
    rf"|(?P<number>(?<!{_LETTER})(?P<digits>[1-9]\d{{0,2}})(?!\d)(?P<dots>(?: ?[.…])*(?:(?<=\.) ?{_DASH})?))"
    r"|(?P<open>[(\[])|(?P<close>[)\]])"
    rf"|(?P<stop>\.+|[!?:])|(?P<word>{_LETTER}+)"
)


def tokens_of(lines: Sequence[Piece]) -> list[Token]:
    """Signs between the moves, such as a comma or a verdict, count for nothing. Words in a row become one token."""
    tokens = list[Token]()
    for line in lines:
        if line.diagram is not None:
            tokens.append(Token(Kind.DIAGRAM, str(line.diagram)))
            continue
        for token in _tokens_in(line):
            if token.kind is Kind.PROSE and tokens and tokens[-1].kind is Kind.PROSE:
                tokens[-1] = token
            elif token.kind is not Kind.PROSE or token.text in ("", "."):  # After a move, other stops are its marks.
                tokens.append(token)
    return tokens


def _tokens_in(line: Piece) -> Iterator[Token]:
    # The space after each word has no box.
    letters = [(box, word.is_bold) for word in line.words for box in (*word.letters, None)]
    for found in _TOKEN.finditer(line.text):
        starts_line = found.start() == 0
        match found.lastgroup:
            case "move":
                own = letters[found.start() : found.end()]
                box = Box._make(round(edge, 1) for edge in Box.around(box for box, _ in own if box))
                ends = (found.end(name) for name in ("castling", "squares", "promotion", "files"))
                text = line.text[found.start() : max(ends)] + found["verdict"]
                yield Token(Kind.MOVE, text, box, any(is_bold for _, is_bold in own), starts_line)
            case "number":
                is_black = found["dots"].replace(" ", "") not in ("", ".")
                yield Token(Kind.NUMBER, found["digits"] + "..." * is_black, starts_line=starts_line)
            case "heading":
                yield Token(Kind.NUMBER, found["heading"].strip("()"), starts_line=True)
            case "label":
                yield Token(Kind.LABEL, found["named"] or found["counted"])
            case "result":
                yield Token(Kind.RESULT)
            case "open" | "close":
                yield Token(Kind.OPEN if found["open"] else Kind.CLOSE)
            case "stop":
                yield Token(Kind.PROSE, found["stop"])
            case _:
                yield Token(Kind.PROSE)
