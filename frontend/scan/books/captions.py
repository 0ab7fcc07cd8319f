"""What the text around a diagram says: who moves, which way round the board is, and the diagram's number."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from frontend.game.outcome import Side
from frontend.scan.books.layout import Piece, phrases_of
from frontend.scan.books.records import Box, Figure, Word
from frontend.scan.diagram import Clue, Diagram

_SIDES = (
    r"white|wei(?:ß|ss)|bel[iy]|bijeli|blanc(?:a?s|o)|белы[ех]|bianco|wit|brancas|białe|białych",
    r"black|schwarz|[čc]rni|negras|noirs|ч[её]рны[ех]|nero|zwart|pretas|czarne|czarnych",
)
_BEFORE = r"juegan(?: las)?|mueven(?: las)?|trait aux|ход|na potezi(?: je)?|na potezu(?: je)?|muove il|ruch|am zug:?"
_AFTER = (
    r"to (?:move|play)|moves|plays|mates|wins|draws|(?:ist )?am zuge?|zieht|gewinnt|setzt|(?:je )?na potez[iu]|vleče"
    r"|zmaga|dobi|matira|juegan|mueven|ganan|jouent|gagnent|начинают|выигрывают|muove|aan zet|speelt|jogam|zaczynają"
)
# The words must begin a sentence, because "with White to move it would be a draw" says the opposite.
_START = r"(?i)(?:^|[.:;(\d–—-]\s*)(?:(?:les|las|il|as) )?"
_PHRASES = [re.compile(rf"{_START}(?:(?:{_BEFORE}) (?:{one})|(?:{one}) (?:{_AFTER}))\b") for one in _SIDES]
_SYMBOLS = ("□△▽○☐◻⬜◯▢", "■▲▼●◼⬛⬤")
_LETTERS = {"W": Side.FIRST, "B": Side.SECOND}
NAMES_OF_DIAGRAMS = (
    r"(?i:diagram(?:me?|a)?|exerci[sc]e|position|problem[ae]?|puzzle|solution|n[or]\.|[#№]|naloga|vaja|rešitev"
    r"|aufgabe|lösung|stellung|ejercicio|solución|problème|диаграмма|задача|решение)"
)
_LABEL = re.compile(rf"[(\[]?(?:{NAMES_OF_DIAGRAMS} ?)?(\d{{1,4}})[.):\]]?(?: (?![.…]|\S{{0,4}}[a-h][1-8]|[O0]-)|$)")
_REACH, _BESIDE, _COORDINATES_REACH = 2.2, 1.8, 0.9
"""How far from the board a caption, a symbol and a coordinate may stand, in squares."""
_FEWEST_COORDINATES = 4
_SHORT = 6
_FEWEST_SQUARES_IN_TYPE, _MISFIT = 16, 0.2
"""A character of a chess font differs from its square's place and width by at most this share of a square."""


def _fills_square(letter: Box, board: Box) -> bool:
    """Says whether a character takes the place of a square of the board, or of one in the ring around it."""
    square = board.width / 8
    if abs(letter.width - square) > _MISFIT * square / 2 or not board.grown(square).has(letter.centre):
        return False
    places = ((letter.centre[0] - board.left) / square, (letter.centre[1] - board.top) / square)
    return all(abs(place % 1 - 0.5) <= _MISFIT for place in places)


def _without_frames(words: Sequence[Word], boards: Sequence[Box]) -> Iterator[Word]:
    """A chess font's frame is made of brackets or digits, and a caption that is close to it joins their words."""

    def is_in_type(board: Box) -> bool:
        letters = (letter for word in words if board.has(word.box.centre) for letter in word.letters)
        return sum(_fills_square(letter, board) for letter in letters) >= _FEWEST_SQUARES_IN_TYPE

    in_type = list(filter(is_in_type, boards))
    for word in words:
        letters = zip(word.text, word.letters, strict=True)
        for is_drawing, run in groupby(letters, lambda one: any(_fills_square(one[1], board) for board in in_type)):
            if not is_drawing:
                text, boxes = zip(*run, strict=True)
                yield Word("".join(text), Box.around(boxes), boxes, word.is_bold)


def without_boards(words: Sequence[Word], diagrams: Sequence[Diagram]) -> list[Word]:
    """Leaves out the coordinates, and the characters of a diagram that is set in a chess font."""
    boxes = [Box.of(diagram) for diagram in diagrams]
    edges = [box.grown(_COORDINATES_REACH * box.width / 8) for box in boxes if _is_flipped(words, box) is not None]

    def is_coordinate(word: Word) -> bool:
        return word.text in tuple("abcdefgh12345678") and any(edge.has(word.box.centre) for edge in edges)

    outside = [word for word in _without_frames(words, boxes) if not any(box.has(word.box.centre) for box in boxes)]
    return [word for one in phrases_of(outside) if not all(map(is_coordinate, one.words)) for word in one.words]


def figures_of(words: Sequence[Word], diagrams: Sequence[Diagram]) -> list[Figure]:
    """Returns the diagrams with all that the words beside them say."""
    boxes, free = [Box.of(diagram) for diagram in diagrams], without_boards(words, diagrams)
    phrases, figures = phrases_of(free), []
    heading = _side_of_page(phrases, boxes)
    for diagram, box in zip(diagrams, boxes, strict=True):
        if (is_flipped := _is_flipped(words, box)) is not None:
            diagram = diagram.with_orientation(is_flipped, Clue.COORDINATES)
        near = [one for one in phrases if _owner(one.box, boxes) == box]
        near.sort(key=lambda one: _distance(one.box, box))
        if heading is not None:
            diagram = diagram.with_side(heading, Clue.LAST_MOVE)
        if found := next(filter(None, map(_side_in, near)), None):
            diagram = diagram.with_side(*found)
        labels = (_LABEL.match(_whole_line(one, near)) for one in near if one.box.width < 1.2 * box.width)
        figures.append(Figure(diagram, next((label[1] for label in labels if label), "")))
    return figures


def _whole_line(phrase: Piece, others: Sequence[Piece]) -> str:
    """In a table of moves, a move's number stands far from its move, and would pass for the diagram's number."""
    line = (one for one in others if one.box.is_level_with(phrase.box) and one.box.left >= phrase.box.left)
    return " ".join(one.text for one in sorted(line, key=lambda one: one.box.left))


def _distance(text: Box, board: Box) -> float:
    return max(text.top - board.bottom, board.top - text.bottom, text.left - board.right, board.left - text.right)


def _owner(text: Box, boards: Sequence[Box]) -> Box | None:
    """Returns the nearest board that the text could be about. Beside a board, only a few characters count."""

    def is_near(board: Box) -> bool:
        square = board.width / 8
        if text.left < board.right and text.right > board.left:
            return _distance(text, board) <= _REACH * square
        return text.width <= 1.5 * square and _distance(text, board) <= _BESIDE * square

    return min(filter(is_near, boards), key=lambda board: _distance(text, board), default=None)


def _side_in(phrase: Piece) -> tuple[Side, Clue] | None:
    text = phrase.text
    named = [side for side in Side if _PHRASES[side].search(text)]
    if not named and len(phrase.words) <= _SHORT:
        # A symbol that is part of a word belongs to a move. Two symbols stand before the names of the players.
        alone = [word.text.strip("()[].0123456789") for word in phrase.words]
        named = [side for side in Side if any(len(one) == 1 and one in _SYMBOLS[side] for one in alone)]
        named = named if len(alone) <= 3 and not re.search(r"[a-h][1-8]", text) else []
    if len(named) == 1:
        return named[0], Clue.CAPTION
    # In some languages a B is White, so the moves that follow may overrule a letter.
    letter = re.fullmatch(r"(?:\d+\.? )?\(?([WB])\)?\??", text)
    return (_LETTERS[letter[1]], Clue.MARK) if letter else None


def _side_of_page(phrases: Sequence[Piece], boards: Sequence[Box]) -> Side | None:
    """A page of exercises may say only once, at its top, who moves in all of them."""
    saying = [one for one in phrases if any(pattern.search(one.text) for pattern in _PHRASES)]
    if len(saying) != 1 or not boards or len(saying[0].words) > _SHORT or _owner(saying[0].box, boards):
        return None
    found = _side_in(saying[0]) if saying[0].box.bottom < min(board.top for board in boards) else None
    return found[0] if found else None


def _is_flipped(words: Sequence[Word], board: Box) -> bool | None:
    """Counts the characters around the board that name the file or rank at which they stand, either way round."""
    square, votes = board.width / 8, [0, 0]
    edge = board.grown(_COORDINATES_REACH * square)
    for word in words:
        if not edge.top <= word.box.centre[1] <= edge.bottom:
            continue
        for letter, box in zip(word.text, word.letters, strict=True):
            (x, y), place, told = box.centre, -1.0, 0
            if not edge.has((x, y)):
                continue
            if letter in "abcdefgh" and len(word.text) == 1:
                place, told = (x - board.left) / square, "abcdefgh".index(letter)
            elif letter in "12345678" and (len(word.text) == 1 or not board.left < x < board.right):
                place, told = (y - board.top) / board.height * 8, 8 - int(letter)
            if 0 <= place < 8:
                votes[0] += int(place) == told
                votes[1] += int(place) == 7 - told
    return votes[1] > votes[0] if abs(votes[0] - votes[1]) >= _FEWEST_COORDINATES else None
