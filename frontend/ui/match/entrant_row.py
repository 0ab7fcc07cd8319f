"""One engine of a match: which it is, its limit, and its options."""

from typing import Any

from PyQt6 import sip
from PyQt6.QtWidgets import QComboBox, QFrame, QLineEdit, QScrollArea, QWidget

from frontend.config.engine_list import EngineSpec
from frontend.config.i18n import say, tr
from frontend.engines.engine import Engine
from frontend.match.match_file import TERMS, entrant_from
from frontend.match.spec import DEFAULT_CONTROL, Entrant
from frontend.message import PotezaError, mark
from frontend.ui.context import AppContext
from frontend.ui.controls import button, combo_box, plain_label, plain_tip, select
from frontend.ui.dialog import Dialog
from frontend.ui.engines.option_form import OptionForm
from frontend.ui.language import follow, keep
from frontend.ui.widgets.choices import kept_combo_box

_LIMITS = {
    "tc": (mark("Clock: seconds+increment"), str(DEFAULT_CONTROL)),
    "movetime": (mark("Seconds a move"), "0.1"),
    "depth": (mark("Depth"), "6"),
    "nodes": (mark("Nodes"), "20000"),
}


class _OptionsDialog(Dialog):
    def __init__(self, parent: QWidget, spec: EngineSpec, family: str) -> None:
        super().__init__(parent, spec.name, tr("OK"))
        self.form: OptionForm | None = None
        self._engine = Engine(spec, family=family)
        self._area = QScrollArea()
        self._area.setWidgetResizable(True)
        self._area.setFrameShape(QFrame.Shape.NoFrame)
        self._area.setWidget(plain_label(tr("{engine} is starting…", engine=spec.name)))
        self.fill(self._area)
        self.resize(480, 480)
        self._engine.ready.connect(self._on_ready)
        self._engine.failed.connect(lambda failure: self._area.setWidget(plain_label(say(failure.message), wrap=True)))
        self.finished.connect(self._engine.close)
        self._engine.start()

    def _on_ready(self) -> None:
        self.form = OptionForm(self._engine.protocol.options.values(), self._engine.spec.options)
        self._area.setWidget(self.form)


class EntrantRow:
    def __init__(self, parent: QWidget, context: AppContext, family: str, above: "EntrantRow | None") -> None:
        self._parent = parent
        self._engines = context.engines
        self.options: dict[str, str] = {}
        self._family = family
        self.engine = combo_box((spec.name, spec.name) for spec in context.engines.installed(family))
        self.engine.setMinimumContentsLength(8)  # It gets all the width that the other fields leave.
        if above and (strongest := context.engines.strongest(family).name) != above.engine.currentData():
            select(self.engine, strongest)
        self.kind: QComboBox = kept_combo_box(
            mark("Limit"),
            lambda: [(tr(title), name) for name, (title, _) in _LIMITS.items()],
            above and above.kind.currentData(),
        )
        self.kind.setMinimumContentsLength(18)
        self.value: QLineEdit = QLineEdit(above.value.text() if above else _LIMITS["tc"][1])
        self.value.setFixedWidth(70)
        self._button = button("Options…", self._edit_options)
        self.remove = button("Remove", lambda: None)
        self.widgets = self.engine, self.kind, self.value, self._button, self.remove
        keep(self.engine, self.engine.setAccessibleName, "Engine")
        keep(self.value, self.value.setAccessibleName, "Value")
        follow(self._button, lambda: self._set_options(self.options))
        self.engine.activated.connect(lambda: self._set_options({}))
        self.kind.activated.connect(lambda: self.value.setText(_LIMITS[self.kind.currentData()][1]))
        self._above = self.kind.currentData(), self.value.text()
        if above:
            above.kind.currentIndexChanged.connect(lambda: self._follow(above))
            above.value.textChanged.connect(lambda: self._follow(above))

    def offer(self, family: str) -> None:
        """Lists the engines that play this family of games."""
        before = self._family, self.engine.currentData()
        self._family = family
        self.engine.clear()
        for spec in self._engines.installed(family):
            self.engine.addItem(spec.name, spec.name)
        select(self.engine, before[1])
        if (family, self.engine.currentData()) != before:
            self._set_options({})

    def entrant(self) -> Entrant:
        kind = self.kind.currentData()
        fields: dict[str, Any] = {"engine": self.engine.currentData(), "options": self.options}
        try:
            return entrant_from(fields | {kind: TERMS[kind](self.value.text())})
        except PotezaError as error:
            raise PotezaError("{place}: {problem}", place=self.engine.currentText(), problem=error.message) from None

    def _follow(self, above: "EntrantRow") -> None:
        """A limit follows the one above until it is given a value of its own."""
        if not sip.isdeleted(self.kind) and self._above == (self.kind.currentData(), self.value.text()):
            self._above = above.kind.currentData(), above.value.text()
            self.kind.setCurrentIndex(above.kind.currentIndex())
            self.value.setText(above.value.text())

    def _edit_options(self) -> None:
        spec = self._engines.find(self.engine.currentData())
        spec = spec.in_protocol(spec.protocol_for(self._family))
        dialog = _OptionsDialog(self._parent, spec.with_options(self.options), self._family)

        def keep() -> None:
            if dialog.form:
                self._set_options(dialog.form.differences_from(spec.options))

        dialog.accepted.connect(keep)
        dialog.open()

    def _set_options(self, options: dict[str, str]) -> None:
        self.options = options
        self._button.setText(tr("Options…") + (f" ({len(options)})" if options else ""))
        self._button.setToolTip("".join(plain_tip(f"{name} = {value}") for name, value in options.items()))
