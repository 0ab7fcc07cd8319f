"""The panel of deep analysis: its buttons, its progress, and the candidates with their backed-up scores."""

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QFrame, QMenu, QProgressBar, QScrollArea, QToolButton, QWidget

from frontend.config import settings as keys
from frontend.config.i18n import say, tr
from frontend.game.rules import Position
from frontend.game.tree import Node
from frontend.required import required
from frontend.study.deep_notes import is_start, read_tree
from frontend.study.deep_tree import Branch
from frontend.text.numbers import seconds_text
from frontend.ui.analysis.deep_runner import DeepRunner
from frontend.ui.controls import ElidedLabel, button, column, icon_button, plain_label, row
from frontend.ui.engine_lines.line_pointer import LinePointer
from frontend.ui.engine_lines.lines_view import LinesView
from frontend.ui.engine_lines.menus import add_choices
from frontend.ui.engine_lines.search_model import SearchModel
from frontend.ui.language import follow
from frontend.ui.tab_model import TabModel

_SECONDS = (0.5, 1, 2, 5, 15, 60, 300)
_LINES = (1, 2, 3, 4, 5)
_POSITIONS = (10, 30, 100, 300, 1000)
_STEPS = 1000


class DeepPanel(QWidget):
    def __init__(self, model: TabModel) -> None:
        super().__init__()
        self._model, self._settings = model, model.context.settings
        self.runner = DeepRunner(model)
        self._starts: list[Node] | None = None
        """The moves from which the game has an analysis. It is `None` until they have been looked for."""
        self._read: tuple[Node, Branch] | None = None
        self._subject: Node | None = None
        self.title, self.status = ElidedLabel("strong"), ElidedLabel("muted")
        self.about = plain_label(role="muted", wrap=True)
        self.search = SearchModel(model.context.notation)
        self.lines = LinesView(self.search)
        self.lines.chosen.connect(self._show_line)
        LinePointer(self.lines, self.lines.move_at, self.search, model).chosen.connect(self._show_line)
        self.start = button("Start here", lambda: self._start(model.cursor))
        self.resume = button("Go deeper", lambda: self._start(self._subject or model.cursor))
        self.stop = button("Stop", self._finish)
        self._bar = QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setRange(0, _STEPS)
        self._choices, self._menu = icon_button("more", "Time and size", lambda: None), QMenu(self)
        self._choices.setMenu(self._menu)
        self._choices.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._menu.aboutToShow.connect(self._fill_menu)
        heading = row(self.title, self.status)
        controls = row(self.stop, self.resume, self.start, self._bar, None, self._choices)
        controls.setStretchFactor(self._bar, 100)
        text = row(self.about)
        for part in (heading, controls, text):
            part.setContentsMargins(7, 0, 4, 0)
        heading.setStretch(1, 1)
        self.title.fit_text()
        self.status.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        body, area = QWidget(), QScrollArea()
        body.setLayout(column(heading, self.lines, text, None, spacing=3))
        area.setWidget(body)
        area.setWidgetResizable(True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setMinimumHeight(1)
        for plain in (body, required(area.viewport())):
            plain.setAutoFillBackground(False)
        self.setLayout(column(controls, area, margin=2, spacing=3))
        for signal in (model.tree_changed, model.replaced):
            signal.connect(self._forget)
        for signal in (model.changed, self.runner.changed, model.context.settings_changed):
            signal.connect(self._refresh)
        follow(self, self._refresh)

    def showEvent(self, event: QShowEvent | None) -> None:
        self._refresh()

    def _start(self, node: Node) -> None:
        """The pressed button is about to go, and Qt would hand its focus to the button that opens a new tab."""
        self._model.board_wanted.emit()
        self._model.notices.attempt(partial(self.runner.start, node))

    def _finish(self) -> None:
        self._model.board_wanted.emit()
        self.runner.finish()

    def _forget(self) -> None:
        self._starts = self._read = None

    def _nearest_start(self) -> Node | None:
        """Returns the start of the analysis that the move on show belongs to or, failing that, of any other."""
        game, cursor = self._model.game, self._model.cursor
        if self._starts is None:
            nodes = game.root, *game.root.descendants()
            self._starts = [one for one in nodes if "start" in "".join(one.notes.comments) and is_start(one)]

        def is_on_the_way(start: Node) -> bool:
            passed = game.ancestor(cursor, start.ply)
            return passed is not None and _is_same_move(passed, start)

        return max(self._starts, key=lambda start: (is_on_the_way(start), start.ply), default=None)

    def _tree_at(self, node: Node) -> Branch:
        if self._read is None or self._read[0] is not node:
            self._read = node, read_tree(node)
        return self._read[1]

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        model, job = self._model, self.runner.job
        self._subject = node = (self.runner.node or self._nearest_start()) if model.may_help else None
        root = (job.root if job else self._tree_at(node)) if node else None
        may_start = model.may_help and model.driver.permissions.edit
        self.start.setVisible(not job and not (node and _is_same_move(node, model.cursor)))
        self.start.setEnabled(may_start and model.cursor.position.outcome() is None)
        self.resume.setVisible(bool(node and not job))
        self.resume.setEnabled(may_start)
        self._choices.setVisible(not job)
        for widget in (self.stop, self._bar):
            widget.setVisible(bool(job))
        for part in (self.title, self.status, self.lines):
            part.setVisible(bool(root))
        self.about.setText(self._about(bool(root)))
        self.search.show_known(root.as_evaluation() if root else None, False)
        if node and root:
            move = model.context.notation.numbered(node.position) if node.parent else ""
            self.title.setText(tr("After {move}", move=move) if move else tr("From the start"))
            self.lines.set_count(max(len(root.children), job.plan.lines if job else 1))
            self.status.setText(
                say(job.progress.text) if job else tr("Positions searched: {count}", count=root.count_searched())
            )
            self._bar.setValue(round(_STEPS * (job.progress.share or 0)) if job else 0)

    def _about(self, has_tree: bool) -> str:
        settings, job = self._settings, self.runner.job
        if problem := self._model.no_help:
            return say(problem)
        if job and job.tries_each_move:
            return tr("This engine gives one line at a time, so each move is tried in turn, which takes longer.")
        if job:
            return tr("The variations are added to the game when it ends or you stop it.")
        plan = tr(
            "Positions: {positions}, each for {time}. Moves in each: {lines}.",
            positions=settings[keys.DEEP_POSITIONS],
            time=seconds_text(settings[keys.DEEP_SECONDS]),
            lines=settings[keys.DEEP_LINES],
        )
        purpose = tr("The engine grows a tree of the best lines from this position, and adds it as variations.")
        return plan if has_tree else f"{purpose} {plan}"

    def _show_line(self, line: list[Position]) -> None:
        if self._subject and self._model.driver.permissions.edit:
            self._model.document.go_to(self._subject)
            self._model.document.add_line([position.move for position in line])

    def _fill_menu(self) -> None:
        settings, menu = self._settings, self._menu
        menu.clear()
        times = {seconds_text(one): partial(settings.update, {keys.DEEP_SECONDS: float(one)}) for one in _SECONDS}
        add_choices(menu, tr("Time for a position"), times, seconds_text(settings[keys.DEEP_SECONDS]))
        for title, key, counts in (
            (tr("Moves in each position"), keys.DEEP_LINES, _LINES),
            (tr("Positions"), keys.DEEP_POSITIONS, _POSITIONS),
        ):
            items = {str(count): partial(settings.update, {key: count}) for count in counts}
            add_choices(menu, title, items, str(settings[key]))


def _is_same_move(one: Node, other: Node) -> bool:
    return one is other or (one.parent is other.parent and one.position.move == other.position.move)
