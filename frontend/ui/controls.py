"""Small controls with translated or strictly plain text."""

from collections.abc import Callable, Iterable

from PyQt6.QtCore import QLocale, QSize, Qt
from PyQt6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PyQt6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from frontend.config.i18n import current_language
from frontend.required import required
from frontend.ui import style
from frontend.ui.language import follow, keep


def plain_label(text: str = "", *, role: str = "", wrap: bool = False) -> QLabel:
    """Qt would otherwise guess that an engine's `<b>` is rich text. `role` picks a style."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    widget.setProperty("role", role)
    return widget


def plain_tip(text: str) -> str:
    return f"<p>{text.replace('&', '&amp;').replace('<', '&lt;')}</p>" if text else ""


def label(text: str, *, role: str = "", wrap: bool = False) -> QLabel:
    widget = plain_label(role=role, wrap=wrap)
    keep(widget, widget.setText, text)
    return widget


def button(text: str, on_click: Callable[[], object]) -> QPushButton:
    widget = QPushButton()
    widget.setAutoDefault(False)
    keep(widget, widget.setText, text)
    widget.clicked.connect(lambda: on_click())
    return widget


def flat_button(text: str, on_click: Callable[[], object], checkable: bool = False) -> QToolButton:
    widget = QToolButton()
    widget.setProperty("role", "flat")
    widget.setCheckable(checkable)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: on_click())
    keep(widget, widget.setText, text)
    return widget


def icon_button(icon: str, name: str, on_click: Callable[[], object]) -> QToolButton:
    widget = flat_button(name, on_click)
    widget.setIcon(style.icon(icon))
    widget.setIconSize(QSize(14, 14))
    keep(widget, widget.setToolTip, name)
    return widget


def card(layout: QLayout) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "card")
    frame.setLayout(layout)
    return frame


def check_box(text: str, checked: bool = False) -> QCheckBox:
    widget = QCheckBox()
    widget.setChecked(checked)
    keep(widget, widget.setText, text)
    return widget


def combo_box(items: Iterable[tuple[str, object]], current: object = None) -> QComboBox:
    widget = QComboBox()
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    widget.setMinimumContentsLength(12)
    for text, value in items:
        widget.addItem(text, value)
    select(widget, current)
    return widget


def select(combo: QComboBox, value: object) -> None:
    values = [str(combo.itemData(index)).lower() for index in range(combo.count())]
    if str(value).lower() in values:
        combo.setCurrentIndex(values.index(str(value).lower()))


class _NumberBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 12).replace(self.locale().groupSeparator(), "")


def number_box(
    low: float, high: float, value: float, *, decimals: int = 0, unit: str = "", zero: str = ""
) -> QDoubleSpinBox:
    """`zero` is shown in place of the lowest value."""
    widget = _NumberBox()
    widget.setLocale(QLocale(current_language()))
    widget.setDecimals(decimals)
    widget.setRange(low, high)
    widget.setValue(value)
    widget.setSuffix(f" {unit}" if unit else "")
    if zero:
        keep(widget, widget.setSpecialValueText, zero)
    return widget


def add_row(form: QFormLayout, text: str, field: QWidget | QLayout) -> None:
    """The label is also the field's accessible name."""
    caption = label(text)
    form.addRow(caption, field)
    first = field if isinstance(field, QWidget) else required(field.itemAt(0)).widget()
    if first:
        caption.setBuddy(first)
        follow(first, lambda: first.setAccessibleName(caption.text()))


def _fill(layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], margin: int, spacing: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)


def row(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QHBoxLayout:
    """`None` is a stretch."""
    layout = QHBoxLayout()
    _fill(layout, items, margin, spacing)
    return layout


def column(*items: QWidget | QLayout | None, margin: int = 0, spacing: int = 6) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, margin, spacing)
    return layout


def is_window_shortcut(event: QKeyEvent) -> bool:
    """On X11 a text field takes Ctrl+K, Ctrl+D and Ctrl+E for editing, but these are the window's."""
    keys = Qt.Key.Key_K, Qt.Key.Key_D, Qt.Key.Key_E
    return event.modifiers() == Qt.KeyboardModifier.ControlModifier and event.key() in keys


class ElidedLabel(QLabel):
    """One line of plain text that never makes its window wider."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def fit_text(self) -> None:
        """Takes the width of its text where there is room for that."""
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self.setContentsMargins(0, 0, 6, 0)
        self.setMinimumWidth(1)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        painter = QPainter(self)
        painter.drawText(area, int(self.alignment()), text)
