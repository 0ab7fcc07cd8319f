"""Reviewing a game: an engine judges each position of the main line, and the findings become notes.

Whatever a review adds is marked, so that the next one can take it out again and leave all other notes alone.
`[%judged 0.31 eval]` is its score, with `eval` if it wrote the `%eval` too. `[%review mistake best=d1d2 glyph]` is its
verdict on a move, which `verdict.py` describes. A variation of six moves has `[%review line 6]` on its first move and
`[%review end]` on its last. `[%review accuracy 91.2 -]`, before the first move, repeats the tags that it wrote.
"""

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.engines.engine import Engine
from frontend.engines.search import Search
from frontend.evaluation.evaluation import Evaluation
from frontend.game.glyphs import MOVE_GLYPHS
from frontend.game.notes import NO_NOTES, Notes, score_value
from frontend.game.rules import NULL_MOVE
from frontend.game.tree import Game, Node
from frontend.protocols.messages import Limit, Request
from frontend.study.accuracy import chances, judgement_for, judgement_of, loss, summarise
from frontend.study.tactics import engine_line, proven_reason
from frontend.study.verdict import verdict_value

_LONGEST_LINE = 8
_NOT_OURS = "-"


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
            _adopt_unmarked_review(game)
            for node, search in self.searches.items():
                if score := search.score:
                    game.annotate(node, _with_score(node.notes, score_value(score)))
            for node in game.root.continuation():
                if node.parent in self.searches:
                    _forget_review(game, node)
                    _judge(game, node, self.searches[node.parent], self.searches.get(node))
            if self.searches and len(self.searches) == self.total:
                _write_accuracies(game)


def _with_score(notes: Notes, value: str) -> Notes:
    """Adds the review's score. It becomes the `%eval` too, unless someone else has written that."""
    old = notes.command("eval")
    if old is None or notes.command("judged") == f"{old} eval":
        return notes.with_command("eval", value).with_command("judged", f"{value} eval")
    return notes.with_command("judged", value)


def _accuracies(game: Game) -> dict[str, str]:
    """Returns both sides' accuracy tags, as the game's scores give them. A side that has none gets a dash."""
    pairs = zip(game.rules.side_names, summarise(game), strict=True)
    return {f"{side}Accuracy": f"{one.accuracy:.1f}" if one.accuracy else _NOT_OURS for side, one in pairs}


def _write_accuracies(game: Game) -> None:
    mark = (game.root.notes.command("review") or "").split()
    earlier = mark[1:] if len(mark) == 3 and mark[0] == "accuracy" else [_NOT_OURS, _NOT_OURS]
    written = {
        tag: value if game.tags.get(tag, old) == old else _NOT_OURS
        for (tag, value), old in zip(_accuracies(game).items(), earlier, strict=True)
    }
    game.set_tags(game.tags | {tag: value for tag, value in written.items() if value != _NOT_OURS})
    game.annotate(game.root, game.root.notes.with_command("review", " ".join(["accuracy", *written.values()])))


def _adopt_unmarked_review(game: Game) -> None:
    """Marks the notes of a review by an earlier release, which marked neither its scores nor the ends of its lines.

    That review replaced every score. It is known by its accuracy tags, which are just what those scores give.
    """
    nodes = list(game.main_line)
    if any(node.notes.command("judged") for node in nodes):
        return
    for first in (first for node in nodes for first in node.children[1:]):
        last = first.end()
        if last is not first and first.notes.command("review") == f"line {last.ply - first.ply + 1}":
            game.annotate(last, last.notes.with_command("review", "end"))
    accuracies = {tag: value for tag, value in _accuracies(game).items() if value != _NOT_OURS}
    if accuracies and accuracies.items() <= game.tags.items():
        for node in nodes:
            if (score := node.notes.score) and node.notes.command("eval") == score_value(score):
                game.annotate(node, node.notes.with_command("judged", f"{score_value(score)} eval"))
        mark = " ".join(["accuracy", *_accuracies(game).values()])
        game.annotate(game.root, game.root.notes.with_command("review", mark))


def _forget_review(game: Game, node: Node) -> None:
    notes, judgement = node.notes, judgement_of(node)
    if judgement and (notes.command("review") or "").endswith("glyph"):
        notes = notes._replace(glyphs=tuple(glyph for glyph in notes.glyphs if glyph != judgement.value))
    game.annotate(node, notes.with_command("review", None) if judgement else notes)
    for first in node.siblings[1:]:
        line = [first, *first.descendants()]
        is_untouched = all(one.notes.with_command("review", None) == NO_NOTES for one in line) and game.head not in line
        has_own_end = len(line) == 1 or line[-1].notes.command("review") == "end"
        if is_untouched and has_own_end and first.notes.command("review") == f"line {len(line)}":
            game.remove(first)


def _judge(game: Game, node: Node, search: Search, reply: Search | None) -> None:
    parent, move = node.parent, node.position.move
    before, after = chances(parent) if parent else None, chances(node)
    if parent is None or before is None or after is None or search.move is None or move in (search.move, NULL_MOVE):
        return
    if (judgement := judgement_for(loss(before, after, parent.position.side))) is None:
        return
    notes, mark = (
        node.notes,
        verdict_value(
            judgement,
            search.move,
            proven_reason(node.position, Evaluation.of(search), Evaluation.of(reply) if reply else None),
        ),
    )
    if not any(glyph in MOVE_GLYPHS for glyph in notes.glyphs):
        notes, mark = notes._replace(glyphs=(judgement.value, *notes.glyphs)), f"{mark} glyph"
    game.annotate(node, notes.with_command("review", mark))
    if parent.child(search.move) is None:
        line = [one.move for one in engine_line(search)[:_LONGEST_LINE]] or [search.move]
        last = first = game.add(parent, line[0])
        for later in line[1:]:
            last = game.add(last, later)
        game.annotate(last, last.notes.with_command("review", "end"))
        game.annotate(first, first.notes.with_command("review", f"line {len(line)}"))
