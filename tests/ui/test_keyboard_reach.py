"""Every control of every page can be reached with Tab, and has a name for a screen reader."""

from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QScrollBar,
    QTabBar,
    QTextEdit,
    QWidget,
)

from frontend.config import settings as keys

CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QTabBar)
CONTROLS += (QPlainTextEdit, QTextEdit)


def name_of(widget):
    """Finds the name as Qt does for a screen reader."""
    labels = widget.parentWidget().findChildren(QLabel, options=Qt.FindChildOption.FindDirectChildrenOnly)
    caption = next((label.text() for label in labels if label.buddy() is widget), "")
    own = widget.text() if isinstance(widget, QAbstractButton | QLabel) else ""
    return widget.accessibleName() or own or caption or (isinstance(widget, QTabBar) and widget.tabText(0))


def tab_stops(area):
    """Presses Tab until it has gone round twice. A text with links keeps the focus for several presses."""
    stops = []
    for _ in range(300):
        QTest.keyClick(QApplication.focusWidget() or area, Qt.Key.Key_Tab)
        if stops[-1:] != [focus := QApplication.focusWidget()]:
            stops.append(focus)
        if stops.count(focus) > 2:
            break
    return stops


def is_reached(control, stops):
    """A part of another control needs no stop of its own, and the arrows go round a group of buttons."""
    parent = control.parentWidget()
    while parent:
        if isinstance(parent, CONTROLS):
            return True
        parent = parent.parentWidget()
    if isinstance(control, QAbstractButton) and (group := control.group()):
        return any(button in stops for button in group.buttons())
    if isinstance(control, QAbstractButton) and control.autoExclusive():
        return any(stop and stop.parent() is control.parent() for stop in stops)
    return control in stops or isinstance(control, QScrollBar | QHeaderView)


def faults(area):
    def describe(widget):
        return f"{type(widget).__name__} “{name_of(widget) or widget.toolTip()}” in {type(widget.parent()).__name__}"

    QApplication.processEvents()
    stops = tab_stops(area)
    controls = [one for one in area.findChildren(QWidget) if isinstance(one, CONTROLS) and one.isVisible()]
    assert controls
    missed = [f"Tab misses {describe(one)}" for one in controls if one.isEnabled() and not is_reached(one, stops)]
    return missed + [f"No name: {describe(one)}" for one in set(stops) if one and not name_of(one)]


def test_a_game_with_each_of_its_panels(app):
    assert faults(app.tab) == []
    app.type("e4 e5")
    for panel in ("comment", "explorer", "review", "book"):
        app.side.panels.open(panel)
        assert faults(app.tab) == [], panel


def test_each_page_of_the_rail_and_the_manual(app):
    for command in (*app.tabs.rail.buttons, "help.manual", "library.player"):
        app.window.commands.run(command)
        app.wait_for_library()
        assert faults(app.tabs.page) == [], command


def test_each_section_of_the_training(app):
    app.window.commands.run("training.today")
    for name, button in app.tabs.page.buttons.items():
        button.click()
        app.wait_for_library()
        assert faults(app.tabs.page) == [], name


def test_shift_tab_goes_back_the_same_way(app):
    app.type("e4")
    stops = tab_stops(app.tab)
    for stop in reversed(stops[:-1]):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Backtab)
        assert QApplication.focusWidget() is stop


def test_the_arrows_choose_among_the_tiles_of_the_options(app):
    app.window.commands.run("options.show")
    tile = next(one for one in tab_stops(app.tabs.page) if name_of(one) == "Classic")
    tile.setFocus()
    app.keys("Right")
    assert app.context.settings[keys.THEME] == name_of(QApplication.focusWidget()).lower() != "classic"
