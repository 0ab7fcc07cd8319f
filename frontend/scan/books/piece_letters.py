"""Which symbol stands for which piece in a book. A language is told by its letters, and a font by what is legal."""

import re
from collections import Counter, defaultdict

from frontend.game.rules import Position
from frontend.message import PotezaError, excerpt
from frontend.scan.books.tokens import MOVE

_PIECES = "KQRBN"
_ALPHABETS = [
    dict(zip(letters.split(), _PIECES, strict=True))
    for letters in (
        "K Q R B N",
        "K D T L S",  # German, Slovene and the Scandinavian languages
        "R D T A C",  # Spanish and Italian
        "R D T F C",  # French
        "R D T B C",  # Portuguese
        "K D T L P",  # Dutch
        "K H W G S",  # Polish
        "K D V S J",  # Czech and Slovak
        "K V B F H",  # Hungarian
        "Кр Ф Л С К",  # Russian
    )
]
# The third set is where ChessBase's fonts have their figurines.
_FIGURINES = dict(zip("♔♕♖♗♘♙♚♛♜♝♞♟¢£¦¥¤§", "KQRBNP" * 3, strict=True))
_RUSSIAN_IN_LATIN = {"K": "К", "C": "С", "Kp": "Кр", "Kр": "Кр", "Кp": "Кр"}
_MOVE = re.compile(MOVE)
_SURE = 2
"""A symbol's piece is settled once it has been the only legal one this often."""


def _parts(text: str) -> tuple[str, str, str]:
    """Returns the symbol of the piece, the squares, and the symbol of the piece that a pawn becomes."""
    found = _MOVE.fullmatch(text.rstrip("!?"))
    if found is None:
        return "", text, ""
    piece = (found["piece"] or "").strip()
    return piece, found["castling"] or found["squares"] or found["files"], "" if piece else found["promotion"] or ""


def is_only_a_square(text: str) -> bool:
    """Says whether the text could as well be a square's name or a short word."""
    return len(text) == 2


class PieceLetters:
    def __init__(self) -> None:
        self._seen = Counter[str]()
        self._votes = defaultdict[str, Counter[str]](Counter)
        self._known = _FIGURINES | _ALPHABETS[0]

    def note(self, moves: list[str]) -> None:
        """Takes more of the book's moves into account, and chooses the language that has most of their letters."""
        self._seen.update(_parts(text)[0] for text in moves)
        alphabet = max(_ALPHABETS, key=lambda one: sum(self._seen[letter] for letter in one))
        if alphabet is _ALPHABETS[-1]:
            alphabet = alphabet | {latin: alphabet[own] for latin, own in _RUSSIAN_IN_LATIN.items()}
        self._known = _FIGURINES | alphabet
        # Where most symbols are odd, the few that look like letters are figurines too.
        if 2 * sum(self._seen[one] for one in self._known) < self._seen.total() - self._seen[""]:
            self._known = _FIGURINES

    def piece_of(self, text: str) -> str | None:
        """Returns the English letter of the piece that moves, if that is known."""
        symbol = _parts(text)[0]
        return self._meaning(symbol) if symbol else "P"

    def _meaning(self, symbol: str) -> str | None:
        votes = self._votes[symbol].most_common(1)
        return self._known.get(symbol) or (votes[0][0] if votes and votes[0][1] >= _SURE else None)

    def readings(self, position: Position, text: str) -> dict[str, str]:
        """Returns each legal move that the text can mean, with its piece. A `PotezaError` says why there is none."""
        symbol, squares, promoted = _parts(text)
        promotion = promoted and f"={self._meaning(promoted) or 'Q'}"
        if (piece := self._meaning(symbol) if symbol else "") is not None:
            return {position.read_move(piece.strip("P") + squares + promotion): piece}
        taken = {self._meaning(other) for other in list(self._votes) if other not in self._known}
        found = {}
        for piece in (one for one in _PIECES if one not in taken):
            try:
                found[position.read_move(piece + squares)] = piece
            except PotezaError:
                continue
        if not found:
            raise PotezaError("{move} is not legal in this position.", move=excerpt(text))
        likely = {move: piece for move, piece in found.items() if self._votes[symbol][piece]}
        return likely or found

    def learn(self, text: str, piece: str) -> None:
        if (symbol := _parts(text)[0]) and symbol not in self._known:
            self._votes[symbol][piece] += 1
