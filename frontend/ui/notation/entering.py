"""Entering several moves at once, from the move box or the clipboard."""

from functools import partial

from frontend.config.i18n import typed_letters
from frontend.game.drafts import Draft, rest_of
from frontend.game.mending import add_drafts, settle_result
from frontend.game.tree import Node
from frontend.game.typed_moves import TypedMoves, read_moves
from frontend.message import PotezaError, mark
from frontend.ui.notices import Offer
from frontend.ui.tab_model import TabModel


def enter_moves(model: TabModel, typed: TypedMoves) -> bool:
    """Adds the moves as one undo step. If the first is not legal, it says why and returns `False`."""
    start, first = _start_for(model, typed), typed.drafts[0]
    letters = typed_letters(model.rules.piece_letters)
    if not model.driver.permissions.edit or (model.is_contest and start is model.driver.head):
        raise PotezaError("Here you can enter only one move at a time, and no null move.")
    if (after := first.played_in(start.position, letters)) is None:
        may_wait = model.may_rewrite and start.parent and not start.children and not rest_of(start)
        offers: list[Offer] = [(mark("Find the slip"), partial(_add, model, start, typed.drafts))]
        model.notices.problem(first.objection(start.position, letters), "move", offers if may_wait else ())
        return False
    with model.document.one_change(), model.game.edit(model.cursor):
        drafts = typed.drafts
        if start is model.cursor and model.take_move(after.move):
            drafts = _mend_with(model, first)
            _add(model, start, typed.drafts[1:], shows=False)
            start = model.cursor
        _add(model, start, drafts)
    model.moved.emit(model.cursor.position)
    return True


def paste_moves(model: TabModel, text: str) -> bool:
    """Enters a text that goes on from the game on show. Returns `False` for a game of its own, or any other text."""
    try:
        typed = read_moves(text, model.rules)
    except PotezaError:
        return False
    first, root = typed.drafts[0], model.game.root.position
    begins_a_game = typed.number == 1 and not first.side
    if model.is_blank or text.lstrip().startswith("[") or (begins_a_game and root.is_usual_start()):
        return False
    is_legal = first.played_in(_start_for(model, typed).position, typed_letters(model.rules.piece_letters))
    if not is_legal and (typed.number is None or begins_a_game):
        return False
    enter_moves(model, typed)
    return True


def _start_for(model: TabModel, typed: TypedMoves) -> Node:
    """Moves begin at the position on show, unless their number names another in the same line."""
    cursor = model.cursor
    if typed.number is None:
        return cursor
    line = cursor, model.game.root, *cursor.path(), *cursor.continuation()
    return next((one for one in line if typed.is_numbered_for(one.position)), cursor)


def _mend_with(model: TabModel, taken: Draft) -> list[Draft]:
    """Goes on after a move that has replaced another or been inserted. Returns the moves that are left to add."""
    from frontend.game.merging import merged

    letters = typed_letters(model.rules.piece_letters)
    while True:
        node, following = model.cursor, taken.children
        if any(taken.notes):
            model.document.annotate(merged(node.notes, taken.notes))
        after = following[0].played_in(node.position, letters) if following else None
        if not (after and model.take_move(after.move)):
            return following
        _add(model, node, following[1:], shows=False)
        taken = following[0]


def _add(model: TabModel, start: Node, drafts: list[Draft], shows: bool = True) -> None:
    """On a study board the moves go on from where play stands. After a finished game they are a variation."""
    document, driver = model.document, model.driver
    if not drafts or model.game.nearest_in_tree(start) is not start:
        return
    is_at_end = start is driver.head or (start is model.game.end and not driver.seats.is_side_line)
    goes_on = driver.is_live and is_at_end and not model.is_contest
    is_legal = drafts[0].played_in(start.position, typed_letters(model.rules.piece_letters))
    with document.one_change():
        with document.edit() as game:
            start = start if goes_on or not is_legal else document.open_end(start)
            last = add_drafts(game, start, drafts, typed_letters(model.rules.piece_letters))
            if goes_on:
                game.set_head(last)
            if last is game.end:
                settle_result(game)
        if shows:
            document.go_to(last)
