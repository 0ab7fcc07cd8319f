"""Adds a trap to the game as annotated variations."""

from collections.abc import Sequence

from frontend.config.i18n import tr
from frontend.document.document import GameDocument
from frontend.evaluation.accuracy import Judgement, judgement_for
from frontend.game.glyphs import MOVE_GLYPHS
from frontend.game.rules import Position
from frontend.game.tree import Node
from frontend.study.traps import Trap, loss_of


def add_trap(document: GameDocument, start: Node, trap: Trap, rating: int) -> None:
    """Makes one undo step, and shows the move that sets the trap. The user's own comments and symbols stay."""
    with document.one_change():
        with document.edit() as game:

            def add(node: Node, line: Sequence[Position]) -> Node:
                for position in line:
                    node = game.add(document.open_end(node), position.move)
                return node

            def explain(node: Node, text: str, glyph: int | None = None) -> None:
                notes = node.notes if node.notes.text else node.notes.with_text(text)
                if glyph and not any(one in MOVE_GLYPHS for one in notes.glyphs):
                    notes = notes._replace(glyphs=(glyph, *notes.glyphs))
                game.annotate(node, notes)

            baited = document.open_end(add(start, trap.path))
            caught = f"{100 * trap.share:.0f} %"
            explain(baited, tr("A trap: {share} of players rated {rating} go wrong.", share=caught, rating=rating))
            for share, after in trap.falls:
                wrong = document.open_end(add(baited, [after.position]))
                is_slip = judgement_for(loss_of(trap.defended, after)) is Judgement.INACCURACY
                fault = Judgement.INACCURACY if is_slip else Judgement.MISTAKE
                explain(wrong, tr("{share} play this.", share=f"{100 * share:.0f} %"), fault.value)
                add(wrong, after.line)
            defence = add(baited, trap.defended.line[:1])
            explain(defence, tr("The right defence."))
            add(defence, trap.defended.line[1:])
        document.go_to(baited)
