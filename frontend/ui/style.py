"""The window's colours, light or dark, and its icons."""

import functools

from PyQt6.QtCore import QByteArray, QRect, QRectF, QSize, Qt
from PyQt6.QtGui import QColor, QGuiApplication, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PyQt6.QtSvg import QSvgRenderer
from PyQt6.QtWidgets import QApplication

from frontend.drawing.colours import DARK, LIGHT, colours, use_colours
from frontend.required import required

_SHEET = """
QLabel[role="muted"] {{ color: {c.muted}; }}
QLabel[role="small"] {{ color: {c.muted}; font-size: 8pt; }}
QLabel[role="good"] {{ color: {c.good}; }}
QLabel[role="strong"] {{ font-weight: 600; }}
QLabel[role="problem"] {{ color: {c.bad}; }}
QFrame[role="card"] {{ background: {c.base}; border: 1px solid {c.line}; border-radius: 6px; }}
QLabel[role="headline"] {{ font-size: 15pt; font-weight: 600; }}
QFrame[role="rule"] {{ background: {c.line}; }}
QFrame[role="info"] {{ background: {c.tint}; border: none; border-top: 1px solid {c.base}; }}
QFrame[role="problem-notice"] {{ background: {c.problem_background}; border: none; border-top: 1px solid {c.base}; }}
QToolButton[role="flat"] {{ border: none; border-radius: 4px; padding: 3px 2px; background: transparent; }}
QToolButton[role="command"] {{ border: none; border-radius: 4px; padding: 5px 0; background: {c.window}; }}
QToolButton[role="flat"]:hover, QToolButton[role="flat"]:focus, QToolButton[role="flat"]:checked,
QToolButton[role="command"]:hover, QToolButton[role="command"]:focus, QToolButton[role="command"]:checked {{
    background: {c.tint}; }}
QToolButton[role="primary"] {{
    border: none; border-radius: 4px; padding: 5px 0; background: #2a6cb0; color: white; font-weight: 600; }}
QToolButton[role="primary"]:hover, QToolButton[role="primary"]:focus {{ background: #1f5a99; }}
QToolButton[role="primary"]:disabled {{ background: {c.window}; color: {c.disabled}; }}
QToolButton[role="link"] {{ border: none; border-radius: 4px; padding: 1px 0; color: {c.accent}; }}
QToolButton[role="link"]:hover, QToolButton[role="link"]:focus {{ background: {c.tint}; }}
QToolButton[role="link"]:disabled {{ color: {c.disabled}; }}
QToolButton[role="panel"] {{ border: none; border-bottom: 2px solid transparent; color: {c.muted}; padding: 3px 2px; }}
QToolButton[role="panel"]:hover, QToolButton[role="panel"]:focus {{ color: {c.text}; border-color: {c.line}; }}
QToolButton[role="panel"]:checked {{ color: {c.text}; border-color: {c.accent}; }}
QToolButton[role="rail"] {{ border: none; border-radius: 6px; color: {c.muted}; padding: 4px 0 2px; font-size: 8pt; }}
QToolButton[role="rail"]:hover {{ color: {c.text}; background: {c.tint}; }}
QToolButton[role="rail"]:checked {{ color: {c.text}; background: {c.base}; }}
QFrame[role="palette"] {{ background: {c.base}; border: 1px solid {c.muted}; }}
QFrame[role="palette"] QLineEdit {{ padding: 5px; }}
QFrame[role="palette"] QTreeView::item {{ padding: 4px 2px; }}
QFrame[role="palette"] QTreeView::item:selected {{ color: {c.text}; background: {c.tint}; }}
QTreeView[role="lines"]::item {{ padding: 3px 2px; }}
QTreeView[role="lines"]::item:selected {{ color: {c.text}; background: {c.tint}; }}
QTreeView[role="lines"] {{ selection-background-color: {c.tint}; }}
QLabel[role="title"] {{ font-size: 12pt; font-weight: 600; }}
QToolButton[role="tile"] {{ border: 1px solid {c.line}; border-radius: 6px; padding: 6px 4px; background: {c.base}; }}
QToolButton[role="tile"]:hover, QToolButton[role="tile"]:focus {{ background: {c.tint}; }}
QToolButton[role="tile"]:checked {{ border: 2px solid {c.accent}; padding: 5px 3px; background: {c.tint}; }}
QToolButton[big="true"] {{ font-size: 12pt; padding: 10px 0; }}
QToolButton::menu-indicator {{ image: none; }}
QHeaderView::section {{
    background: {c.base}; color: {c.muted}; border: none; border-bottom: 1px solid {c.line}; padding: 3px 6px; }}
QToolButton[role="piece"] {{ border: 2px solid transparent; border-radius: 4px; background: #cfcbc4; }}
QToolButton[role="piece"]:checked {{ border-color: {c.accent}; background: #bcd8f5; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QTabBar::tab {{
    color: {c.muted}; padding: 3px 5px 3px 10px; margin-right: 3px; border: 1px solid {c.line}; border-radius: 5px;
    max-width: 230px; }}
QTabBar::tab:hover {{ background: {c.tint}; }}
QTabBar::tab:selected {{ color: {c.text}; background: {c.base}; }}
QSplitter::handle {{ background: transparent; }}
QMenuBar {{ background: {c.window}; }}
QMenuBar::item:selected {{ background: {c.tint}; }}
QProgressBar {{ border: none; border-radius: 3px; background: {c.line}; max-height: 6px; }}
QProgressBar::chunk {{ border-radius: 3px; background: {c.accent}; }}
"""

# Fusion draws outlines in a darker shade of the window, which vanishes on a dark one.
_DARK_OUTLINES = """
QRadioButton::indicator:unchecked {{ border: 1px solid {c.muted}; border-radius: 7px; background: {c.base}; }}
QRadioButton::indicator:checked {{ border: 1px solid {c.text}; border-radius: 7px;
    background: qradialgradient(
        cx: 0.5, cy: 0.5, fx: 0.5, fy: 0.5, radius: 0.5, stop: 0.5 {c.text}, stop: 0.65 {c.base}); }}
QCheckBox::indicator:unchecked {{ border: 1px solid {c.muted}; border-radius: 2px; background: {c.base}; }}
QLineEdit {{ border: 1px solid {c.disabled}; border-radius: 3px; padding: 2px 1px; background: {c.base}; }}
QLineEdit:focus {{ border-color: {c.accent}; }}
QLineEdit:disabled {{ border-color: {c.line}; }}
QAbstractSpinBox QLineEdit, QComboBox QLineEdit {{ border: none; padding: 0; }}
QMenu {{ border: 1px solid {c.disabled}; }}
QMenu::separator {{ height: 1px; margin: 2px 6px; background: {c.line}; }}
QFrame[role="info"] QPushButton, QFrame[role="problem-notice"] QPushButton {{
    border: 1px solid {c.muted}; border-radius: 4px; padding: 3px 10px; background: {c.base}; }}
QFrame[role="info"] QPushButton:hover, QFrame[role="problem-notice"] QPushButton:hover,
QFrame[role="info"] QPushButton:focus, QFrame[role="problem-notice"] QPushButton:focus {{
    border-color: {c.accent}; background: {c.button}; }}
"""

_ICONS = {
    "first": "M6 6v12M18 6l-8 6 8 6z",
    "back": "M16 6l-8 6 8 6z",
    "forward": "M8 6l8 6-8 6z",
    "last": "M18 6v12M6 6l8 6-8 6z",
    "flip": "M8 19V7M16 5v12M5 9l3-4 3 4zM13 15l3 4 3-4z",
    "add": "M12 5v14M5 12h14",
    "less": "M5 12h14",
    "up": "M6 16l6-8 6 8z",
    "down": "M6 8l6 8 6-8z",
    "stop": "M7 7h10v10H7z",
    "more": "M4 11h2v2H4zM11 11h2v2h-2zM18 11h2v2h-2z",
    "close": "M7 7l10 10M17 7L7 17",
}
# These are drawn as outlines.
_OUTLINES = {
    "play": "M12 3.5a3 3 0 0 1 1.8 5.4c0 4 1.7 6.4 3.7 8.6v3h-11v-3c2-2.2 3.7-4.6 3.7-8.6A3 3 0 0 1 12 3.5z",
    "study": "M10.5 4a6.5 6.5 0 1 0 .01 0zM15.5 15.5L20.5 20.5",
    "library": "M4 4h4v16H4zM8 7h4v13H8zM14 6l3.5-1 4 14-3.5 1z",
    "train": "M12 3.5a8.5 8.5 0 1 0 .01 0zM12 8a4 4 0 1 0 .01 0zM12 12h.01",
    "insights": "M4 20.5h16M6.5 17v-5M12 17V4.5M17.5 17V9",
    "match": "M7 4h10v6a5 5 0 0 1-10 0zM7 6H4c0 3 1 5 3.5 5.5M17 6h3c0 3-1 5-3.5 5.5M12 15v5M8 20h8",
    "people": "M9 5a3 3 0 1 0 .01 0zM3 19a6 5 0 0 1 12 0M15.5 5.3a3 3 0 0 1 0 5.4M17.5 14.5c2 .8 3.5 2.3 3.5 4.5",
    "link": "M3 6h12v9H3zM6 18.5h6M9 15v3.5M17.5 10H22v8.5h-4.5z",
    "globe": "M12 3.5a8.5 8.5 0 1 0 .01 0zM12 3.5c-5 5-5 12 0 17c5-5 5-12 0-17zM3.5 12h17",
    "die": "M5 4.5h14v15H5zM8.5 8h.5v.5h-.5zM11.8 11.8h.5v.5h-.5zM15 15.5h.5v.5H15z",
    "koma": "M12 3l5.5 3 2 14.5h-15l2-14.5zM9 10h6M9.5 13.5h5M8.5 17h7M12 10v7",
    "contents": "M4 6h.01M8.5 6H20M4 12h.01M8.5 12H20M4 18h.01M8.5 18H20",
    "fit": "M3.5 5v14M20.5 5v14M7 12h10M9.5 9l-3 3 3 3M14.5 9l3 3-3 3",
    "tag": "M4 4h8l8.5 8.5-8 8L4 12zM8.3 8.3h.01",
    "flag": "M6 21V4M6 4.5h13l-3 4.5 3 4.5H6",
    "options": "M4 7h9M17 7h3M15 4.5v5M4 17h3M11 17h9M9 14.5v5",
}


@functools.cache
def qcolour(name: str) -> QColor:
    return QColor(name)


def apply(appearance: str) -> None:
    system_is_dark = required(QGuiApplication.styleHints()).colorScheme() is Qt.ColorScheme.Dark
    c = DARK if appearance == "dark" or (appearance == "system" and system_is_dark) else LIGHT
    application = QApplication.instance()
    if not isinstance(application, QApplication) or (c is colours() and application.styleSheet()):
        return
    use_colours(c)
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.button), QColor(c.window))
    fixed = {role.Window: c.window, role.Base: c.base, role.AlternateBase: c.stripe, role.Button: c.button}
    fixed |= {role.ToolTipBase: c.base, role.PlaceholderText: c.muted, role.Link: c.accent, role.Accent: c.accent}
    fixed |= {role.Highlight: LIGHT.accent, role.HighlightedText: "#ffffff", role.Mid: c.line}
    for name, colour in fixed.items():
        palette.setColor(name, QColor(colour))
    for name in (role.WindowText, role.Text, role.ButtonText, role.ToolTipText):
        palette.setColor(name, QColor(c.text))
        palette.setColor(QPalette.ColorGroup.Disabled, name, QColor(c.disabled))
    if c is DARK:  # Fusion lightens a dark button until it has the colour of disabled text.
        palette.setColor(QPalette.ColorGroup.Disabled, role.Button, QColor(c.window))
    application.setPalette(palette)
    application.setStyleSheet((_SHEET + _DARK_OUTLINES * (c is DARK)).format(c=c))


class _IconEngine(QIconEngine):
    """It draws when it is asked, so an icon is sharp on any screen and follows the colour scheme."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name

    def paint(self, painter: QPainter | None, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        colour = colours().disabled if mode is QIcon.Mode.Disabled else colours().text
        _renderer(self._name, colour).render(painter, QRectF(rect))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        if pixmap.isNull():  # A button that has been squeezed to nothing still asks for its icon.
            return pixmap
        pixmap.fill(Qt.GlobalColor.transparent)
        painter = QPainter(pixmap)
        self.paint(painter, pixmap.rect(), mode, state)
        painter.end()
        return pixmap

    def clone(self) -> QIconEngine:
        return _IconEngine(self._name)


@functools.cache
def _renderer(name: str, colour: str) -> QSvgRenderer:
    path, fill, width = (_ICONS[name], colour, 2) if name in _ICONS else (_OUTLINES[name], "none", 1.6)
    drawing = (
        f'<svg viewBox="0 0 24 24"><path d="{path}" fill="{fill}" stroke="{colour}" stroke-width="{width}"'
        ' stroke-linejoin="round" stroke-linecap="round"/></svg>'
    )
    return QSvgRenderer(QByteArray(drawing.encode()))


def icon(name: str) -> QIcon:
    return QIcon(_IconEngine(name))
