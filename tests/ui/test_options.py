"""The Options page."""

import pytest
from PyQt6.QtWidgets import QDoubleSpinBox

from frontend.config import settings as keys
from frontend.config.settings import Settings
from frontend.ui.options.catalogue import OPTIONS
from frontend.ui.options.page import OptionsPage


def preview_colour(page):
    board = page.preview
    return board.grab().toImage().pixelColor(board.board.rect((4, 3)).center().toPoint()).name()


def test_a_click_on_a_thumbnail_shows_in_the_preview_and_on_the_board(app):
    app.tabs.rail.buttons["options.show"].click()
    before = preview_colour(app.tabs.page)
    app.press("Forest")
    after = preview_colour(app.tabs.page)
    app.tabs.rail.buttons["play.show"].click()
    assert before != after == app.board.grab().toImage().pixelColor(app.point("e4")).name()


def test_shogis_pieces_and_notation_are_chosen_without_a_game_of_shogi(app):
    pytest.importorskip("rsshogi")
    app.command("Options")
    page = app.tabs.page
    page.families.tiles["shogi"].click()
    app.wait(lambda: "moves" in page.fields.tiles[keys.PIECES].tiles)
    page.fields.tiles[keys.PIECES].tiles["moves"].click()
    page.fields.tiles[keys.NOTATION].tiles["options.shogi_japanese"].click()
    shogi, settings = keys.OF_FAMILY["shogi"], Settings()
    assert (settings[shogi.pieces], settings[shogi.notation], settings[keys.PIECES]) == ("moves", "japanese", "")


def test_an_option_is_found_changed_and_saved(app, open_window):
    app.command("New cards a day")
    (box,) = (one for one in app.tabs.page.findChildren(QDoubleSpinBox) if one.isVisible())
    box.setValue(7)
    app.tabs.page.search.setText("sou")
    app.press("Sound")
    assert (Settings()[keys.NEW_CARDS], Settings()[keys.SOUND]) == (7, False)
    app.window.close()
    assert isinstance(open_window().tabs.page, OptionsPage)


def test_the_page_follows_the_language_that_is_chosen_on_it(app):
    app.command("Options")
    app.press("Slovenščina")
    app.wait(lambda: app.tabs.page.fields.tiles[keys.THEME].tiles["classic"].text() != "Classic")
    assert app.titles[-1] == "Možnosti"


def test_each_limit_is_one_that_the_settings_file_accepts():
    limits = [(option.setting, limit) for option in OPTIONS if any(option.limits) for limit in option.limits]
    assert len(limits) > 10 and all(setting.read(str(limit)) == limit for setting, limit in limits)
