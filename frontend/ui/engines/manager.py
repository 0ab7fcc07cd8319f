"""Adding, testing and setting up engines. Each change is saved at once."""

from dataclasses import replace
from pathlib import Path

from PyQt6.QtCore import QSignalBlocker, Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QFileDialog, QFrame, QLineEdit, QListWidget, QScrollArea, QWidget

from frontend.config import settings as keys
from frontend.config.commands import as_line, command_for, from_line
from frontend.config.engine_list import HUMAN, MOST_START_SECONDS, PROTOCOLS_OF, EngineSpec
from frontend.config.i18n import say, tr
from frontend.engines.engine import Deadlines, Engine
from frontend.message import PotezaError, mark
from frontend.play.probe import Probe
from frontend.rules import rules_for
from frontend.ui.context import AppContext
from frontend.ui.controls import add_row, button, column, combo_box, label, number_box, plain_label, row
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
        self.command = QLineEdit()
        self.command.setPlaceholderText("java -jar Engine.jar")
        self.command.editingFinished.connect(self._on_command)
        self.folder = QLineEdit()
        self.folder.editingFinished.connect(self._on_folder)
        self.start_seconds = number_box(0, MOST_START_SECONDS, 0, unit="s", zero=mark("As needed"))
        self.start_seconds.setKeyboardTracking(False)
        self.start_seconds.valueChanged.connect(self._on_start_seconds)
        self.protocol = combo_box(())
        self.protocol.setAccessibleName(tr("Options for"))
        self.protocol.activated.connect(self._start)
        self._protocol_label = label("Options for")
        self.status = plain_label(wrap=True)
        self.cancel = button("Cancel", self._cancel_loading)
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
        add_row(details, "Command", self.command)
        add_row(details, "Folder", self.folder)
        add_row(details, "Time to start", row(self.start_seconds, None, self._protocol_label, self.protocol))
        adding = row(button("Add…", self._browse), self._remove), button("Add a command", self.add_command)
        status = row(self.status, self.cancel)
        status.setStretch(0, 1)
        body = row(column(self.names, *adding), column(details, status, self._options), spacing=14)
        body.setStretch(1, 1)
        self.fill(body, row(label("A search without a time limit hangs after silence of"), silence, None))
        self.resize(780, 540)
        self.names.currentRowChanged.connect(self._on_row)
        self.finished.connect(self._stop)
        self._list()
        self._select(self._spec)

    def add(self, path: Path) -> None:
        """It joins the list once it has answered."""
        self._select(EngineSpec(path.stem, command_for(path)), is_new=True)

    def add_command(self) -> None:
        self._select(EngineSpec(tr("New engine"), ()), is_new=True)
        self.command.setFocus()

    def test(self) -> None:
        if not self._spec.command:
            return
        self._probe = Probe(self._make_engine(), lambda family: rules_for(family).start())
        self._probe.done.connect(self._on_tested)
        self.status.setText(tr("{engine} is thinking…", engine=self._spec.name))
        self._probe.start()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        """Enter ends the editing of a field, and must not close the dialog too."""
        if event and event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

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
        self._spec, self._is_new = spec, is_new
        self._list()
        self.command.setText(tr("built in") if spec.is_pogon else as_line(spec.command))
        self.command.setCursorPosition(0)
        self.folder.setText(spec.folder)
        usual = replace(spec, folder="").working_folder if spec.command else None
        self.folder.setPlaceholderText(usual or tr("Where the engine runs"))
        for field in (self.command, self.folder):
            field.setEnabled(not spec.is_pogon)
        with QSignalBlocker(self.start_seconds):
            self.start_seconds.setValue(spec.start_seconds or 0)
        self.protocol.clear()
        self._list_protocols()
        self._start()

    def _list_protocols(self) -> None:
        for name in self._spec.protocols[self.protocol.count() :]:
            family = next(family for family, names in PROTOCOLS_OF.items() if name in names)
            self.protocol.addItem(f"{tr(family.capitalize())} ({name.upper()})", name)
        for widget in (self._protocol_label, self.protocol):
            widget.setVisible(self.protocol.count() > 1)

    @property
    def _other_protocol(self) -> str | None:
        """The protocol whose options are shown, unless that is the engine's first."""
        return self.protocol.currentData() if self.protocol.currentIndex() > 0 else None

    def _start(self) -> None:
        self._stop()
        self.form = None
        self._options.setWidget(QWidget())
        self.cancel.hide()
        if not self._spec.command:
            self.status.setText(tr("Type the command that starts the engine, and press Enter."))
            return
        self.status.setText(tr("{engine} is starting…", engine=self._spec.name))
        engine = self._make_engine()
        engine.ready.connect(self._on_ready)
        engine.failed.connect(self._on_tested)
        engine.start()

    def _make_engine(self) -> Engine:
        self._stop()
        spec = self._spec
        if other := self._other_protocol:
            self._engine = Engine(replace(spec, protocols=(other,), options={}).in_protocol(other), None, spec.options)
        else:
            self._engine = Engine(spec.in_protocol(self.protocol.currentData()))
        self._engine.loading_changed.connect(self._show_loading)
        return self._engine

    def _show_loading(self) -> None:
        engine = self._engine
        self.cancel.setVisible(bool(engine and engine.is_slow_to_load))
        if engine and engine.is_slow_to_load:
            self.status.setText(say(engine.loading_message))

    def _cancel_loading(self) -> None:
        if self._engine:
            self._engine.cancel_loading()

    def _on_command(self) -> None:
        if self._spec.is_pogon or self.command.text() == as_line(self._spec.command):
            return
        try:
            if command := from_line(self.command.text()):
                self._change(replace(self._spec, command=command))
        except PotezaError as error:
            self.status.setText(say(error.message))

    def _on_folder(self) -> None:
        if (folder := self.folder.text().strip()) != self._spec.folder:
            self._change(replace(self._spec, folder=folder))

    def _on_start_seconds(self, seconds: float) -> None:
        spec = replace(self._spec, start_seconds=int(seconds) or None)
        if self.form:
            self._save(spec)
        else:
            self._change(spec)

    def _change(self, spec: EngineSpec) -> None:
        """Starts the engine again, in another way."""
        if self._is_new or self._save(spec):
            self._select(spec, self._is_new)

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
        self.form = OptionForm(engine.protocol.options.values(), self._spec.in_protocol(engine.protocol.name).options)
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
        self._context.engine_service.press(self._spec.name, name)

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
        if self.form is None:
            return
        spec, protocol = self._spec, self.protocol.currentData()
        options_for = {name: options for name, options in spec.options_for.items() if name != protocol}
        if not self._other_protocol:
            spec = replace(spec, options=self.form.values())
        elif own := self.form.differences_from(spec.options):
            options_for[protocol] = own
        if (spec := replace(spec, options_for=options_for)) != self._spec:
            self._save(spec)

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

    def _save(self, spec: EngineSpec | None) -> bool:
        try:
            self._engines.save(spec, self._spec.name)
            self._spec = spec or self._spec
        except PotezaError as error:
            self.status.setText(say(error.message))
        self._list()
        self._list_protocols()
        return self._spec is spec
