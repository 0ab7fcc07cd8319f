"""Ties a board to its tab: what it shows, what its gestures do, and premoves."""

from PyQt6.QtCore import QObject

from frontend.config import settings as keys
from frontend.drawing.scene import Scene, Shape
from frontend.drawing.shapes import shapes_in, with_toggled
from frontend.game.rules import Gesture, Position, Square
from frontend.text.scores import source_text
from frontend.ui.board.eval_bar import EvalBar
from frontend.ui.board.view import BoardView
from frontend.ui.controls import plain_tip
from frontend.ui.tab_model import TabModel


class BoardController(QObject):
    def __init__(self, model: TabModel, view: BoardView, bar: EvalBar) -> None:
        super().__init__(view)
        self._model = model
        self._view = view
        self._bar = bar
        self._premove: Gesture | None = None
        self._premove_in: Position | None = None
        """The position in which the premove was made. It is meant for the very next move, and not for a take-back."""
        self._shown: object = None
        view.gestured.connect(self._on_gesture)
        view.cancelled.connect(self._drop_premove)
        view.refused.connect(self._explain)
        view.drawn.connect(self._draw)
        view.wheeled.connect(model.step)
        for signal in (model.changed, model.advice_changed, model.context.settings_changed):
            signal.connect(self.refresh)
        model.moved.connect(self._on_moved)
        self.refresh()

    def refresh(self) -> None:
        model, view = self._model, self._view
        driver, position = model.driver, model.driver.position
        if not (driver.is_at_head and driver.is_live and self._premove_in in (position, position.parent)):
            self._premove = None
        view.animates = model.context.settings[keys.ANIMATION]
        view.set_look(model.look)
        if view.flipped != model.flipped:
            view.set_flipped(model.flipped)
        shapes, premove = tuple(self._shapes(position)), self._premove[:2] if self._premove else ()
        if (shown := (position, driver.can_move, driver.can_premove, shapes, premove)) != self._shown:
            self._shown = shown
            gestures = position.gestures() if driver.can_move else position.premoves() if driver.can_premove else []
            view.set_scene(Scene.of(position)._replace(gestures=tuple(gestures), premove=premove, shapes=shapes))
        self._show_score()

    def _shapes(self, position: Position) -> list[Shape]:
        model, node = self._model, self._model.cursor
        spans = [(position.span(move), colour) for move, colour in model.driver.arrows]
        shapes = model.advice(position)
        if node.notes.comments:
            shapes += shapes_in(node.notes, model.rules.grid)
            if node.parent and node.notes.command("review"):
                from frontend.study.verdict_shapes import verdict_shapes

                shapes += verdict_shapes(node)
        shapes += [Shape(*span, colour) for span, colour in spans if span]
        return sorted(shapes, key=lambda shape: shape.sign)  # A badge lies on top of the arrows.

    def _show_score(self) -> None:
        model, node = self._model, self._model.cursor
        may_show = model.shows_scores
        score = model.live_score or (node.notes.score if may_show else None)
        is_scored = score or (may_show and node.parent and node.parent.notes.score)
        outcome = node.position.outcome() if is_scored and not node.children else None
        self._bar.show_score(score, outcome, model.flipped, node.position)
        self._bar.setToolTip(plain_tip(source_text(node)) if may_show and not model.live_score else "")

    def _on_gesture(self, gesture: Gesture) -> None:
        self._premove = gesture if self._model.driver.can_premove else None
        self._premove_in = self._model.driver.position
        if self._premove:
            self.refresh()
        else:
            self._model.submit_move(gesture.move)

    def _draw(self, shape: Shape) -> None:
        model = self._model
        if model.driver.permissions.edit:
            model.document.annotate(with_toggled(model.cursor.notes, model.rules.grid, shape))

    def _explain(self, origin: Square, target: Square | None) -> None:
        driver = self._model.driver
        if driver.can_move and (reason := driver.position.refusal(origin, target)):
            self._model.notices.problem(reason, key="move")

    def _drop_premove(self) -> None:
        if self._premove:
            self._premove = None
            self.refresh()

    def _on_moved(self, position: Position) -> None:
        if (premove := self._premove) and self._model.driver.can_move:
            self._drop_premove()
            self._model.driver.submit_move(premove.move)
