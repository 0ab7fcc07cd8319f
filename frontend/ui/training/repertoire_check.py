"""The engine's check of a repertoire as a job, and the list of the unsound moves that it has found."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtWidgets import QFrame, QWidget

from frontend.config.i18n import tr
from frontend.evaluation.inquiry import Priority
from frontend.game.glyphs import glyph_text
from frontend.jobs.job import Job
from frontend.jobs.progress import Progress
from frontend.message import Message, mark
from frontend.study.verdict import judged_text
from frontend.text.notation import Notation
from frontend.training.branches import Branch, Tree, line_to
from frontend.training.soundness import Checked, Fault, check
from frontend.ui.controls import ElidedLabel, column, label, plain_label, row
from frontend.ui.training.section import MOST_LISTED, PADDING
from frontend.ui.training.service import TrainingService
from frontend.ui.widgets.choices import link_button

_LAST_PLIES = 12
_OF_TREE = mark("The check of the repertoire is done. Moves checked: {moves}. Unsound: {faults}.")
_OF_BRANCH = mark("The check covered only the repertoire's chosen branch. Moves checked: {moves}. Unsound: {faults}.")


class RepertoireCheck(Job):
    """It belongs to the service, so it goes on when the Training page is closed."""

    def __init__(self, service: TrainingService, tree: Tree, branch: Branch) -> None:
        super().__init__(None)
        evaluator, self._notices = service.context.evaluator, service.context.notices
        self._summary = _OF_TREE if branch is tree.root else _OF_BRANCH
        steps = check(tree, branch, evaluator.tablebase, self._on_progress)
        self._inquiry = evaluator.start(steps, mark("Repertoire"), self._on_done, self._on_stopped, Priority.SOON)
        self._notices.clear("info", "repertoire check")
        self.setParent(service)
        self.ended.connect(service.changed)
        self.ended.connect(self.deleteLater)
        self._begin()

    def _on_progress(self, done: int, total: int) -> None:
        text = Message("Checking the repertoire: {done} of {total}", done=done, total=total)
        self._report(Progress(text, done / max(1, total)))

    def _on_done(self, checked: Checked) -> None:
        self._notices.inform(Message(self._summary, moves=checked.moves, faults=checked.faults))
        self._succeed(checked)

    def _on_stopped(self, problem: Message | None) -> None:
        if problem:
            self._notices.problem(problem, "repertoire check")
            self._fail(problem)
        else:
            self.cancel()

    def _stop_work(self) -> None:
        self._inquiry.cancel()


class FaultCard(QFrame):
    def __init__(self, notation: Notation, open_move: Callable[[Fault], object]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._notation, self._open_move = notation, open_move
        self._rows: list[QWidget] = []
        self._layout = column(label("Unsound moves", role="title"), margin=PADDING, spacing=8)
        self.setLayout(self._layout)
        self.hide()

    def show_faults(self, faults: list[Fault]) -> None:
        for old in self._rows:
            old.hide()
            old.deleteLater()
        self._rows = [self._row(one) for one in faults[:MOST_LISTED]]
        if more := len(faults[MOST_LISTED:]):
            text = tr("{count} more are marked in the tree.", count=more)
            self._rows.append(plain_label(text, role="muted"))
        for widget in self._rows:
            self._layout.addWidget(widget)
        self.setVisible(bool(faults))

    def _row(self, fault: Fault) -> QWidget:
        notation, position, widget, before = self._notation, fault.way.position, QWidget(), ElidedLabel("muted")
        move = plain_label(notation.numbered(position) + glyph_text((fault.judgement.value,)), role="strong")
        before.setText(" ".join(notation.line(line_to(position)[1:-1][-_LAST_PLIES:])))
        reason = plain_label(judged_text(fault.judgement, fault.better, fault.reasons, notation), wrap=True)
        link = link_button("Open", partial(self._open_move, fault))
        link.setAccessibleDescription(f"{move.text()} {reason.text()}")
        widget.setLayout(column(top := row(move, before, link, spacing=10), reason, spacing=0))
        top.setStretch(1, 1)
        return widget
