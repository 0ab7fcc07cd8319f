"""A mistake as it is shown beside a figure."""

from frontend.coach.wording import reasons_text, told
from frontend.config.i18n import tr
from frontend.drawing.scene import Shape
from frontend.text.notation import Notation
from frontend.training.losses import Moment


def shapes_of(moment: Moment) -> list[Shape]:
    """Returns a red arrow for the move that was played, and a green one for the best."""
    position = moment.position
    spans = ((position.span(move), colour) for move, colour in ((moment.played, "R"), (moment.best, "G")) if move)
    return [Shape(*span, colour) for span, colour in spans if span]


def explanation_of(moment: Moment, notation: Notation) -> str:
    reasons = moment.reasons
    is_named = not moment.best or any(one.is_missed and not one.ply for one in told(reasons))
    best = "" if is_named else tr("{move} was best.", move=notation.move(moment.position.after(moment.best)))
    return f"{reasons_text(reasons, notation)} {best}".strip()
