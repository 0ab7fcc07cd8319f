"""The frame of the window: its menus, the palette, the rail, and pages that are no games."""

from PyQt6.QtCore import QUrl
from PyQt6.QtTest import QTest

from frontend.config import settings as keys
from frontend.ui.help.manual import ManualPage
from frontend.ui.shell.palette import Palette


def search(app, text):
    app.shortcut("Ctrl+Shift+K")
    palette = next(one for one in app.window.findChildren(Palette) if one.isVisible())
    palette.field.setText(text)
    rows = [palette.found.topLevelItem(row) for row in range(palette.found.topLevelItemCount())]
    return palette, [(row.text(0), row.text(1)) for row in rows]


def test_the_menus_are_short(app):
    entries = [one for menu in app.window.menus.top.values() for one in menu.actions() if not one.isSeparator()]
    assert 40 < len(entries) <= 54


def test_no_two_commands_share_a_key(app):
    keys = [key for command in app.window.commands.all.values() for key in command.keys.split()]
    assert len(keys) == len(set(keys)) > 50


def test_the_palette_finds_a_command_shows_its_key_and_runs_it(app):
    palette, rows = search(app, "board fl")
    assert rows == [("Flip the board", "Ctrl+F")]
    QTest.keyClicks(palette.field, "\r")
    assert app.model.flipped and not palette.isVisible()


def test_the_palette_finds_a_setting_in_the_users_language_without_accents(app):
    app.context.settings[keys.LANGUAGE] = "sl"
    palette, rows = search(app, "slovenscina")
    assert [name for name, _ in rows] == ["Jezik › Slovenščina  ✓"]
    palette.field.setText("barve temn")
    QTest.keyClicks(palette.field, "\r")
    assert app.context.settings[keys.APPEARANCE] == "dark"


def test_a_page_comes_back_and_keeps_the_games_keys_off(app, open_window):
    app.type("e4")
    app.command("Manual")
    app.tabs.page.show_topic("shogi")
    assert not app.action("Previous move").isEnabled() and app.action("New game…").isEnabled()
    app.window.close()
    again = open_window()
    assert isinstance(again.tabs.page, ManualPage) and "byoyomi" in again.tabs.page.text.toPlainText()
    again.command("Close the tab")
    assert again.tabs.page is again.tab and again.moves == ["e4"]


def test_the_manual_is_searched(app):
    app.command("Manual")
    page = app.tabs.page
    page.search.setText("moved-to.txt")
    assert page.topics.currentItem().text() == "The library" and page.text.textCursor().selectedText() == "moved-to.txt"


def test_a_link_of_the_manual_leads_to_a_heading_with_a_sign_in_it(app):
    app.command("Manual")
    app.tabs.page.text.anchorClicked.emit(QUrl("measurements.md#pogons-shogi"))
    assert app.tabs.page.text.textCursor().block().text() == "Pogon's shogi"


def test_closing_the_last_game_beside_a_page_leaves_a_board(app):
    app.type("e4")
    app.command("Manual")
    app.tabs.close_tab(app.tab)
    assert isinstance(app.tabs.page, ManualPage) and app.model.is_blank and len(app.titles) == 2
