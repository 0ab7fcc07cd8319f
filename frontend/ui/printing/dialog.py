"""The choices for a handout, beside its preview."""

from collections.abc import Sequence

from PyQt6.QtCore import QSize
from PyQt6.QtWidgets import QDialogButtonBox, QFormLayout, QLayout, QLineEdit, QWidget

from frontend.config import settings as keys
from frontend.config.i18n import say, tr, tr_n
from frontend.message import PotezaError, mark
from frontend.study.handout.choices import Bottom, Choices
from frontend.ui.context import AppContext
from frontend.ui.controls import add_row, button, check_box, column, combo_box, label, plain_label, row, select
from frontend.ui.dialog import Dialog, ask, form, room_for
from frontend.ui.printing.job import HandoutJob
from frontend.ui.printing.material import Material, Order
from frontend.ui.printing.preview import Preview

_PARTS = {
    "solutions": mark("Solutions"),
    "tasks": mark("Tasks under the diagrams"),
    "comments": mark("Comments"),
    "variations": mark("Variations"),
    "verdicts": mark("The review's verdicts"),
    "diagrams": mark("Diagrams"),
    "arrows": mark("Arrows and circles"),
}
"""The keys are fields of `Choices`."""
_OF_WORKSHEETS, _OF_GAMES = ("solutions", "tasks"), ("diagrams", "arrows")
_SIZE = QSize(860, 740)
_CHOICES_WIDTH, _PAPER_WIDTH = 320, 200


class PrintDialog(Dialog):
    def __init__(
        self,
        window: QWidget,
        context: AppContext,
        material: Material,
        is_worksheet: bool = False,
        first_rows: Sequence[tuple[str, QWidget | QLayout]] = (),
    ) -> None:
        """`first_rows` are the fields with which a subclass chooses the material."""
        super().__init__(window, tr("Print") if material.games or material.text else tr("Worksheet"), tr("Print…"))
        self._window, self._context, self._material = window, context, material
        self.preview, self.status = Preview(context.settings), plain_label(role="muted", wrap=True)
        self.kind = combo_box([(tr("Games with their notes"), False), (tr("Worksheet"), True)], is_worksheet)
        self.title = QLineEdit(material.title)
        self.title.setMaxLength(80)
        bottoms = tr("White or Sente"), tr("Black or Gote"), tr("The side to move")
        self.bottom = combo_box(zip(bottoms, (one.value for one in Bottom), strict=True))
        self.paper = combo_box([(paper.capitalize(), paper) for paper in keys.PAPERS], context.settings[keys.PAPER])
        self.orientation = combo_box([(tr("Portrait"), False), (tr("Landscape"), True)])
        self.parts = {name: check_box(text, True) for name, text in _PARTS.items()}
        self._form = form()
        if material.text:
            self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        rows = [*first_rows, (mark("Layout"), self.kind), (mark("Title"), self.title)]
        rows += (mark("At the bottom"), self.bottom), (mark("Paper"), self.paper)
        for text, field in (*rows, (mark("Orientation"), self.orientation)):
            add_row(self._form, text, field)
        self._form.setRowVisible(self.kind, material.games is not None)
        self._form.setRowVisible(self.bottom, not material.text)
        side, include = QWidget(), label("Include", role="strong")
        side.setLayout(column(self._form, include, *self.parts.values(), None, self.status))
        side.setFixedWidth(_PAPER_WIDTH if material.text else _CHOICES_WIDTH)
        self.fill(row(side, self.preview, spacing=14))
        self.save = button("Save as PDF or web page…", lambda: self._job().ask_to_save(self, self._close))
        self.buttons.addButton(self.save, QDialogButtonBox.ButtonRole.ActionRole)
        self.resize(_SIZE.boundedTo(room_for(window)))
        self.kind.currentIndexChanged.connect(self._on_kind)
        self.paper.currentIndexChanged.connect(lambda: context.notices.attempt(self._keep_paper))
        for box in (self.bottom, self.paper, self.orientation):
            box.currentIndexChanged.connect(self._refresh)
        for signal in (self.title.textChanged, *(one.toggled for one in self.parts.values())):
            signal.connect(self._refresh)
        self.preview.changed.connect(self._describe)
        self.finished.connect(self.preview.stop)
        self._on_kind()
        for widget in (include, *self.parts.values()) if material.text else ():
            widget.hide()

    def present(self) -> None:
        ask(self, self._context.notices)

    @property
    def order(self) -> Order:
        parts = {name: box.isChecked() for name, box in self.parts.items()}
        material = self._material._replace(title=self.title.text())
        choices = Choices(Bottom(self.bottom.currentData()), **parts)
        return Order(material, choices, self.kind.currentData(), self.orientation.currentData())

    def set_material(self, material: Material) -> None:
        """A title that the user has typed stays."""
        self._material = material
        if not self.title.isModified():
            self.title.setText(material.title)
        self._refresh()

    def why_empty(self) -> str:
        """Returns what is shown in place of the pages of a worksheet that has no exercise."""
        return ""

    def accept(self) -> None:
        """The dialog stays until the printer has been chosen, so that going back loses no choice."""
        try:
            self._job().ask_to_print(self, self._close)
        except PotezaError as error:
            self.status.setText(say(error.message))

    def _close(self) -> None:
        super().accept()

    def _job(self) -> HandoutJob:
        return HandoutJob(self._window, self._context, self.order)

    def _keep_paper(self) -> None:
        self._context.settings[keys.PAPER] = self.paper.currentData()

    def _on_kind(self) -> None:
        is_worksheet = self.kind.currentData()
        select(self.bottom, (Bottom.MOVER if is_worksheet else Bottom.FIRST).value)
        self._form.setRowVisible(self.title, is_worksheet)
        for name in (*_OF_WORKSHEETS, *_OF_GAMES):
            self.parts[name].setHidden((name in _OF_WORKSHEETS) != is_worksheet)
        self.parts["verdicts"].setHidden(self._material.games is None)
        self._refresh()

    def _refresh(self) -> None:
        if self._material.games or self._material.problems or self._material.text:
            self.preview.show_order(self.order)
        else:
            self.preview.refuse(self.why_empty())

    def _describe(self) -> None:
        preview, count = self.preview, len(self.preview.pages)
        all_pages = tr_n("{count} page", "{count} pages", count)
        pages = all_pages if preview.is_complete else tr("Pages so far: {count}", count=count)
        remarks = filter(None, (self._material.remark, *map(say, preview.warnings[-2:]), pages))
        self.status.setText("\n".join(remarks) if count else "")
        for widget in (self.confirm, self.save):
            widget.setEnabled(not preview.has_failed)
