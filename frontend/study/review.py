"""Reviewing a game: an engine judges each position of the main line, and the findings become notes.

Whatever a review adds is marked with a `%review` command, so that the next one can take it out again and leave the
user's own notes alone: `[%review mistake best=d1d2 glyph]` on a move, and `[%review line 6]` on a variation of six
moves. `verdict.py` describes the first.
"""

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.engines.engine import Engine
from frontend.engines.search import Search
from frontend.game.glyphs import MOVE_GLYPHS
from frontend.game.notes import NO_NOTES, score_value
from frontend.game.rules import NULL_MOVE
from frontend.game.tree import Game, Node
from frontend.protocols.messages import Limit, Request
from frontend.study.accuracy import chances, judgement_for, judgement_of, loss, summarise
from frontend.study.tactics import engine_line, proven_reason
from frontend.study.verdict import verdict_value

_LONGEST_LINE = 8


class Review(QObject):
    progressed = pyqtSignal()
    finished = pyqtSignal()
    """Every position is judged, or the engine has failed."""

    def __init__(self, engine: Engine, game: Game, limit: Limit) -> None:
        super().__init__()
        self.engine = engine
        self.game = game
        self.searches: dict[Node, Search] = {}
        self._limit = limit
        # From the end backwards: the engine's table then knows how each line turned out.
        nodes = [game.root, *game.root.continuation()] if game.root.children else []
        self._waiting = [node for node in nodes if node.children or node.position.outcome() is None]
        self.total = len(self._waiting)
        self._running = False

    def start(self) -> None:
        self._running = True
        self.engine.finished.connect(self._on_judged)
        self.engine.failed.connect(self._end)
        self.engine.new_game()
        QTimer.singleShot(0, self._ask)

    def cancel(self) -> None:
        if self._running:
            self._running = False
            self.engine.finished.disconnect(self._on_judged)
            self.engine.failed.disconnect(self._end)
            self.engine.cancel()

    def _ask(self) -> None:
        if self._running and self._waiting:
            self.engine.search(Search(Request(self._waiting[-1].position, self._limit, lines=1)))
        elif self._running:
            self._end()

    def _on_judged(self, search: Search) -> None:
        self.searches[self._waiting.pop()] = search
        self.progressed.emit()
        self._ask()

    def _end(self) -> None:
        self.cancel()
        self.finished.emit()

    def annotate(self) -> None:
        """Writes what has been found so far, as one undo step."""
        game = self.game
        with game.edit(game.root):
            for node, search in self.searches.items():
                if score := search.score:
                    game.annotate(node, node.notes.with_command("eval", score_value(score)))
            for node in game.root.continuation():
                if node.parent in self.searches:
                    _forget_review(game, node)
                    _judge(game, node, self.searches[node.parent], self.searches.get(node))
            accuracies = zip(game.rules.side_names, summarise(game), strict=True)
            if len(self.searches) == self.total:
                game.set_tags(
                    game.tags | {f"{tag}Accuracy": f"{one.accuracy:.1f}" for tag, one in accuracies if one.accuracy}
                )


def _forget_review(game: Game, node: Node) -> None:
    notes, judgement = node.notes, judgement_of(node)
    if judgement and (notes.command("review") or "").endswith("glyph"):
        notes = notes._replace(glyphs=tuple(glyph for glyph in notes.glyphs if glyph != judgement.value))
    game.annotate(node, notes.with_command("review", None) if judgement else notes)
    for first in node.siblings[1:]:
        line = [first, *first.descendants()]
        notes_on_it = [first.notes.with_command("review", None), *(one.notes for one in line[1:])]
        is_untouched = all(one == NO_NOTES for one in notes_on_it) and game.head not in line
        if is_untouched and first.notes.command("review") == f"line {len(line)}":
            game.remove(first)


def _judge(game: Game, node: Node, search: Search, reply: Search | None) -> None:
    parent, move = node.parent, node.position.move
    before, after = chances(parent) if parent else None, chances(node)
    if parent is None or before is None or after is None or search.move is None or move in (search.move, NULL_MOVE):
        return
    if (judgement := judgement_for(loss(before, after, parent.position.side))) is None:
        return
    notes, mark = node.notes, verdict_value(judgement, search.move, proven_reason(node.position, search, reply))
    if not any(glyph in MOVE_GLYPHS for glyph in notes.glyphs):
        notes, mark = notes._replace(glyphs=(judgement.value, *notes.glyphs)), f"{mark} glyph"
    game.annotate(node, notes.with_command("review", mark))
    if parent.child(search.move) is None:
        line = [one.move for one in engine_line(search)[:_LONGEST_LINE]] or [search.move]
        last = first = game.add(parent, line[0])
        for later in line[1:]:
            last = game.add(last, later)
        game.annotate(first, first.notes.with_command("review", f"line {len(line)}"))
