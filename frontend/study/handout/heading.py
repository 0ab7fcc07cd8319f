"""What stands above a game in a handout."""

import re
from typing import NamedTuple

from frontend.config.i18n import tr
from frontend.game.outcome import Side
from frontend.game.rules import Rules
from frontend.game.tree import Game, Node
from frontend.study.handout.invisible import one_line
from frontend.text.outcomes import result_text, side_name
from frontend.text.tags import value_text

_LONGEST_TAG = 200


class Heading(NamedTuple):
    rules: Rules
    names: tuple[str, ...]
    """The players or, where there are none, the event or the game's number."""
    details: str
    annotator: str = ""
    """A whole line, such as "Notes by Tartakower"."""
    start: Node | None = None
    """The root of the game that follows, from which a web page steps through it."""
    is_flipped: bool = False
    is_named: bool = True
    """It is false if the title is only the game's number."""

    @property
    def title(self) -> str:
        return " – ".join(self.names)


def heading_of(game: Game, number: int) -> Heading:
    event, site, date, round_ = (_tag(game, name) for name in ("Event", "Site", "Date", "Round"))
    has_players = any(_tag(game, tag) for tag in game.rules.side_names)
    is_named = has_players or bool(event)
    if has_players:
        names = tuple(_player(game, side) for side in Side)
    else:
        names, event = (event or tr("Game {number}", number=number),), ""
    details = (
        value_text(event),
        site,
        re.sub(r"\.\?+", "", date),
        round_ and tr("round {number}", number=round_),
        result_text(game.outcome.result) if game.outcome else "",
    )
    annotator = _tag(game, "Annotator")
    credit = annotator and tr("Notes by {name}", name=annotator)
    return Heading(game.rules, names, " · ".join(filter(None, details)), credit, game.root, is_named=is_named)


def _tag(game: Game, name: str) -> str:
    """Empty where the tag only says that its value is unknown."""
    value = one_line(game.tags.get(name, "")[: 4 * _LONGEST_TAG])
    value = value if len(value) <= _LONGEST_TAG else value[: _LONGEST_TAG - 1] + "…"
    return value if value.strip("?.-") else ""


def _player(game: Game, side: Side) -> str:
    tag = game.rules.side_names[side]
    name, rating = _tag(game, tag) or side_name(game.rules, side), _tag(game, f"{tag}Elo")
    return f"{name} ({rating})" if rating.strip("0") else name
