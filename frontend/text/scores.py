"""Where a score in a game's notes has come from."""

from frontend.config.i18n import tr
from frontend.game.tree import Node
from frontend.text.numbers import score_text


def source_text(node: Node) -> str:
    """Returns a move's score with its engine and depth, or nothing if the notes have neither."""
    notes = node.notes
    if not (score := notes.score) or not (notes.score_engine or notes.score_depth):
        return ""
    depth = tr("depth {depth}", depth=notes.score_depth) if notes.score_depth else ""
    return " · ".join(filter(None, [score_text(score, node.position), notes.score_engine, depth]))
