"""Chooses a filter for the games that are like a position."""

from collections.abc import Iterator

from frontend.game.rules import Position
from frontend.library.filters import PIECE_LETTERS, Filter
from frontend.library.placements import CHESS, Placement, read_pattern, read_pawns
from frontend.library.querying.search import Search
from frontend.library.storing.store import Library

_ENOUGH_GAMES = 20
_MOST_OFFICERS_IN_AN_ENDING = 4


def _ever_wider(position: Position) -> Iterator[Filter]:
    """Yields filters that the position passes, with those that keep most of it first."""
    layout, pieces, _ = read_pattern(position.fen())
    either, pawns = Filter(either_colour=True), read_pawns(position.fen()).text()

    def keeping(kinds: str, files: range) -> Iterator[Filter]:
        if kept := {at: piece for at, piece in pieces.items() if piece.upper() in kinds and at[0] in files}:
            yield either._replace(pattern=Placement(layout, kept).text())

    if layout is not CHESS:  # In shogi, the castles and the rooks' files tell one kind of game from another.
        for kinds in ("KRGSP", "KRGS", "KRG", "KR", "K"):
            yield from keeping(kinds, range(layout.size))
    elif sum(piece not in "KkPp" for piece in pieces.values()) <= _MOST_OFFICERS_IN_AN_ENDING:
        armies = [[piece.upper() for piece in pieces.values() if piece.isupper() == is_white] for is_white in (1, 0)]
        officers = ["K" + "".join(kind * army.count(kind) for kind in PIECE_LETTERS[:0:-1]) for army in armies]
        exact = " v ".join(text + "P" * army.count("P") for text, army in zip(officers, armies, strict=True))
        yield either._replace(material=exact, pawns=pawns)
        yield Filter(material=exact)
        yield Filter(material=" v ".join(f"{text}P*" for text in officers))
    else:
        yield either._replace(pawns=pawns)
        for files in (range(1, 7), range(2, 6), range(2, 5), range(3, 5)):
            yield from keeping("P", files)


def games_like(library: Library, position: Position) -> Filter:
    """Returns the narrowest filter that finds enough games or, if none does, the narrowest that finds the most."""
    counts: dict[Filter, int] = {}
    for wanted in _ever_wider(position):
        counts[wanted] = 0
        for _, rows, _ in Search(library, wanted._replace(without_my_games=True)).pieces():
            counts[wanted] += len(rows)
            if counts[wanted] >= _ENOUGH_GAMES:
                return wanted
    return max(counts, key=counts.__getitem__, default=Filter(fen=position.fen()))
