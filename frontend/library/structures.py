"""The pawn structures of chess that can be searched for by name."""

from typing import NamedTuple

from frontend.message import mark
from frontend.text.words import folded


class Structure(NamedTuple):
    """A side has just these pawns on the files that are named, so none on a bare file. Its other files are free."""

    title: str
    white: str
    black: str


STRUCTURES = {
    "carlsbad": Structure(mark("Carlsbad"), "c d4 e3", "c6 d5 e"),
    "isolani": Structure(mark("Isolated queen's pawn"), "c d4 e", "c d e6"),
    "hanging-pawns": Structure(mark("Hanging pawns"), "b c4 d4 e", "c d e6"),
    "caro-kann": Structure(mark("Caro-Kann"), "d4 e", "c6 d e6"),
    "slav": Structure(mark("Slav"), "c d4 e3", "c6 d e6"),
    "stonewall": Structure(mark("Stonewall"), "d4", "c6 d5 e6 f5"),
    "french-chain": Structure(mark("French chain"), "d4 e5", "d5 e6"),
    "kings-indian": Structure(mark("Closed King's Indian"), "c4 d5 e4", "d6 e5"),
    "benoni": Structure(mark("Modern Benoni"), "c d5 e4", "c5 d6 e"),
    "grunfeld": Structure(mark("Grünfeld centre"), "b c3 d4 e4", "d g6"),
    "maroczy": Structure(mark("Maróczy bind"), "c4 d e4", "c d6 e7 g6"),
    "hedgehog": Structure(mark("Hedgehog"), "c4 d", "a6 b6 c d6 e6"),
    "scheveningen": Structure(mark("Scheveningen"), "c2 d e4", "c d6 e6"),
    "dragon": Structure(mark("Sicilian Dragon"), "c2 d e4", "c d6 e7 g6"),
    "boleslavsky": Structure(mark("Boleslavsky hole"), "d e4", "c d6 e5"),
}


def structure_named(text: str) -> Structure | None:
    """Finds a structure by its short name or by its English title."""
    wanted = folded(text)
    return next((one for name, one in STRUCTURES.items() if wanted in (folded(name), folded(one.title))), None)
