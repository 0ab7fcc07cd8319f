"""Chromium, at the size of a small phone, steps through a web handout and solves its exercises by touch."""

import json
import re

import pytest

from frontend.config.settings import Settings
from frontend.study.handout.blocks import blocks_of
from frontend.study.handout.choices import Bottom, Choices
from frontend.study.handout.export import write_blocks
from frontend.study.handout.worksheet import worksheet_of
from frontend.text.notation import Notation
from frontend.training.worksheets import problems_in
from tests.helpers import LONG
from tests.remote.test_page import chromium  # noqa: F401
from tests.study.test_handout import LESSON, MARKUP, SHOGI, WITH_MARKUP
from tests.study.test_verdict import games_in
from tests.training.test_worksheets import EXERCISES

SPECIAL_MOVES = "1. e4 d5 2. e5 f5 3. exf6 Nc6 4. fxg7 Be6 5. gxh8=Q Qd7 6. Nf3 -- 7. Be2 O-O-O 8. O-O *"
TSUME = "position sfen 4k4/9/9/9/9/9/4p4/9/4K4 w 2g 1 moves G*5h"
_PIECES = "uses => Object.fromEntries(uses.map(one => [one.dataset.on, one.getAttribute('href')]))"


def sheet(text, **choices):
    problems = problems_in(games_in(text), Notation(Settings()), lambda warning: None)
    return worksheet_of(problems, MARKUP, Settings(), Choices(Bottom.MOVER, **choices))


@pytest.fixture
def on_a_phone(qapp, chromium, tmp_path):  # noqa: F811
    """Returns a function that opens blocks as a page, and calls `use` with it in the browser's thread."""
    (thread, browser), path = chromium, tmp_path / "handout.html"

    def visit(use, has_script):
        size = {"width": 360, "height": 640}
        with browser.new_context(
            viewport=size, is_mobile=True, has_touch=True, java_script_enabled=has_script
        ) as context:
            context.set_default_timeout(LONG)
            page, errors, requests = context.new_page(), [], []
            page.on("pageerror", lambda error: errors.append(error))
            page.on("console", lambda message: errors.append(message.text))
            page.on("request", lambda request: requests.append(request.url))
            page.goto(path.as_uri())
            use(page)
            assert page.evaluate("document.documentElement.scrollWidth") == 360
            assert not errors and {url for url in requests if not url.startswith("data:")} == {path.as_uri()}

    def run(blocks, use, has_script=True):
        list(write_blocks(blocks, path, Settings()))
        thread.submit(visit, use, has_script).result()

    return run


def tap(page, number, *places):
    """Taps squares or hands of an exercise, which it finds by the board's own table of places."""
    section = page.locator(".exercise").nth(number - 1)
    data, svg = json.loads(page.text_content("#moves")), section.locator("figure > svg")
    board = data["boards"][data["starts"][section.get_attribute("data-exercise")][0]]
    scale, corners = svg.bounding_box()["width"] / board["size"][0], {name: at for name, *at in board["places"]}
    for place in places:
        x, y = ((value + board["square"] / 2) * scale for value in corners[place])
        svg.tap(position={"x": x, "y": y})
    return section.get_by_role("status").text_content()


@pytest.mark.parametrize("text", [SPECIAL_MOVES, SHOGI])
def test_each_step_shows_the_position_of_the_game(on_a_phone, text):
    (game,), pictures = games_in(text), {}
    grid = game.rules.grid

    def use(page):
        page.get_by_role("button", name="Play through").tap()
        for node in game.main_line:
            shown = page.locator(".dock [data-on]").evaluate_all(_PIECES)
            pieces = node.position.pieces() | {place: grid.hands[place] for place in node.position.hands()}
            assert shown == {
                grid.name(at): pictures.setdefault(piece, shown[grid.name(at)]) for at, piece in pieces.items()
            }
            page.keyboard.press("ArrowRight")
        assert len(set(pictures.values())) == len(pictures) and page.get_by_label("Next move").is_disabled()

    on_a_phone(blocks_of([game], Settings()), use)


def test_a_variation_is_entered_by_a_tap_and_stays_in_view(on_a_phone):
    def use(page):
        page.get_by_text("3… g6").tap()
        page.get_by_label("Next move").tap()
        current = page.locator(".current")
        assert current.text_content() == "4. Qf3"
        assert 0 < current.bounding_box()["y"] < page.locator(".dock").bounding_box()["y"] - 15
        for _ in range(2):
            page.get_by_label("Previous move").tap()
        page.get_by_label("To the end").tap()
        assert current.text_content() == "4. Qxf7#"
        page.get_by_label("Close").tap()
        assert page.locator(".dock").is_hidden() and page.inner_text("body").count(MARKUP) == 4

    on_a_phone(blocks_of(games_in(f"{LESSON}\n{WITH_MARKUP}"), Settings()), use)


def test_exercises_are_solved_on_their_diagrams(on_a_phone):
    def use(page):
        assert page.get_by_text("Ra8#").is_hidden()
        assert tap(page, 1, "a1", "b3") == "Make your move on the board."
        assert tap(page, 1, "a1", "a7") == "That is not it. Try again."
        assert tap(page, 1, "b1", "b8") == "Solved!" and page.get_by_text("Ra8#").is_visible()
        assert tap(page, 2, "c7", "c1") == "Right. Go on."
        page.locator(".exercise").nth(1).locator("[data-on=a1]").wait_for(state="detached")
        assert tap(page, 2, "c8", "c1") == "Solved!"
        answers = set()
        for choice in range(4):
            assert tap(page, 3, "b7", "b8") == "Choose the piece."
            page.locator("button.piece").nth(choice).tap()
            if (answer := tap(page, 3)) == "Right. Go on.":
                break
            answers.add(answer)
        assert answers == {"That is not it. Try again."} and answer == "Right. Go on."
        assert tap(page, 5, "e1", "f1") == "That is not it. Try again." and tap(page, 5, "c3", "d5") == "Solved!"
        assert "Solved: 3 of 5" in page.inner_text("header") and page.inner_text("h2") == MARKUP

    on_a_phone(sheet(EXERCISES), use)


def test_a_tsume_is_solved_by_a_drop(on_a_phone):
    (game,) = games_in(TSUME)
    (hand,) = map(game.rules.grid.name, game.root.position.hands())

    def use(page):
        assert tap(page, 1, hand, "4h") == "That is not it. Try again." and tap(page, 1, hand, "5h") == "Solved!"

    on_a_phone(sheet(TSUME), use)


def test_a_worksheet_reads_without_its_script(on_a_phone):
    def use(page):
        assert page.locator("figure > svg").count() == 6 and not page.locator("button").count()
        assert page.locator("figure use").nth(1).bounding_box()["width"] > 20
        page.get_by_text("Solution").first.tap()
        assert page.get_by_text("Ra8#").is_visible() and page.get_by_text("Qh4#").is_hidden()

    on_a_phone(sheet(EXERCISES), use, has_script=False)


def test_a_page_without_solutions_holds_none(qapp, tmp_path):
    list(write_blocks(sheet(EXERCISES, solutions=False), path := tmp_path / "out.html", Settings()))
    assert not re.search("<script|<details|Ra8#", path.read_text("utf-8"))
