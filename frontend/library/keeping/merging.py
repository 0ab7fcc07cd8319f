"""Making one game of two that the library has, so that it holds all that either did."""

from pathlib import Path

import numpy as np

from frontend.game.notes import Notes
from frontend.game.tree import Game, Node
from frontend.library.importing.chunk import Chunk
from frontend.library.importing.columns import games_of
from frontend.library.importing.reading import records_in
from frontend.library.importing.sameness import OTHER, UNTIL_THE_END, Compared
from frontend.library.keeping.deleting import note_deletion
from frontend.library.querying.doubles import are_doubles
from frontend.library.querying.listing import each_game
from frontend.library.storing.catalogue import MY_GAMES_ID
from frontend.library.storing.store import Library
from frontend.library.storing.stored_game import StoredGame
from frontend.message import PotezaError
from frontend.rules.formats import usual_format


def merge_games(library: Library, one_id: int, other_id: int) -> None:
    """The first game gets all of the second, which is then deleted, so that the deletion can still be undone."""

    def merge() -> None:
        found = [one for one in each_game(library, np.array([one_id, other_id])) if one[1] in one[0].rows()]
        if len(found) < 2 or one_id == other_id:
            raise PotezaError("The library has no two games numbered {one} and {other}.", one=one_id, other=other_id)
        if any(segment.collection == MY_GAMES_ID for segment, _ in found):
            raise PotezaError("A game of My games cannot be merged, since it is a file of your own.")
        one, other = (Compared(StoredGame.in_segment(*game)) for game in found)
        if one.is_damaged or other.is_damaged or one.game.root.position.fen() != other.game.root.position.fen():
            raise PotezaError("Only sound games with the same start position can be merged.")
        if not are_doubles(library, *found):  # A mistyped number would spoil the first game for good.
            raise PotezaError(
                "Games {one} and {other} are not probable doubles, so they were not merged.", one=one_id, other=other_id
            )
        game = merged(one, other)
        written_as = usual_format(game.rules)
        records = records_in(Path("game" + written_as.suffixes[0]), written_as.write(game).encode())
        games = games_of(Chunk.of(records), library.catalogue)
        games.columns["id"][:] = one_id
        library.put(games, found[0][0].collection)
        note_deletion(library, np.array([other_id]), {})
        library.merge_small_segments(found[0][0].collection)

    library.change(merge)


def merged(one: Compared, other: Compared) -> Game:
    """The longer game gives the main line. Where a tag differs, the other value is kept as, say, `OtherEvent`."""
    if (len(other.line), other.is_finished) > (len(one.line), one.is_finished):
        one, other = other, one
    game, passing = one.game, UNTIL_THE_END if one.is_finished and not other.is_finished else ()
    for name, value in other.tags.items():
        if name not in one.tags:
            game.tags[name] = other.game.tags[name]
        elif one.tags[name] != value and name not in passing:
            spare = OTHER + name
            while game.tags.get(spare, value) != value:
                spare = OTHER + spare
            game.tags[spare] = other.game.tags[name]
    waiting = [(game.root, other.game.root)]
    while waiting:
        node, others = waiting.pop()
        node.notes = Notes._make(map(_joined, node.notes, others.notes))
        for child in others.children:
            if (twin := node.child(child.position.move)) is None:
                twin = Node(node.position.after(child.position.move), node)
                node.children += (twin,)
            waiting.append((twin, child))
    return game


def _joined(own: tuple[object, ...], theirs: tuple[object, ...]) -> tuple[object, ...]:
    return *own, *(note for note in theirs if note not in own)
