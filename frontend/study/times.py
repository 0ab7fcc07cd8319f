"""How long each move of a game took."""

from frontend.game.clock import TimeControl
from frontend.game.outcome import Side
from frontend.game.tree import Game
from frontend.message import PotezaError


def time_control(game: Game, side: Side) -> TimeControl | None:
    text = game.tags.get(f"{game.rules.side_names[side]}TimeControl") or game.tags.get("TimeControl")
    try:
        return TimeControl.parse(text) if text else None
    except PotezaError:
        return None


def seconds_spent(game: Game) -> list[float | None]:
    """For each node of the main line, from `%emt` or from the difference between two of a side's `%clk`."""
    controls = [time_control(game, side) for side in Side]
    left = [control.at_start if control else None for control in controls]
    spent: list[float | None] = [None]
    for node in game.main_line[1:]:
        side, seconds, after = node.position.side.other, node.notes.duration("emt"), node.notes.clock
        control, before = controls[side], left[side]
        if seconds is None and before is not None and after is not None:
            gained = control.increment if control and node.ply > 2 else 0  # A first move may earn no increment.
            if control and control.moves and (node.ply + 1) // 2 % control.moves == 0:
                gained += control.seconds
            seconds = max(0, before + gained - after)
        left[side] = after
        spent.append(seconds)
    return spent
