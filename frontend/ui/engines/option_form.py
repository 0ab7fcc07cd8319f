"""A form built from the options that an engine declares."""

from collections.abc import Callable, Iterable

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QCheckBox, QLineEdit, QPushButton, QSpinBox, QWidget

from frontend.config.strength import LINES_OPTION, limits_strength
from frontend.engines.options import checked_value
from frontend.message import PotezaError
from frontend.protocols.messages import Option, OptionKind
from frontend.ui.controls import combo_box, label, plain_label
from frontend.ui.dialog import form

_SET_BY_POTEZA = (
    "uci_chess960",
    "uci_analysemode",
    "ponder",
    "usi_ponder",
    "uci_opponent",
    "uci_engineabout",
    "uci_variant",
)
_INT32 = 2**31 - 1


def _is_set_by_poteza(name: str) -> bool:
    return name.lower() in _SET_BY_POTEZA or LINES_OPTION.fullmatch(name) is not None


class OptionForm(QWidget):
    changed = pyqtSignal()
    pressed = pyqtSignal(str)

    def __init__(self, options: Iterable[Option], values: dict[str, str]) -> None:
        super().__init__()
        self._given = values
        self._readers: dict[Option, Callable[[], str]] = {}
        self.fields: dict[str, QWidget] = {}
        lowered = {name.lower(): value for name, value in values.items()}
        shown = [option for option in options if not _is_set_by_poteza(option.name)]
        strength = [option for option in shown if limits_strength(option.name)]
        rows = form()
        for title, group in (
            (label("Strength", role="strong"), strength),
            (label("Options", role="strong"), [one for one in shown if one not in strength]),
        ):
            if group:
                rows.addRow(title)
            for option in group:
                try:
                    value = checked_value(option, lowered.get(option.name.lower(), option.default))
                except PotezaError:
                    value = option.default
                self.fields[option.name] = field = self._field(option, value)
                field.setAccessibleName(option.name)
                rows.addRow(plain_label("" if option.kind is OptionKind.BUTTON else option.name), field)
        self.setLayout(rows)
        elo, switch = self.fields.get("UCI_Elo"), self.fields.get("UCI_LimitStrength")
        if isinstance(elo, QSpinBox) and isinstance(switch, QCheckBox):
            elo.valueChanged.connect(lambda: switch.setChecked(True))  # a rating alone would do nothing

    def values(self) -> dict[str, str]:
        """Those that differ from the defaults, and those given for options that are not in the form."""
        in_form = {option.name.lower() for option in self._readers}
        kept = {name: value for name, value in self._given.items() if name.lower() not in in_form}
        return kept | {option.name: read() for option, read in self._readers.items() if read() != option.default}

    def differences_from(self, values: dict[str, str]) -> dict[str, str]:
        """What must be set on top of `values` to get what the form shows."""
        base = {name.lower(): value for name, value in values.items()}
        shown = {option: read() for option, read in self._readers.items()}
        return {one.name: value for one, value in shown.items() if value != base.get(one.name.lower(), one.default)}

    def _field(self, option: Option, value: str) -> QWidget:
        if option.kind is OptionKind.BUTTON:
            push = QPushButton(option.name.replace("&", "&&"))
            push.setAutoDefault(False)
            push.clicked.connect(lambda: self.pressed.emit(option.name))
            return push
        if option.kind is OptionKind.CHECK:
            box = QCheckBox()
            box.setChecked(value == "true")
            box.toggled.connect(self.changed)
            self._readers[option] = lambda: "true" if box.isChecked() else "false"
            return box
        if option.kind is OptionKind.COMBO and option.choices:
            combo = combo_box(((choice, choice) for choice in option.choices), value)
            combo.activated.connect(self.changed)
            self._readers[option] = combo.currentText
            return combo
        low, high = option.low, option.high
        if low is not None and high is not None and max(-low, high) <= _INT32 and value.lstrip("-").isdecimal():
            spin = QSpinBox()
            spin.setRange(low, high)
            spin.setValue(min(max(int(value), low), high))
            spin.setKeyboardTracking(False)
            spin.valueChanged.connect(self.changed)
            self._readers[option] = lambda: str(spin.value())
            return spin
        line = QLineEdit(value)
        line.editingFinished.connect(self.changed)
        self._readers[option] = line.text
        return line
