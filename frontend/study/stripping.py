"""Removing one kind of annotation from a whole game. The caller makes an undo step of it."""

from frontend.game.notes import Notes, commands_in
from frontend.game.tree import Game, Node
from frontend.study.deep_notes import is_added
from frontend.study.review_notes import forget_reviews

_OF_ENGINES = ("eval", "engine", "deep", "evp", "wdl", "judged", "why", "risk", "strength")


def _nodes(game: Game) -> list[Node]:
    return [game.root, *game.root.descendants()]


def strip_comments(game: Game) -> None:
    """Only the words go. Symbols, arrows, clock times and scores stay."""

    def commands(comments: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(None, (" ".join(commands_in((comment,))) for comment in comments)))

    for node in _nodes(game):
        game.annotate(node, Notes(commands(node.notes.comments), node.notes.glyphs, commands(node.notes.lead)))


def strip_variations(game: Game) -> None:
    for node in list(game.main_line):
        game.set_children(node, node.children[:1])
    game.set_head(game.nearest_in_tree(game.head))


def strip_engine_notes(game: Game) -> None:
    """Removes scores, and all that a review or a deep analysis has added. Lines that the user has worked on stay."""
    # An engine's move that stands before one of the user's own in the main line is the user's choice.
    chosen = next((node for node in game.main_line if is_added(node) and not all(map(is_added, node.siblings))), None)
    kept = {chosen, *chosen.continuation()} if chosen else set()
    added = [node for node in _nodes(game) if node.notes.comments and is_added(node) and node not in kept]
    _strip_commands(game, _OF_ENGINES)
    forget_reviews(game)
    _strip_commands(game, ("review",))
    for node in reversed(added):
        if not (node.children or any(node.notes) or node is game.head):
            game.remove(node)


def _strip_commands(game: Game, names: tuple[str, ...]) -> None:
    for node in _nodes(game):
        notes = node.notes
        for name in names if notes.comments else ():
            notes = notes if notes.command(name) is None else notes.with_command(name, None)
        game.annotate(node, notes)
