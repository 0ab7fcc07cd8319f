"""The terms on which Play the computer would begin a game, in words."""

from frontend.config import settings as keys
from frontend.config.i18n import decimal, tr
from frontend.config.strength import HIGHEST_RATING
from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.play.own_rating import matched
from frontend.text.strength import rating_text
from frontend.ui.play.choices import computer_choices, setup_from
from frontend.ui.tab_model import TabModel


def _time_text(control: TimeControl) -> str:
    minutes, extra = decimal(f"{round(control.seconds / 60, 2):g}"), control.byoyomi or control.increment
    return f"{minutes} min + {decimal(f'{extra:g}')} s" if extra else f"{minutes} min"


def terms_text(model: TabModel) -> str:
    """Lists the opponent, the user's side and the time, and then whatever is unusual."""
    settings, engines, rules = model.context.settings, model.context.engines, model.rules
    choices = computer_choices(settings)
    setup = setup_from(choices.__getitem__, engines, rules, Side.FIRST)
    opponent = matched(setup.seats[1], settings, rules.family)
    name, spec = opponent.engine or "", engines.named(opponent.engine or "")
    if opponent.elo and not (spec and spec.is_pogon and opponent.elo > HIGHEST_RATING):
        parts = [f"{name} {rating_text(opponent.elo, rules.family)}"]
    else:
        parts = [name, *([] if opponent.skill is None else [tr("Level {level}", level=opponent.skill)])]
    side = choices[keys.NEW_SIDE] if model.is_blank else model.game.root.position.side.name.lower()
    parts.append(tr("Random colour") if side == "random" else tr(rules.side_names[Side[side.upper()]]))
    parts.append(_time_text(setup.control) if setup.control else tr("No clocks"))
    if setup.has_coach:
        parts.append(tr("With the coach"))
    if opponent.control:
        parts.append(tr("Time odds"))
    if setup.limit.depth or setup.limit.nodes:
        parts.append(tr("Limited search"))
    # A line breaks only between two terms.
    return " · ".join(part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts)
