"""Going from mistake to mistake."""

from frontend.message import Message
from frontend.ui.notices import ABOUT_THE_POSITION
from frontend.ui.tab_model import TabModel


def go_to_mistake(model: TabModel, forward: bool) -> None:
    """A move that the user has marked as a mistake counts too."""
    from frontend.evaluation.accuracy import Judgement, judgement_of

    game, cursor = model.game, model.cursor
    detour, glyphs = game.path_from_main_line(cursor), {judgement.value for judgement in Judgement}
    ply = detour[0].ply if detour else cursor.ply
    nodes = game.main_line[ply + 1 :] if forward else reversed(game.main_line[: ply + bool(detour)])
    if mistake := next((node for node in nodes if judgement_of(node) or glyphs & set(node.notes.glyphs)), None):
        model.document.go_to(mistake)
    else:
        model.notices.inform(
            Message("No later move is marked as a mistake.")
            if forward
            else Message("No earlier move is marked as a mistake."),
            ABOUT_THE_POSITION,
        )
