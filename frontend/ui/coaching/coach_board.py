"""The board on which the coach's lines are played. It lies exactly over the game's own while a question is open."""

from PyQt6.QtCore import QEvent, QObject

from frontend.config import settings as keys
from frontend.drawing.scene import Scene
from frontend.game.rules import Square
from frontend.ui.board.view import BoardView
from frontend.ui.coaching.why import Why


class CoachBoard(BoardView):
    def __init__(self, why: Why, beneath: BoardView) -> None:
        super().__init__(why.model.look)
        self._why, self._beneath, model = why, beneath, why.model
        self.setParent(beneath)
        self.setAutoFillBackground(True)
        self.hide()
        self.squares.create()
        beneath.installEventFilter(self)
        self.gestured.connect(lambda gesture: model.notices.attempt(lambda: why.try_move(gesture.move)))
        self.refused.connect(self._explain_refusal)
        self.wheeled.connect(why.step)
        for signal in (why.changed, model.changed, model.context.settings_changed):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def is_in_use(self) -> bool:
        """Whether a move is being made here, for which the board needs the keys itself."""
        return bool(self.selected or self.squares.cursor or self.chooser.is_open)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() is QEvent.Type.Resize:
            self.setGeometry(self._beneath.rect())
        return False

    def _refresh(self) -> None:
        why, model = self._why, self._why.model
        if why.is_open:
            self.set_look(model.look)
            if self.flipped != model.flipped:
                self.set_flipped(model.flipped)
            if self.isHidden():  # The first move slides from the position that the game's board shows.
                self.animates = False
                self.setGeometry(self._beneath.rect())
                self.set_scene(self._beneath.scene)
                self.raise_()
            self.animates, position = model.context.settings[keys.ANIMATION], why.position
            gestures = () if position.outcome() else tuple(position.gestures())
            self.set_scene(Scene.of(position)._replace(gestures=gestures, shapes=tuple(why.shapes)))
        self._beneath.setFocusProxy(self if why.is_open else None)
        self.setVisible(why.is_open)

    def _explain_refusal(self, origin: Square, target: Square | None) -> None:
        if reason := self._why.position.refusal(origin, target):
            self._why.model.notices.problem(reason, key="move")
