"""The window's colours, light or dark, and its icons."""

import functools

from PyQt6.QtCore import QByteArray, QRectF, Qt
from PyQt6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PyQt6.QtSvg import QSvgRenderer
from PyQt6.QtWidgets import QApplication

from frontend.drawing.colours import DARK, LIGHT, colours, use_colours

_SHEET = """
QLabel[role="muted"] {{ color: {c.muted}; }}
QLabel[role="strong"] {{ font-weight: 600; }}
QLabel[role="problem"] {{ color: {c.bad}; }}
QFrame[role="card"] {{ background: {c.base}; border: 1px solid {c.line}; border-radius: 6px; }}
QFrame[role="news"], QFrame[role="problem-notice"] {{
    background: {c.base}; border: 1px solid {c.line}; border-left: 4px solid {c.accent}; border-radius: 4px; }}
QFrame[role="problem-notice"] {{ border-left-color: {c.bad}; }}
QToolButton[role="flat"] {{ border: none; border-radius: 4px; padding: 5px 4px; background: transparent; }}
QToolButton[role="flat"]:hover, QToolButton[role="flat"]:focus, QToolButton[role="flat"]:checked {{
    background: {c.tint}; }}
QToolButton[role="command"] {{ border: none; border-radius: 4px; padding: 5px 2px; background: {c.window}; }}
QToolButton[role="command"]:hover, QToolButton[role="command"]:focus, QToolButton[role="command"]:checked {{
    background: {c.tint}; }}
QHeaderView::section {{
    background: {c.base}; color: {c.muted}; border: none; border-bottom: 1px solid {c.line}; padding: 3px 6px; }}
QToolButton[role="piece"] {{ border: 2px solid transparent; border-radius: 4px; background: #cfcbc4; }}
QToolButton[role="piece"]:checked {{ border-color: {c.accent}; background: #bcd8f5; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QTabWidget::pane {{ border: none; }}
QTabBar::tab {{ background: transparent; color: {c.muted}; padding: 4px 12px; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {c.text}; border-bottom-color: {c.accent}; }}
QSplitter::handle {{ background: transparent; }}
QMenuBar {{ background: {c.window}; }}
QMenuBar::item:selected {{ background: {c.tint}; }}
QProgressBar {{ border: none; border-radius: 3px; background: {c.line}; max-height: 6px; }}
QProgressBar::chunk {{ border-radius: 3px; background: {c.accent}; }}
"""

_ICONS = {
    "first": "M6 6v12M18 6l-8 6 8 6z",
    "back": "M16 6l-8 6 8 6z",
    "forward": "M8 6l8 6-8 6z",
    "last": "M18 6v12M6 6l8 6-8 6z",
    "flip": "M8 19V7M16 5v12M5 9l3-4 3 4zM13 15l3 4 3-4z",
    "close": "M7 7l10 10M17 7L7 17",
}


@functools.cache
def qcolour(name: str) -> QColor:
    return QColor(name)


def apply(appearance: str) -> None:
    system_is_dark = QGuiApplication.styleHints().colorScheme() is Qt.ColorScheme.Dark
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
    application.setPalette(palette)
    # Fusion outlines a check box in a darker shade of the window, which vanishes on a dark one.
    outline = (
        f"QCheckBox::indicator:unchecked {{ border: 1px solid {c.muted}; border-radius: 2px; background: {c.base}; }}"
    )
    application.setStyleSheet(_SHEET.format(c=c) + outline * (c is DARK))


def icon(name: str) -> QIcon:
    result = QIcon()
    for mode, colour in ((QIcon.Mode.Normal, colours().text), (QIcon.Mode.Disabled, colours().disabled)):
        drawing = (
            f'<svg viewBox="0 0 24 24"><path d="{_ICONS[name]}" fill="{colour}" stroke="{colour}" stroke-width="2"'
            ' stroke-linejoin="round" stroke-linecap="round"/></svg>'
        )
        for size in {round(18 * screen.devicePixelRatio()) for screen in QGuiApplication.screens()}:
            pixmap = QPixmap(size, size)
            pixmap.fill(Qt.GlobalColor.transparent)
            painter = QPainter(pixmap)
            QSvgRenderer(QByteArray(drawing.encode())).render(painter, QRectF(0, 0, size, size))
            painter.end()
            result.addPixmap(pixmap, mode)
    return result
