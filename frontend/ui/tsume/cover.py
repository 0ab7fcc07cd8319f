"""Stands in the place of a tsume's notation, and tells the task without the solution."""

from collections.abc import Callable

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QWidget

from frontend.config.i18n import say
from frontend.study.tsume import solution_of
from frontend.ui.controls import column, flat_button, plain_label, row
from frontend.ui.language import follow
from frontend.ui.tab_model import TabModel
from frontend.ui.tsume.solving import task_of


class Cover(QWidget):
    def __init__(self, model: TabModel, uncover: Callable[[], object]) -> None:
        super().__init__()
        self._model = model
        self.task = plain_label(role="title", wrap=True)
        self.task.setAlignment(Qt.AlignmentFlag.AlignCenter)
        link = flat_button("Show the solution", uncover)
        link.setProperty("role", "link")
        self.setLayout(column(None, self.task, row(None, link, None), None, margin=8, spacing=6))
        model.replaced.connect(self._show_task)
        follow(self, self._show_task)

    def _show_task(self) -> None:
        game = self._model.game
        self.task.setText(say(task_of(game.root.position, solution_of(game))))
