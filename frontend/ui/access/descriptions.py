"""What is said about a tab's game: the move on show, the state of play and the clocks."""

from frontend.config.i18n import tr, tr_n
from frontend.game.glyphs import SIDED_GLYPHS
from frontend.game.notes import DIAGRAM_MARK, prose
from frontend.game.outcome import Side
from frontend.game.tree import Node
from frontend.play.driver import Phase
from frontend.text.outcomes import outcome_text, side_name
from frontend.text.speech import duration_text, score_sentence, spoken, turn_text
from frontend.ui.editing import symbols
from frontend.ui.tab_model import TabModel

_LONGEST_COMMENT = 4000
_MOST_MOVES_READ = 600
_NAMED_GLYPHS = symbols.ON_THE_MOVE | symbols.ON_THE_POSITION | symbols.OTHERS


def numbered_move(node: Node) -> str:
    if node.parent is None:
        return spoken(node.position)
    return tr("Move {number}: {move}", number=node.parent.position.number, move=spoken(node.position))


def symbols_text(node: Node) -> str:
    glyphs = (glyph - 1 if glyph - 1 in SIDED_GLYPHS else glyph for glyph in node.notes.glyphs)
    return " ".join(f"{symbols.name_of(glyph, node)}." for glyph in glyphs if glyph in _NAMED_GLYPHS)


def move_with_notes(model: TabModel) -> str:
    """Says all that the notation shows about the move on show, and where it stands among the variations."""
    node, notes = model.cursor, model.cursor.notes
    parts = [prose(notes.lead)[:_LONGEST_COMMENT], numbered_move(node)]
    if notes.command("review"):
        from frontend.study.verdict import merit_of, verdict_text

        parts.append(symbols_text(node) if merit_of(node) else "")
        parts.append(verdict_text(node, model.context.notation, model.reviewed_user))
    else:
        parts.append(symbols_text(node))
    parts.append(notes.text[:_LONGEST_COMMENT].replace(DIAGRAM_MARK, ""))
    if model.is_taken_back(node):
        parts.append(tr("The move was taken back."))
    elif (score := notes.score) and model.shows_scores and not node.position.outcome():
        parts.append(score_sentence(score, node.position))
    if others := len(node.siblings[1:]):
        if index := node.siblings.index(node):
            parts.append(tr("Variation {number} of {count}.", number=index, count=others))
        else:
            parts.append(tr_n("It has {count} variation.", "It has {count} variations.", others))
    return " ".join(filter(None, parts))


def result_text(model: TabModel) -> str:
    """Says how the game ended, unless there is no result or the words for the last move have already said it."""
    outcome = model.driver.outcome
    if outcome is None:
        return ""
    text = outcome_text(outcome, model.rules)
    if text not in spoken(model.driver.position):
        return text
    return tr("The game is over.")


def state_text(model: TabModel) -> str:
    """Says whose move it is, or that the game is over or paused."""
    driver = model.driver
    if driver.outcome and not model.cursor.children:
        return result_text(model)
    is_paused = driver.phase is Phase.PAUSED and model.is_contest
    return tr("The game is paused.") if is_paused else turn_text(driver.position)


def sides_from_below(model: TabModel) -> list[Side]:
    near = Side.SECOND if model.flipped else Side.FIRST
    return [near, near.other]


def line_text(last: Node) -> str:
    """Says the moves that lead to a node, or only the latest of a very long game."""
    return " ".join(map(numbered_move, last.path()[-_MOST_MOVES_READ:] or [last]))


def clocks_text(model: TabModel) -> str:
    sentences = []
    for side in sides_from_below(model):
        if clock := model.driver.seats.clock(side):
            left, control = clock
            values = {"side": side_name(model.rules, side), "time": duration_text(control.displayed_time(left))}
            if not control.byoyomi:
                sentences.append(tr("Clock of {side}: {time}.", **values))
            elif left > control.byoyomi:
                byoyomi = duration_text(control.byoyomi)
                sentences.append(tr("Clock of {side}: {time}, then {byoyomi} a move.", byoyomi=byoyomi, **values))
            else:
                sentences.append(tr("Clock of {side}: {time} of byoyomi.", **values))
    return " ".join(sentences) or tr("This game has no clocks.")
