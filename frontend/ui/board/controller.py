"""Ties the board to the session: what it shows, what its gestures do, premoves and the sound of a move."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from frontend.config import settings as keys
from frontend.drawing.scene import Scene, Shape
from frontend.drawing.shapes import shapes_in
from frontend.game.rules import Gesture, Position, Square
from frontend.game.tree import Node
from frontend.ui.board.view import BoardView
from frontend.ui.context import AppContext

if TYPE_CHECKING:
    from frontend.ui.sound import Sounds


class BoardController(QObject):
    flipped = pyqtSignal()

    def __init__(self, context: AppContext, view: BoardView) -> None:
        super().__init__(view)
        self._context = context
        self._session = context.session
        self.view = view
        self._premove: Gesture | None = None
        self._advice: dict[str, tuple[Position, list[Shape]]] = {}
        self._sounds: Sounds | None = None
        view.gestured.connect(self._on_gesture)
        view.cancelled.connect(self._drop_premove)
        view.refused.connect(self._explain)
        self._session.changed.connect(self.refresh)
        self._session.moved.connect(self._on_moved)
        context.settings_changed.connect(self.refresh)

    def set_flipped(self, flipped: bool) -> None:
        self.view.set_flipped(flipped)
        self.flipped.emit()

    def advise(self, source: str, position: Position, arrows: list[Shape]) -> None:
        """Arrows that are no part of the game. They show only in the position that they are about."""
        if self._advice.get(source) != (position, arrows):
            self._advice[source] = position, arrows
            self.refresh()

    def refresh(self) -> None:
        session, position = self._session, self._session.node.position
        if not (session.at_head and session.is_live):
            self._premove = None
        gestures = position.gestures() if session.can_move else position.premoves() if session.can_premove else []
        advice = [arrow for about, arrows in self._advice.values() if about is position for arrow in arrows]
        advice += shapes_in(session.node.notes, position.rules.grid)
        self.view.animates = self._context.settings[keys.ANIMATION]
        self.view.set_look(self._context.look)
        premove = (self._premove.origin, self._premove.target) if self._premove else ()
        self.view.set_scene(
            replace(Scene.of(position), gestures=tuple(gestures), premove=premove, shapes=tuple(advice))
        )

    def _on_gesture(self, gesture: Gesture) -> None:
        self._premove = gesture if self._session.can_premove else None
        if self._premove:
            self.refresh()
        else:
            self._session.play(gesture.move)

    def _explain(self, origin: Square, target: Square | None) -> None:
        if self._session.can_move and (reason := self._session.node.position.refusal(origin, target)):
            self._context.notices.problem(reason, key="move")

    def _drop_premove(self) -> None:
        if self._premove:
            self._premove = None
            self.refresh()

    def _on_moved(self, node: Node) -> None:
        if self._context.settings[keys.SOUND] and node.parent:
            before = node.parent.position
            captures = any(gesture.captures for gesture in before.gestures() if gesture.move == node.position.move)
            QTimer.singleShot(0 if self._sounds else 200, lambda: self._knock("capture" if captures else "move"))
        if (premove := self._premove) and self._session.can_move:
            self._drop_premove()
            self._session.play(premove.move)

    def _knock(self, kind: str) -> None:
        from frontend.ui.sound import Sounds

        self._sounds = self._sounds or Sounds(self)
        self._sounds.play(kind)
