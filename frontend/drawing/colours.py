"""The light and the dark colour scheme, and which of them is in use."""

from typing import NamedTuple


class Colours(NamedTuple):
    window: str
    base: str
    stripe: str
    button: str
    line: str
    text: str
    muted: str
    disabled: str
    accent: str
    tint: str
    good: str
    bad: str
    warning: str
    comment: str
    problem_background: str
    """The background of a message about a problem."""


LIGHT = Colours(
    "#eeece9", "#ffffff", "#f7f6f4", "#faf9f8", "#d6d2cc", "#2b2926", "#6b665f", "#aaa59e",
    "#2a6cb0", "#d9e8f8", "#4d861c", "#c0342b", "#b56a00", "#3d6b4f", "#fbe3e0",
)  # fmt: skip
DARK = Colours(
    "#1c1b19", "#282624", "#2e2c29", "#383532", "#45423e", "#e3e0db", "#a29d95", "#6b6761",
    "#5a9fe5", "#2c435c", "#7cb342", "#ef6f64", "#e8a33d", "#9cc5a8", "#54302c",
)  # fmt: skip

_current = LIGHT


def colours() -> Colours:
    return _current


def use_colours(scheme: Colours) -> None:
    global _current
    _current = scheme
