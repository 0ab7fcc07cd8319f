"""The text around a diagram tells who moves, which way round it is, and in which order diagrams are read."""

import pytest

from frontend.game.outcome import Side
from frontend.scan.books.captions import figures_of
from frontend.scan.books.records import Box, Kind, Word
from frontend.scan.books.scanning import page_of
from frontend.scan.diagram import Clue
from tests.scan.books.pages import BACK_RANK, OPERA, SIZE, diagram_at, page, words_at

DIAGRAM = diagram_at(100, 100, BACK_RANK)
CAPTIONS = [
    ("White to move", "12. Black to play and win"),
    ("Beli na potezi", "Črni je na potezi."),
    ("Na potezi je beli", "Po 9. Lg5. Črni na potezi"),
    ("Weiß am Zug", "Schwarz zieht und gewinnt"),
    ("Juegan las blancas", "Las negras juegan"),
    ("Trait aux Blancs", "Les Noirs jouent et gagnent"),
    ("Ход белых", "Ход чёрных"),
    ("W", "(B)"),
    ("□", "7 ■"),
    ("△", "▼"),
]


@pytest.mark.parametrize(("white", "black"), CAPTIONS)
def test_a_caption_says_who_moves(white, black):
    for text, side in ((white, Side.FIRST), (black, Side.SECOND)):
        for top in (85, 265):
            ((diagram, _),) = figures_of(words_at(110, top, text), [DIAGRAM])
            assert diagram.side is side and diagram.side_clue >= Clue.MARK, text


def test_a_symbol_may_stand_beside_the_board():
    assert figures_of(words_at(266, 102, "▼"), [DIAGRAM])[0].diagram.side is Side.SECOND


@pytest.mark.parametrize(
    ("top", "text"),
    [(265, "and with Black to move it is a draw"), (400, "Black to move"), (85, "□ Tal ■ Smyslov"), (265, "23.Kh1 □")],
)
def test_other_text_says_nothing(top, text):
    assert figures_of(words_at(110, top, text), [DIAGRAM])[0].diagram.side_clue is Clue.NONE


def test_a_caption_between_two_diagrams_belongs_to_the_nearer():
    upper, lower = figures_of(words_at(110, 285, "5. Black to move"), [DIAGRAM, diagram_at(100, 300, OPERA)])
    assert (upper.diagram.side_clue, upper.label, lower.diagram.side, lower.label) == (Clue.NONE, "", Side.SECOND, "5")


def test_the_number_of_a_move_is_no_number_of_a_diagram():
    assert figures_of(words_at(110, 270, "26") + words_at(170, 270, "Rd8#"), [DIAGRAM])[0].label == ""


def test_a_heading_speaks_for_the_whole_page():
    figures = figures_of(words_at(250, 30, "Black to move"), [DIAGRAM, diagram_at(300, 100, OPERA)])
    assert [figure.diagram.side for figure in figures] == [Side.SECOND] * 2


@pytest.mark.parametrize("is_flipped", [False, True])
def test_coordinates_turn_the_board_and_are_no_text(is_flipped):
    files = "abcdefgh"[:: -1 if is_flipped else 1]
    words = [word for at, file in enumerate(files) for word in words_at(108 + 20 * at, 262, file)]
    scanned = page_of(1, SIZE, words + words_at(100, 150, "rmblkb4"), [DIAGRAM])
    diagram = scanned.figures[0].diagram
    assert (diagram.is_flipped, diagram.orientation_clue) == (is_flipped, Clue.COORDINATES)
    assert [token.kind for token in scanned.tokens] == [Kind.DIAGRAM]
    assert page_of(1, SIZE, words_at(100, 88, "1 Rd8#") + words, [DIAGRAM]).tokens[0].kind is Kind.NUMBER


def test_diagrams_follow_their_numbers_or_the_columns():
    def lefts(scanned):
        return [figure.diagram.corners[0][0] for figure in scanned.figures]

    assert lefts(page(1, f"1\n{OPERA}\n\n\n3\n{OPERA}", f"2\n{OPERA}")) == [40, 320, 40]
    boards = [diagram_at(40, 100, OPERA), diagram_at(320, 100, OPERA), diagram_at(40, 400, OPERA)]
    assert lefts(page_of(1, SIZE, [], boards)) == [40, 320, 40]
    assert lefts(page_of(1, SIZE, words_at(40, 320, "13.Rxd7"), boards)) == [40, 40, 320]


def test_the_frame_of_a_chess_font_is_no_text_even_where_a_caption_touches_it():
    def row(top, text):
        boxes = tuple(Box(80 + 20 * at, top, 100 + 20 * at, top + 20) for at in range(len(text)))
        return Word(text, Box.around(boxes), boxes)

    above, (number,), (symbol,) = row(80, "1222222223"), words_at(104, 84, "7"), words_at(250, 84, "▼")
    letters = (above.letters[0], number.box, *above.letters[1:9], symbol.box, above.letters[9])
    words = [Word("1722222222▼3", above.box, letters), *(row(100 + 20 * at, "$+*+*+*+*%") for at in range(8))]
    scanned = page_of(1, SIZE, [*words, row(260, "/(((((((()")], [DIAGRAM])
    assert (scanned.figures[0].label, scanned.figures[0].diagram.side) == ("7", Side.SECOND)
    assert [token.kind for token in scanned.tokens] == [Kind.NUMBER, Kind.DIAGRAM]
