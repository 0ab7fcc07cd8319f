"""Comparing two games with the same players: whether one holds all of the other, and whether they are probably one."""

import functools
from typing import TYPE_CHECKING

from frontend.game.notes import Notes
from frontend.game.outcome import UNFINISHED
from frontend.library.records import plain_name
from frontend.library.storing.games import ANNOTATED, DAMAGED
from frontend.library.storing.stored_game import StoredGame
from frontend.rules import rules_for

if TYPE_CHECKING:
    from frontend.game.tree import Game

UNTIL_THE_END = frozenset(
    ("Result", "Termination", "Ending", "PlyCount", "CurrentPosition", "ECO", "ECOUrl", "Opening", "Variation")
)
"""The tags that change while a game is being played."""
OTHER = "Other"
"""A merged game keeps the second value of a tag under the tag's name with this before it."""
_TELLING_APART = ("Link", "GameURL", "GameId", "UTCTime", "StartTime", "Time", "Board")


class Compared:
    """A stored game, of which each part is read when a comparison first needs it."""

    def __init__(self, stored: StoredGame) -> None:
        self.stored = stored
        self.line = stored.line
        self.is_damaged = bool(stored.flags & DAMAGED)

    @functools.cached_property
    def tags(self) -> dict[str, str]:
        """The tags that say something. A question mark, a dash or an unfinished result says nothing."""
        tags = {name: plain_name(value) for name, value in self.stored.tags().items()}
        return {name: value for name, value in tags.items() if value.strip("?.-* ")}

    @functools.cached_property
    def game(self) -> "Game":
        return self.stored.game()

    @functools.cached_property
    def words(self) -> tuple[bytes, ...]:
        return tuple(self.stored.stored_text.removeprefix(b"\xef\xbb\xbf").split())

    @property
    def is_finished(self) -> bool:
        return not self.is_damaged and self.tags.get("Result", UNFINISHED) != UNFINISHED

    @property
    def has_players(self) -> bool:
        return all(side in self.tags for side in rules_for(self.stored.rules_name).side_names)


def holds_all_of(one: Compared, other: Compared) -> bool:
    """Whether nothing would be lost if `other` were dropped."""
    if one.line == other.line and one.words == other.words:
        return True
    if one.is_damaged or other.is_damaged:
        return False
    is_its_end = one.is_finished and not other.is_finished
    if one.line != other.line and not (is_its_end and one.has_players and one.line.startswith(other.line)):
        return False
    passing = UNTIL_THE_END if is_its_end else ()
    known = {(name.removeprefix(OTHER), value) for name, value in one.tags.items()} | set(one.tags.items())
    if any(tag not in known for tag in other.tags.items() if tag[0] not in passing):
        return False
    return not other.stored.flags & ANNOTATED or _has_notes_of(one.game, other.game)


def _has_notes_of(game: "Game", other: "Game") -> bool:
    waiting = [(game.root, other.root)]
    while waiting:
        node, others = waiting.pop()
        if not notes_hold(node.notes, others.notes):
            return False
        for child in others.children:
            # A variation may repeat the main line's move, so the last child with that move is its likeliest twin.
            is_repeat = others.child(child.position.move) is not child
            twins = [own for own in node.children if own.position.move == child.position.move]
            if not twins:
                return False
            waiting.append((twins[-is_repeat], child))
    return True


def notes_hold(notes: Notes, other: Notes) -> bool:
    """Whether each comment, glyph and other note of `other` is among `notes`."""
    return all(not theirs or set(_items(theirs)) <= set(_items(own)) for own, theirs in zip(notes, other, strict=True))


def _items(notes: tuple[object, ...]) -> list[object]:
    return [tuple(item.split()) if isinstance(item, str) else item for item in notes]


def are_probably_one(one: Compared, other: Compared) -> bool:
    """For two games with the same players, of which one has the other's moves, and perhaps more."""
    if one.is_damaged or other.is_damaged:
        return False
    differing = {name for name, value in other.tags.items() if one.tags.get(name, value) != value}
    if not one.has_players:
        return not differing - UNTIL_THE_END
    if "Site" in differing and all("://" in game.tags["Site"] for game in (one, other)):
        return False
    is_day_known = all("?" not in game.tags.get("Date", "?") for game in (one, other))
    if one.line != other.line and differing & {"Event", "Site"} and not is_day_known:
        return False  # Two players often repeat an opening within a year.
    rounds = {game.tags.get("Round", "").partition(".")[0] for game in (one, other)}
    is_other_round = "Round" in differing and "Event" not in differing and len(rounds) > 1
    return not (is_other_round or differing.intersection(_TELLING_APART))
