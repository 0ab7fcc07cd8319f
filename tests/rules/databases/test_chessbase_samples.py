"""Databases that ChessBase wrote, against the PGN files that they were made from or exported to."""

import pytest

from frontend.game.notes import NO_NOTES
from frontend.rules.chess.pgn.reader import read_game
from frontend.rules.files import open_source
from frontend.rules.formats import write_game
from tests.helpers import public
from tests.rules.databases.fuzzing import SEEDS, fuzz

SIZES = {
    "Annotation": 4,
    "Chess960Biel": 188,
    "Chess960NonStandard": 4,
    "ManyPromotions": 7,
    "NormalGames": 548,
    "NormalNoPop": 2,
    "UnusualStart": 9,
    "WithVariations": 28,
}
IMPORTED = ("Chess960Biel", "NormalGames", "WithVariations")
"""ChessBase made these from their PGN files. It exported the other PGN files itself."""
BROADCAST = IMPORTED[:2]
UNPUBLISHED_MODE = ("UnusualStart", 1)
"""This game's moves are scrambled with a table that is not published, so only its tags can be read."""


def as_stored(folder, twin):
    """Changes a game from PGN as ChessBase did when it stored it. These are all the differences."""
    tags = twin.tags
    tags.pop("PlyCount", None)  # It is counted on export, and is not stored.
    if tags.pop("Variant", "Standard") != "Standard":
        tags["Variant"] = "Chess960"
    if folder in IMPORTED:  # An event without a date got its games' year.
        tags.setdefault("EventDate", tags["Date"][:4] + ".??.??")
    if folder == "Chess960Biel":  # The event's speed was taken from its name.
        tags["EventType"] = "(rapid)"
    if folder in BROADCAST:
        tags["Round"] += "." + tags.pop("Board")
        tags.pop("ResultText", None)  # The format has no result "1/2-0".
        for side in ("White", "Black"):
            tags[side] = tags[side].removesuffix(", Dr.")  # A name has only two parts.
            for name in ("FideId", "Title"):  # The format has no field for these.
                tags.pop(side + name, None)
            if tags[f"{side}Clock"] == "0:00:00":
                del tags[f"{side}Clock"]
        for node in twin.root.descendants():  # Only the last clock of each side was kept, as a tag.
            assert node.notes.with_command("clk", None) == NO_NOTES
            node.notes = NO_NOTES
    return twin


def outline(game):
    return [
        game.root.position.fen(),
        game.root.notes,
        *((n.ply, n.position.move, n.notes) for n in game.root.descendants()),
    ]


@pytest.mark.parametrize("folder", SIZES)
def test_the_games_equal_their_twins(folder):
    place = public(f"chessbase/{folder}")
    source, twins = open_source(next(place.glob("*.cbh"))), open_source(next(place.glob("*.pgn")))
    entries = list(source.entries())
    assert len(entries) == SIZES[folder]
    for entry, twin in zip(entries, twins.readings(), strict=True):
        reading, expected = source.read(entry), as_stored(folder, twin.game)
        assert reading.game.tags == expected.tags == source.tags_of(entry, b"")
        if (folder, entry.number) == UNPUBLISHED_MODE:
            assert "(mode 1)" in str(reading.damage[0][1])
            continue
        assert not reading.damage
        # PGN cannot tell a comment before a move of the main line from one after the move before it.
        games = [reading.game if folder in BROADCAST else read_game(write_game(reading.game)).game]
        if folder not in BROADCAST and (quick := source.quick_pgn(entry)):
            games.append(read_game(quick.decode()).game)
        assert all(outline(game) == outline(expected) for game in games), entry.number
    assert not [*source.problems(), *source.omissions()]


def test_a_real_archive_opens():
    source = open_source(public("chessbase/twic1134.cbv"))
    entries = list(source.entries())
    assert len(entries) == 6117  # The archive's own notes give this number.
    assert all(source.quick_pgn(entry) for entry in source.entries())
    for entry in entries[::300]:
        reading = source.read(entry)
        assert not reading.damage
        assert reading.game.tags["Date"].startswith("2016.")
    assert not [*source.problems(), *source.omissions()]


@pytest.mark.parametrize("name", ["Annotation/TestBase.cbh", "Chess960NonStandard/Chess960NonStandard.cbh"])
def test_damaged_copies_get_messages(name, tmp_path):
    fuzz(public(f"chessbase/{name}"), tmp_path, SEEDS // 4, suffixes=(".cbh", ".cbg", ".cba", ".cbj", ".cbp", ".cbt"))
