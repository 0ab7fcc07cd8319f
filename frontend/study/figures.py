"""A review's figures on people, as they are stored in a game's notes.

`[%risk 0.24 1500]` is the chance that a player rated 1500 blunders in the position. `[%strength 1450/300 - 5f1c09aa]`,
before the first move, has each side's estimated rating and margin, and a checksum of the moves that gave them.
"""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from frontend.game.notes import Notes
from frontend.game.tree import Game, Node
from frontend.study.rating_estimate import Estimate

_RISK = re.compile(r"(0\.[0-9]{1,4}|1\.0{1,4}) ([0-9]{3,4})")
_ESTIMATE = re.compile(r"([0-9]{3,4})/([0-9]{1,4})")


class Risk(NamedTuple):
    chance: float
    rating: int


def with_risk(notes: Notes, risk: Risk) -> Notes:
    return notes.with_command("risk", f"{risk.chance:.2f} {risk.rating}")


def risk_of(node: Node) -> Risk | None:
    found = _RISK.fullmatch(node.notes.command("risk") or "")
    return Risk(float(found[1]), int(found[2])) if found else None


def _checksum(nodes: Sequence[Node]) -> str:
    return f"{zlib.crc32(' '.join(node.position.move for node in nodes).encode()):08x}"


def with_estimates(notes: Notes, estimates: Sequence[Estimate | None], moves: Sequence[Node]) -> Notes:
    words = [f"{one.rating}/{one.margin}" if one else "-" for one in estimates]
    return notes.with_command("strength", " ".join([*words, _checksum(moves)]) if any(estimates) else None)


def estimates_of(game: Game) -> list[Estimate | None]:
    """Returns each side's estimate. There are none once the main line is no longer the one that was reviewed."""
    words = (game.root.notes.command("strength") or "").split()
    if len(words) != 3 or words[2] != _checksum(game.main_line[1:]):
        return [None, None]
    return [Estimate(int(found[1]), int(found[2])) if found else None for found in map(_ESTIMATE.fullmatch, words[:2])]
