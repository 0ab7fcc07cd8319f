"""The tag `PotezaPlay`, in which an unfinished game remembers its players, its clocks and where play stands."""

import os
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from frontend.config import values
from frontend.config.commands import is_path
from frontend.config.paths import from_config, from_earlier_folder, to_config
from frontend.config.settings import rating_range
from frontend.config.strength import rating_of_level
from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.game.tree import Address, Game, Node
from frontend.message import PotezaError
from frontend.play.setup import Seat, Setup, Sparring
from frontend.protocols.messages import Limit

_VERSION = "1"


class PlayState(NamedTuple):
    setup: Setup
    start: Node
    head: Node
    clocks: tuple[float | None, ...]


def write_play_tag(game: Game, state: PlayState) -> str:
    setup, address = state.setup, game.address(state.head)
    fields: dict[str, object] = {"version": _VERSION}
    for side, seat, left in zip(Side, setup.seats, state.clocks, strict=True):
        own = {"elo": seat.elo, "skill": seat.skill, "name": seat.name or None, "tc": seat.control}
        own["matches"] = 1 if seat.matches_player else None
        own["range"] = "{}-{}".format(*seat.elo_range) if seat.matches_player else None
        own["pace"] = 1 if seat.human_pace else None
        if seat.sparring:
            own |= {"sparring": seat.sparring.title, "games": seat.sparring.games or None}
        own["clock"] = None if left is None else f"{max(left, 0):.3f}"
        fields[side.name.lower()] = seat.engine and to_config(seat.engine)
        fields |= {f"{side.name.lower()}_{name}": value for name, value in own.items()}
    fields |= {"depth": setup.limit.depth, "movetime": setup.limit.seconds, "nodes": setup.limit.nodes}
    fields |= {"tc": setup.control, "ply": address.ply, "start": state.start.ply}
    fields["turns"] = ".".join(f"{ply}-{child}" for ply, child in address.turns) or None
    fields["side_line"] = None if setup.main_line else 1
    fields["coach"] = 1 if setup.has_coach else None
    return urlencode({name: value for name, value in fields.items() if value is not None})


def read_play_tag(game: Game, tag: str) -> PlayState | None:
    """Returns `None` if the tag is damaged or from a later version. The game then opens for study."""
    fields = dict(parse_qsl(tag))

    def number(name: str, highest: float = 10**7) -> float | None:
        return values.number(0, highest)(fields[name]) if name in fields else None

    def count(name: str) -> int | None:
        return int(number(name, 10**15) or 0) or None

    def control(name: str) -> TimeControl | None:
        return TimeControl.parse(fields[name]) if name in fields else None

    def seat(side: str) -> Seat:
        skill = int(fields[f"{side}_skill"]) if f"{side}_skill" in fields else None
        elo = rating_of_level(level) if (level := count(f"{side}_level")) else count(f"{side}_elo")
        name, matches_player = fields.get(f"{side}_name", ""), f"{side}_matches" in fields
        if (engine := fields.get(side)) and is_path(engine):
            path = from_config(from_earlier_folder(engine))
            engine = str(path) if os.path.lexists(path) else engine  # An engine's name may have a slash too.
        found = Seat(
            engine, elo=elo, skill=skill, name=name, control=control(f"{side}_tc"), matches_player=matches_player
        )
        found = found._replace(human_pace=f"{side}_pace" in fields)
        if title := fields.get(f"{side}_sparring"):
            found = found._replace(sparring=Sparring(title, fields.get(f"{side}_games", "")))
        return found._replace(elo_range=rating_range(fields[f"{side}_range"])) if f"{side}_range" in fields else found

    try:
        limit = Limit(count("depth"), number("movetime"), count("nodes"))
        setup = Setup(
            (seat("first"), seat("second")), limit, control("tc"), "side_line" not in fields, "coach" in fields
        )
        pairs = (turn.split("-") for turn in fields.get("turns", "").split(".") if turn)
        address = Address(count("ply") or 0, tuple((int(ply), int(child)) for ply, child in pairs))
        head, clocks = game.node_at(address), (number("first_clock"), number("second_clock"))
        # Release 0.1 did not record where a side line began.
        start = game.ancestor(head, (count("start") or 0) if "start" in fields or setup.main_line else head.ply)
    except (PotezaError, ValueError):
        return None
    is_usable = fields.get("version") == _VERSION and head.ply == address.ply
    return PlayState(setup, start, head, clocks) if is_usable and start else None
