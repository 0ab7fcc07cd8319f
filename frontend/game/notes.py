"""What is written beside a move: comments, glyphs, and the commands inside comments such as `[%clk 0:05:00]`."""

import re
from typing import NamedTuple

from frontend.game.glyphs import DIAGRAM
from frontend.game.score import UNKNOWN_LENGTH, Score

DIAGRAM_MARK = "[#]"

_COMMAND = re.compile(r"\[%(\w+)\s+([^\[\]]*?)\s*\]")
_DURATION = re.compile(r"(?:(\d{1,6}):)?(\d{1,6}):(\d{1,6}(?:\.\d*)?)")
_EVALUATION = re.compile(r"(?:#([+-]?\d{1,6}|[+-])|([+-]?\d{0,6}\.?\d{1,9}))(,\s*-?\d+)?")
_LONGEST_NAME = 60
_CHESSBASE_MATE = 29_000  # ChessBase gives a mate as about 30,000 centipawns or more.


def prose(comments: tuple[str, ...]) -> str:
    """The comments without their commands."""
    parts = (_COMMAND.sub("", comment).strip() for comment in comments)
    return re.sub(" {2,}", " ", " ".join(part for part in parts if part))


def commands_in(comments: tuple[str, ...]) -> list[str]:
    return [found[0] for comment in comments for found in _COMMAND.finditer(comment)]


class Notes(NamedTuple):
    comments: tuple[str, ...] = ()
    glyphs: tuple[int, ...] = ()
    lead: tuple[str, ...] = ()
    """Comments that introduce the move: they stand before it, at the start of a variation or just after one."""

    @property
    def text(self) -> str:
        return prose(self.comments)

    @property
    def has_diagram(self) -> bool:
        return DIAGRAM in self.glyphs or any(DIAGRAM_MARK in comment for comment in self.comments)

    @property
    def is_left_out(self) -> bool:
        """Whether the move, with all that follows it, is switched off for training."""
        return self.command("train") == "off"

    def with_text(self, text: str) -> "Notes":
        comment = " ".join([*commands_in(self.comments), text.strip()]).strip()
        return self._replace(comments=(comment,) if comment else ())

    def command(self, name: str) -> str | None:
        for comment in self.comments:
            for found in _COMMAND.finditer(comment):
                if found[1] == name:
                    return found[2]
        return None

    def with_command(self, name: str, value: str | None) -> "Notes":
        """Commands go into a comment apart from the user's own words, which stay as they were written."""
        if not self.comments:
            return self if value is None else Notes((f"[%{name} {value}]",), self.glyphs, self.lead)
        without = (_COMMAND.sub(lambda found: "" if found[1] == name else found[0], text) for text in self.comments)
        comments = [re.sub(" {2,}", " ", comment).strip() for comment in without if comment.strip()]
        if value is not None:
            if comments and not prose((comments[-1],)):
                comments[-1] += f" [%{name} {value}]"
            else:
                comments.append(f"[%{name} {value}]")
        return self._replace(comments=tuple(comments))

    @property
    def clock(self) -> float | None:
        return self.duration("clk")

    def duration(self, command: str) -> float | None:
        found = _DURATION.fullmatch(self.command(command) or "")
        return int(found[1] or 0) * 3600 + int(found[2]) * 60 + float(found[3]) if found else None

    @property
    def score(self) -> Score | None:
        """The `%eval` score, from the first side's point of view."""
        found = _EVALUATION.fullmatch(self.command("eval") or "")
        if not found:
            return None
        mate, number, depth = found.groups()
        if mate:
            return Score(int(f"{mate}{UNKNOWN_LENGTH}" if mate in "+-" else mate), mate=True)
        if "." in number or not depth:
            return Score(round(float(number) * 100))
        centipawns = int(number)  # A whole number with a depth is ChessBase's form.
        if abs(centipawns) >= _CHESSBASE_MATE:
            return Score(UNKNOWN_LENGTH if centipawns > 0 else -UNKNOWN_LENGTH, mate=True)
        return Score(centipawns)

    @property
    def score_depth(self) -> int:
        """The depth of the search that gave `score`, or 0 if it is not known."""
        found = _EVALUATION.fullmatch(self.command("eval") or "")
        return max(0, int(found[3][1:])) if found and found[3] and len(found[3]) < 9 else 0

    @property
    def score_engine(self) -> str:
        """The engine that gave `score`. `%engine` repeats the `%eval`, so it never vouches for one that replaced it."""
        value, _, name = (self.command("engine") or "").partition(" ")
        return name if value == self.command("eval") else ""

    def with_score(self, score: Score, depth: int = 0, engine: str = "") -> "Notes":
        value, name = score_value(score, depth), name_value(engine)
        return self.with_command("eval", value).with_command("engine", f"{value} {name}" if name else None)


NO_NOTES = Notes()


def duration_value(seconds: float) -> str:
    """The argument of `%clk` and `%emt`."""
    whole, milliseconds = divmod(round(max(seconds, 0) * 1000), 1000)
    fraction = f".{milliseconds:03}".rstrip("0") if milliseconds else ""
    return f"{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}{fraction}"


def name_value(name: str) -> str:
    """Returns an engine's name without the characters that would end a command or a comment."""
    return " ".join(re.sub(r"[^\w.+()/-]", " ", name).split())[:_LONGEST_NAME].strip()


def score_value(score: Score, depth: int | None = None) -> str:
    """The argument of `%eval`."""
    value = str(Score(score.value, mate=True)) if score.mate else f"{score.value / 100:.2f}"
    return f"{value},{depth}" if depth else value
