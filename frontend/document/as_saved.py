"""Comments and tags as they come back from a file, found by writing them and reading them again.

An editor shows the user this, so a save never alters what was on show, whatever a format can hold.
"""

import contextlib
from pathlib import Path

from frontend.game.files import Reading
from frontend.game.notes import Notes
from frontend.game.rules import Rules
from frontend.game.tree import Game, Node
from frontend.message import PotezaError
from frontend.rules.files import open_source
from frontend.rules.formats import usual_format


def _read_back(game: Game) -> Reading:
    written_as = usual_format(game.rules)
    text = written_as.write(game).encode(errors="replace")
    return next(open_source(Path("game" + written_as.suffixes[0]), "utf-8", text).readings())


def comment_as_saved(rules: Rules, text: str) -> str:
    """Returns the words of a comment, without any commands. One that is too long to be saved comes back unchanged."""
    game, words = Game(rules.start()), Notes((text,)).text
    game.root.notes = Notes((words,))
    with contextlib.suppress(PotezaError):
        if saved := _read_back(game).game:
            return saved.root.notes.text
    return words


def tags_as_saved(game: Game, tags: dict[str, str]) -> dict[str, str] | None:
    """Returns the tags that the game would have, or `None` if they would damage its file."""
    bare = Game(game.root.position, tags)
    node = bare.root
    for played in game.main_line[1:]:  # In shogi the last position has a say in the result.
        node.children = (Node(played.position, node),)
        node = node.children[0]
    try:
        reading = _read_back(bare)
    except PotezaError:
        return None
    return reading.game.tags if reading.game and not reading.damage else None
