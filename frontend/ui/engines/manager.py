"""Adding, testing and setting up engines. Each change is saved at once."""

from dataclasses import replace
from pathlib import Path

from PyQt6.QtWidgets import QFileDialog, QFrame, QLineEdit, QListWidget, QScrollArea, QWidget

from frontend.config import settings as keys
from frontend.config.engine_list import HUMAN, PROTOCOLS_OF, EngineSpec
from frontend.config.i18n import say, tr
from frontend.engines.engine import Deadlines, Engine
from frontend.message import PotezaError
from frontend.play.probe import Probe
from frontend.rules import rules_for
from frontend.ui.context import AppContext
from frontend.ui.controls import ElidedLabel, add_row, button, column, label, number_box, plain_label, row
from frontend.ui.dialog import Dialog, form
from frontend.ui.engines.option_form import OptionForm


class EngineManager(Dialog):
    def __init__(self, parent: QWidget, context: AppContext) -> None:
        super().__init__(parent, tr("Engines"))
        self._context = context
        self._engines = context.engines
        self._spec = context.engines.all()[0]
        self._engine: Engine | None = None
        self._second: Engine | None = None
        self._probe: Probe | None = None
        self._is_new = False
        self.form: OptionForm | None = None
        self.names = QListWidget()
        self.names.setAccessibleName(tr("Engines"))
        self.names.setFixedWidth(200)
        self.name = QLineEdit()
        self.name.editingFinished.connect(self._rename)
        self._command = ElidedLabel("muted")
        self.status = plain_label(wrap=True)
        self._options = QScrollArea()
        self._options.setWidgetResizable(True)
        self._options.setFrameShape(QFrame.Shape.NoFrame)
        self._remove = button("Remove", self._forget)
        silence = number_box(1, 86_400, context.settings[keys.SILENCE], unit="s")
        silence.setAccessibleName(tr("A search without a time limit hangs after silence of"))
        silence.setKeyboardTracking(False)
        silence.valueChanged.connect(lambda seconds: context.settings.update({keys.SILENCE: seconds}))

        details = form()
        add_row(details, "Name", row(self.name, button("Test", self.test)))
        add_row(details, "Command", self._command)
        left = column(self.names, row(button("Add…", self._browse), self._remove))
        body = row(left, column(details, self.status, self._options), spacing=14)
        body.setStretch(1, 1)
        self.fill(body, row(label("A search without a time limit hangs after silence of"), silence, None))
        self.resize(780, 540)
        self.names.currentRowChanged.connect(self._on_row)
        self.finished.connect(self._stop)
        self._list()
        self._select(self._spec)

    def add(self, path: Path) -> None:
        """It joins the list once it has answered."""
        self._select(EngineSpec(path.stem, (str(path),)), is_new=True)

    def test(self) -> None:
        self._stop()
        self._engine = Engine(self._spec)
        self._probe = Probe(self._engine, lambda family: rules_for(family).start())
        self._probe.done.connect(self._on_tested)
        self.status.setText(tr("{engine} is thinking…", engine=self._spec.name))
        self._probe.start()

    def _browse(self) -> None:
        if path := QFileDialog.getOpenFileName(self, tr("Choose an engine's program"))[0]:
            self.add(Path(path))

    def _list(self) -> None:
        names = [spec.name for spec in self._engines.all()] + [self._spec.name] * self._is_new
        self.names.blockSignals(True)
        self.names.clear()
        self.names.addItems(names)
        self.names.setCurrentRow(
            len(names) - 1 if self._is_new or self._spec.name not in names else names.index(self._spec.name)
        )
        self.names.blockSignals(False)
        self.name.setText(self._spec.name)
        self._remove.setEnabled(not self._is_new and self._engines.is_own(self._spec))

    def _on_row(self, index: int) -> None:
        if 0 <= index < len(self._engines.all()):
            self._select(self._engines.all()[index])

    def _select(self, spec: EngineSpec, is_new: bool = False) -> None:
        self._stop()
        self._spec, self._is_new, self.form = spec, is_new, None
        self._list()
        self._command.setText(tr("built in") if spec.is_pogon else " ".join(spec.arguments() or spec.command))
        self._options.setWidget(QWidget())
        self.status.setText(tr("{engine} is starting…", engine=spec.name))
        self._engine = Engine(spec)
        self._engine.ready.connect(self._on_ready)
        self._engine.failed.connect(self._on_tested)
        self._engine.start()

    def _stop(self) -> None:
        for engine in filter(None, (self._engine, self._second)):
            engine.close()

    def _on_ready(self) -> None:
        engine = self._engine
        assert engine
        self.status.setText(
            "\n".join(
                [tr("{engine} has started and is ready.", engine=engine.name), *map(say, engine.option_problems[:2])]
            )
        )
        if self._is_new:
            names = (engine.name if number == 1 else f"{engine.name} ({number})" for number in range(1, 1000))
            name = next(name for name in names if self._is_free(name))
            self._spec, self._is_new = replace(self._spec, name=name, protocols=(engine.protocol.name,)), False
            self._save(self._spec)
            self._ask_about_other_games()
        self.form = OptionForm(engine.protocol.options.values(), self._spec.options)
        self.form.changed.connect(self._on_options)
        self.form.pressed.connect(self._press)
        self._options.setWidget(self.form)

    def _ask_about_other_games(self) -> None:
        other = next(names[0] for names in PROTOCOLS_OF.values() if self._spec.protocols[0] not in names)
        self._second = second = Engine(replace(self._spec, protocols=(other,)), Deadlines(handshake=3))
        second.ready.connect(lambda: self._save(replace(self._spec, protocols=(*self._spec.protocols, other))))
        second.ready.connect(second.close)
        second.start()

    def _press(self, name: str) -> None:
        if self._engine:
            self._engine.press(name)

    def _on_tested(self) -> None:
        engine, search = self._engine, self._probe.search if self._probe else None
        if engine and engine.failure:
            self.status.setText(say(engine.failure.message))
        elif engine and search and search.move:
            move = self._context.notation.move(search.request.position.after(search.move))
            verdict = tr(
                "{engine} works: it reached depth {depth} and played {move}.",
                engine=engine.name,
                depth=search.depth,
                move=move,
            )
            self.status.setText("\n".join([verdict, *map(say, engine.option_problems[:2])]))

    def _on_options(self) -> None:
        if self.form and self.form.values() != self._spec.options:
            self._save(replace(self._spec, options=self.form.values()))

    def _is_free(self, name: str) -> bool:
        return bool(name) and name.lower() != HUMAN and self._engines.named(name) is None

    def _rename(self) -> None:
        name = self.name.text().strip()
        if name != self._spec.name and not self._is_new:
            if self._is_free(name):
                self._save(replace(self._spec, name=name))
            else:
                self.status.setText(tr("The name “{name}” is empty or taken.", name=name))

    def _forget(self) -> None:
        self._save(None)
        self._select(self._engines.named(self._spec.name) or self._engines.all()[0])

    def _save(self, spec: EngineSpec | None) -> None:
        try:
            self._engines.save(spec, self._spec.name)
            self._spec = spec or self._spec
        except PotezaError as error:
            self.status.setText(say(error.message))
        self._list()
