"""Add-ons in the window, installed from a stand-in host."""

import base64
import sys

import pytest
from PyQt6.QtCore import QEvent
from PyQt6.QtGui import QImage
from PyQt6.QtWidgets import QApplication

from frontend.add_ons.catalogue import catalogue
from frontend.config import engine_list
from frontend.config import settings as keys
from frontend.config.add_on_folders import add_on_folder
from frontend.config.settings import Settings
from frontend.drawing.look import load_look
from frontend.library import requests
from frontend.library.storing.zstd import zstd
from frontend.play.engine_factory import Use
from frontend.play.setup import Setup
from frontend.rules import rules_for
from frontend.study.handout.board import DiagramBoard
from frontend.ui.add_ons.page import AddOnsPage
from frontend.ui.widgets.add_on_offer import AddOnOffer
from tests.add_ons.host import NEW_ASSETS, PIECES, SVG, Host
from tests.helpers import only_on, poteza, program, public

RED = "#ff0000"
NAMES = {f"{letter}.tsv": b"eco\tname\tpgn\nA00\tKadas Opening\t1. h4\n" for letter in "abcde"}
GAME = (
    '[Event "Open"]\n[White "A"]\n[Black "B"]\n[WhiteElo "2600"]\n[BlackElo "2600"]\n[Result "1-0"]\n\n1. e4 c5 1-0\n'
)


@pytest.fixture
def host(monkeypatch):
    with Host() as host:
        monkeypatch.setenv("POTEZA_DOWNLOAD_URL", host.url)
        host.offer("pieces-merida", dict.fromkeys(PIECES["chess"], SVG))
        host.offer("openings", NAMES)
        yield host


def card_of(app, name):
    app.command("Add-ons")
    return app.tabs.page.cards[name]


def offers_in(widget):
    QApplication.processEvents()
    return {one.add_on.name: one for one in widget.findChildren(AddOnOffer) if one.isVisible()}


def finish(app):
    app.wait(lambda: not app.context.add_ons.jobs)


def install(app, view):
    assert view.install.isVisible()
    view.install.click()
    finish(app)


def colour_at(app, square):
    return app.board.grab().toImage().pixelColor(app.point(square)).name()


def put_set(home, name, pictures):
    (folder := home / "add-ons" / name).mkdir(parents=True)
    for file, data in pictures.items():
        (folder / file).write_bytes(data)


def test_the_page_shows_every_add_ons_terms_and_fetches_nothing(host, app, open_window):
    app.command("Options")
    app.press("Add-ons")
    cards = app.tabs.page.cards
    assert list(cards) == list(catalogue())
    assert cards["stockfish"].terms.text() == "82 MB · GPL-3.0 · The Stockfish developers"
    assert all(card.terms.isVisible() and card.add_on.credit in card.terms.text() for card in cards.values())
    app.window.resize(640, 400)
    app.wait(lambda: app.tabs.page.width() < 640 and app.tabs.page.area.horizontalScrollBar().maximum() == 0)
    app.window.close()
    assert isinstance(open_window().tabs.page, AddOnsPage) and not host.asked


def test_a_set_is_installed_used_and_removed(host, app):
    before, card = colour_at(app, "e1"), card_of(app, "pieces-merida")
    install(app, card)
    assert not card.install.isVisible() and not app.notices
    app.press("Use", card)
    assert colour_at(app, "e1") == RED != before
    app.press("Remove", card)
    finish(app)
    assert (colour_at(app, "e1"), Settings()[keys.PIECES], card.install.isVisible()) == (before, "", True)


def test_the_chooser_chooses_the_set_that_it_has_installed(host, app):
    app.command("Options")
    page = app.tabs.page
    assert not offers_in(page)
    app.press("More sets…")
    assert len(offers_in(page)) == 6
    install(app, offers_in(page)["pieces-merida"])
    app.wait(lambda: "pieces-merida" in page.fields.tiles[keys.PIECES].tiles)
    tile = page.fields.tiles[keys.PIECES].tiles["pieces-merida"]
    assert (tile.text(), tile.isChecked(), colour_at(app, "e1"), len(offers_in(page))) == ("Merida", True, RED, 5)


def test_the_keyboard_installs_cancels_and_resumes(host, app):
    host.stall("c.tsv")
    card = card_of(app, "openings")
    card.install.setFocus()
    app.keys("Space")
    app.wait(host.has_stalled.is_set)
    assert card.bar.isVisible() and card.cancel.hasFocus()
    app.keys("Space")
    assert (card.install.text(), card.install.hasFocus(), card.problem.text()) == ("Resume", True, "")
    host.may_go_on.set()
    app.keys("Space")
    finish(app)
    assert card.status.text() == "✓ Installed" and card.remove.hasFocus() and not card.report.isVisible()


def test_an_install_outlives_its_page_and_names_the_opening_on_the_board(host, open_window):
    app = open_window(Setup())
    app.drag("h2h4")
    position, names = app.model.cursor.position, app.context.opening_names
    assert "Stand-in" not in names.of(position)
    host.offer("openings", {file: data.replace(b"Kadas", b"Stand-in") for file, data in NAMES.items()})
    card_of(app, "openings").install.click()
    app.command("Close the tab")
    finish(app)
    app.wait(lambda: names.of(position) == "A00 Stand-in Opening")
    assert app.notices == "“Opening names” has been installed."
    assert card_of(app, "openings").status.text() == "✓ Installed" and not app.notices


def test_a_failure_names_its_cause_in_place_or_else_in_a_notice(host, app, problems):
    problems.expect("503")
    host.put(catalogue()["openings"].address + "b.tsv", 503)
    card = card_of(app, "openings")
    install(app, card)
    assert "503" in card.problem.text() and card.install.text() == "Try again" and not app.notices
    card.install.click()
    app.command("Close the tab")
    finish(app)
    assert "503" in app.notices


def test_a_large_add_on_is_removed_only_after_a_question(host, app):
    card = card_of(app, "openings")
    install(app, card)
    app.press("Remove", card)
    app.dialog.reject()
    assert not app.context.add_ons.jobs and add_on_folder("openings")
    app.press("Remove", card)
    app.dialog.confirm.click()
    finish(app)
    assert add_on_folder("openings") is None and card.install.text() == "Install"


@only_on(sys.platform != "win32", "the stand-in for the program is a shell script")
def test_new_game_installs_stockfish_and_lists_it(host, open_window, monkeypatch, tmp_path):
    from frontend.add_ons.stockfish import choose_archive

    script = f"#!/bin/sh\nexec {program('stockfish')}\n".encode()
    host.offer_stockfish(script, assets=[choose_archive(NEW_ASSETS)])
    monkeypatch.setattr(engine_list, "_USUAL_FOLDERS", ())
    monkeypatch.setenv("PATH", str(tmp_path))
    app = open_window()
    app.command("New game…")
    dialog = app.dialog
    assert set(offers_in(dialog)) == {"stockfish", "maia"}
    install(app, dialog.offers)
    assert set(offers_in(dialog)) == {"maia"}
    app.press("Stockfish", dialog)
    assert not offers_in(dialog) and dialog.opponent.seat().engine == "Stockfish"
    dialog.reject()
    card = card_of(app, "stockfish")
    assert (card.status.text(), card.install.text()) == ("✓ Installed: 19", "Look for an update")
    install(app, card)
    assert card.report.text() == "“Stockfish” is up to date."


def test_sparring_offers_strong_games_and_then_finds_their_player(host, app):
    host.offer("games", {"lichess_db_broadcast_2026-01.pgn.zst": zstd.compress(GAME.encode())})
    app.command("Spar against a player…")
    dialog = app.dialog
    app.wait_for_library()
    assert "only your own games" in dialog.note.text()
    dialog.name.setText("B")
    install(app, offers_in(dialog)["games"])
    app.wait(dialog.confirm.isEnabled)
    assert not offers_in(dialog)


def test_a_declined_offer_stays_away(app, open_window):
    app.command("New game…")
    offers_in(app.dialog)["maia"].decline.click()
    assert "maia" not in offers_in(app.dialog)
    app.dialog.reject()
    app.window.close()
    app = open_window()
    app.command("New game…")
    assert "maia" not in offers_in(app.dialog) and card_of(app, "maia").install.isVisible()


def test_an_empty_explorer_fills_with_the_games_that_it_offers(host, open_window):
    host.offer("games", {"lichess_db_broadcast_2026-01.pgn.zst": zstd.compress(GAME.encode())})
    app = open_window(Setup())
    app.side.panels.toggle("explorer")
    panel = app.panel("explorer")
    app.wait(lambda: offers_in(panel))
    install(app, panel.offer)
    app.wait(panel.list.isVisible)
    assert not offers_in(panel)


def test_installed_tables_serve_the_panel_and_the_engines_unless_others_are_chosen(host, open_window, tmp_path):
    host.offer("syzygy", {path.name: path.read_bytes() for path in public("syzygy").glob("KQvK.*")})
    app = open_window(fen="8/8/8/4k3/8/8/8/KQ6 w - - 0 1")
    app.command("Endgame tables")
    panel, factory = app.panel("tablebase"), app.context.engine_service.factory
    install(app, offers_in(panel)["syzygy"])
    assert panel.table.item(0, 1).text() == "Win" and not offers_in(panel)

    def engines_path():
        return factory.configured(engine_list.BUILT_IN, app.model.rules, Use.PLAY, {})[1]["SyzygyPath"]

    assert engines_path() == str(add_on_folder("syzygy"))
    app.context.settings[keys.SYZYGY] = str(tmp_path)
    assert engines_path() == str(tmp_path)


def test_the_puzzles_that_are_offered_join_the_themes(host, app):
    rows = b"".join(public("lichess/puzzles.csv").read_bytes().splitlines(True)[:6])
    host.offer("puzzles", {"lichess_db_puzzle.csv.zst": zstd.compress(rows)})
    app.window.commands.run("training.puzzles")
    section = offers_in(app.tabs.page)["puzzles"].parent()
    before = section._service.puzzles.themes_on_offer()[""]
    install(app, section.offer)
    assert section._service.puzzles.themes_on_offer()[""] == before + 5 and not offers_in(section)


def test_what_the_command_removes_is_noticed_when_the_user_comes_back(home, open_window):
    put_set(home, "pieces-merida", dict.fromkeys(PIECES["chess"], SVG))
    Settings()[keys.PIECES] = "pieces-merida"
    app = open_window()
    assert colour_at(app, "e1") == RED
    assert poteza("add-ons", "remove", "pieces-merida").returncode == 0
    QApplication.sendEvent(app.window, QEvent(QEvent.Type.WindowActivate))
    assert colour_at(app, "e1") != RED and not app.notices


def test_a_flipped_shogi_board_has_the_pictures_that_were_drawn_for_it(home, qapp):
    pytest.importorskip("rsshogi")
    colours = {file: f"#{number + 1:02x}0000" for number, file in enumerate(PIECES["shogi"])}
    put_set(home, "pieces-ryoko_1kanji", {file: SVG.replace(b"red", one.encode()) for file, one in colours.items()})
    (settings := Settings())[keys.OF_FAMILY["shogi"].pieces] = "pieces-ryoko_1kanji"
    look = load_look(settings, rules_for("shogi"))

    def shown(piece, flipped):
        colour = look.pixmap(piece, 90, 1, flipped).toImage().pixelColor(40, 15).name()
        return next(file[:3] for file in colours if colours[file] == colour)

    assert not look.problems and len({shown(piece, False) for piece in look.rules.piece_names}) == 28
    assert [shown(piece, False) for piece in ("sk", "gk", "s+b", "g+s", "sl")] == ["0GY", "1OU", "0UM", "1NG", "0KY"]
    assert [shown(piece, True) for piece in ("sk", "gk", "s+b", "g+s", "sl")] == ["1GY", "0OU", "1UM", "0NG", "1KY"]


@pytest.mark.parametrize("name", [name for name, one in catalogue().items() if one.kind == "pieces"])
def test_each_real_set_loads_whole_and_is_shaded_only_as_a_picture_on_paper(home, qapp, name):
    family = catalogue()[name].family
    if family == "shogi":
        pytest.importorskip("rsshogi")
    folder = public(f"pieces/{family}/{name.removeprefix('pieces-')}")
    put_set(home, name, pictures := {path.name: path.read_bytes() for path in folder.iterdir()})
    (settings := Settings())[keys.OF_FAMILY[family].pieces] = name
    look = DiagramBoard(settings, rules_for(family)).look
    assert not look.problems and set(look.art) == set(look.rules.piece_names)
    is_shaded = any(b"Gradient" in data for data in pictures.values())
    assert any(isinstance(art, QImage) for art in look.art.values()) == is_shaded


def test_a_download_that_is_cut_off_says_so_and_is_tried_again(host, app, problems):
    problems.expect("cut off")
    host.cut_off("c.tsv")
    card = card_of(app, "openings")
    install(app, card)
    assert "cut off" in card.problem.text()
    install(app, card)
    assert card.status.text() == "✓ Installed" and not card.problem.isVisible()


def test_a_running_library_names_openings_by_the_installed_table(host, app, tmp_path):
    def import_game(year):
        (file := tmp_path / f"{year}.pgn").write_text(f'[Date "{year}.01.01"]\n\n1. h4 *\n')
        app.context.library.ask(app.window, requests.Import([file], "Club"))
        app.wait_for_library()

    host.offer("openings", {file: data.replace(b"Kadas", b"Stand-in") for file, data in NAMES.items()})
    import_game(2020)
    install(app, card_of(app, "openings"))
    import_game(2021)
    app.window.commands.run("library.browse")
    assert sorted("Stand-in" in name for name in app.listed(field="opening")) == [False, True]


def test_a_friends_page_gets_the_installed_pieces(home, open_window):
    put_set(home, "pieces-merida", dict.fromkeys(PIECES["chess"], SVG))
    Settings()[keys.PIECES] = "pieces-merida"
    app = open_window()
    theme = app.context.page_content.theme(app.model.rules, False, ["en"])
    pictures = [QImage.fromData(base64.b64decode(one.picture.partition(",")[2])) for one in theme.art]
    assert [one.pixelColor(one.rect().center()).name() for one in pictures] == [RED] * 12
