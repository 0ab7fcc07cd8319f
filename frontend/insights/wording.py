"""A report in the user's language. The page, the printed report and the command all use these words."""

from collections.abc import Iterator
from typing import NamedTuple

from frontend.coach.names import TITLES
from frontend.coach.reasons import Motif
from frontend.config.i18n import decimal, tr, tr_n
from frontend.game_specs import FAMILIES, SPEC_OF
from frontend.insights.figures import Case, Figure, Period, opening_of
from frontend.insights.report import Report
from frontend.insights.weaknesses import LEAST_GAMES
from frontend.message import excerpt, mark
from frontend.text.notation import Notation
from frontend.text.numbers import date_text
from frontend.text.openings import opening_text
from frontend.text.tags import value_text
from frontend.training.losses import LOST, MOTIF_GROUPS, WON, Group, Topic

_SECTIONS = {
    Group.ALL: mark("Points lost in a game"),
    **dict.fromkeys(MOTIF_GROUPS, mark("By kind of mistake")),
    Group.PHASE: mark("By phase"),
    Group.OPENING: mark("By opening"),
    Group.CLOCK: mark("By time left on the clock"),
    Group.COURSE: mark("Won and lost positions"),
}
_NAMES = {
    Topic(Group.ALL): mark("All mistakes"),
    Topic(Group.DEEP, "drop"): mark("Wrong drop"),
    Topic(Group.DEEP, "capture"): mark("Wrong capture"),
    Topic(Group.DEEP, "check"): mark("Wrong check"),
    Topic(Group.DEEP, "king"): mark("Wrong king move"),
    Topic(Group.DEEP, "pawn"): mark("Wrong pawn move"),
    Topic(Group.DEEP, "retreat"): mark("Wrong retreat"),
    Topic(Group.DEEP, "piece"): mark("Misplaced piece"),
    Topic(Group.PHASE, "opening"): mark("Opening"),
    Topic(Group.PHASE, "middlegame"): mark("Middlegame"),
    Topic(Group.PHASE, "endgame"): mark("phase|Endgame"),
    Topic(Group.CLOCK, "50"): mark("Over half of the time left"),
    Topic(Group.CLOCK, "25"): mark("A quarter to a half left"),
    Topic(Group.CLOCK, "10"): mark("A tenth to a quarter left"),
    Topic(Group.CLOCK, "0"): mark("Under a tenth of the time left"),
    Topic(Group.COURSE, WON): mark("Won positions converted"),
    Topic(Group.COURSE, LOST): mark("Lost positions saved"),
}
_MOTIFS = {motif.value: title for motif, title in TITLES.items()}


class Advice(NamedTuple):
    label: str
    """It says whether the figure is a weakness, or only what has cost most."""
    figure: Figure
    is_weakness: bool


def number_text(value: float | None) -> str:
    return "–" if value is None else decimal(f"{value:.1f}")


def games_text(count: int) -> str:
    return tr_n("{count} game", "{count} games", count)


def title_of(topic: Topic, family: str) -> str:
    if topic in _NAMES:
        return tr(_NAMES[topic])
    if topic.group is Group.OPENING:
        side, name = opening_of(topic)
        return f"{excerpt(opening_text(name), 60)} ({tr(FAMILIES[family].side_names[side])})"
    motif = tr(_MOTIFS.get(topic.name, TITLES[Motif.DEEP]))
    if topic.group is Group.POSITIONAL:
        return motif
    if topic.name == Motif.MATERIAL:
        return tr("Material lost") if topic.group is Group.ALLOWED else tr("Material not won")
    return tr("{motif}, allowed", motif=motif) if topic.group is Group.ALLOWED else tr("{motif}, missed", motif=motif)


def sections_of(report: Report) -> dict[str, list[Figure]]:
    """Returns the figures under their headings."""
    sections = dict[str, list[Figure]]()
    for figure in report.figures:
        sections.setdefault(tr(_SECTIONS[figure.topic.group]), []).append(figure)
    return sections


def values_of(figure: Figure) -> tuple[float, float | None]:
    """Returns the player's figure and that of people: points a game or, for won and lost positions, a percentage."""
    if figure.kept is None:
        return figure.points, figure.expected
    by_people = None if figure.expected_kept is None else 100 * figure.expected_kept / figure.games
    return 100 * figure.kept / figure.games, by_people


def cells_of(figure: Figure) -> tuple[str, str]:
    own, by_people = values_of(figure)
    if figure.kept is None:
        return number_text(own), number_text(by_people)
    return f"{own:.0f} %", "–" if by_people is None else f"{by_people:.0f} %"


def scale_of(figures: list[Figure]) -> float:
    """Returns the value at which a bar of this section is full."""
    if figures[0].kept is not None:
        return 100
    return max(value or 0 for figure in figures for value in values_of(figure)) or 1


def summary_of(figure: Figure) -> str:
    """Returns a figure's evidence in two or three short sentences."""
    points, expected = number_text(figure.points), number_text(figure.expected)
    if figure.kept is not None:
        counts = {"kept": figure.kept, "games": figure.games}
        won = figure.topic.name == WON
        first = tr("Won: {kept} of {games}.", **counts) if won else tr("Won or drawn: {kept} of {games}.", **counts)
        cost = tr("From then on, mistakes cost {points} points a game.", points=points)
    else:
        counts = {"count": figure.mistakes, "some": figure.games_with_mistakes, "games": figure.games}
        first = tr("Mistakes: {count}. Games with one: {some} of {games}.", **counts)
        cost = tr("They cost {points} points a game.", points=points) if figure.mistakes else ""
    people = "" if figure.expected is None else tr("People of this rating would lose {points}.", points=expected)
    deep = tr("The coach finds no simple reason for these.") if figure.topic.group is Group.DEEP else ""
    return " ".join(filter(None, (first, cost, people, deep)))


def advice_of(report: Report) -> list[Advice]:
    label = tr("Early sign") if report.is_early else tr("Costly, but no clear weakness")
    return [
        *(Advice(tr("Weakness"), figure, True) for figure in report.weaknesses),
        *(Advice(label, figure, False) for figure in report.suggestions),
    ]


def verdict_of(report: Report) -> str:
    """Says how far the games bear out what is named."""
    if report.weaknesses:
        return tr("A weakness costs clearly more than it would cost people of this rating in the same positions.")
    if not report.is_early:
        verdict = tr("No weakness stands out: nothing costs clearly more than it would cost people of this rating.")
    else:
        verdict = tr("It is too early to name a weakness. That takes at least {count} games.", count=LEAST_GAMES)
    return f"{verdict} {tr('These have cost most so far.')}" if report.suggestions else verdict


def scope_of(report: Report) -> str:
    """Returns a line such as "Chess · 40 games · accuracy 78 % · compared with people rated 1450"."""
    parts = (
        tr(SPEC_OF[report.family].title),
        games_text(report.games),
        report.accuracy is not None and tr("accuracy {percent} %", percent=round(report.accuracy)),
        report.rating is not None and tr("compared with people rated {rating}", rating=report.rating),
    )
    return " · ".join(part for part in parts if part)


def notes_of(report: Report) -> Iterator[str]:
    if report.earlier:
        yield tr(
            "Games from an earlier version, which kept no positions and named few mistakes: {count}.",
            count=report.earlier,
        )
    for family, count in report.others.items():
        yield tr("{game} is counted apart. Games: {count}.", game=tr(SPEC_OF[family].title), count=count)


def legend() -> str:
    return tr(
        "Points are those of winning percentage, so 100 are a whole game. People's figures are what the model of people"
        " expects of this rating in the same positions."
    )


def period_text(period: Period) -> str:
    return " – ".join(dict.fromkeys(date_text(date) or tr("No date") for date in (period.first, period.last)))


def case_text(case: Case, notation: Notation) -> str:
    """Returns a line such as "12. Nf3 · Ana – Bor · 2026.03.01"."""
    move = notation.numbered(case.moment.position.after(case.moment.played))
    players = " – ".join(excerpt(value_text(name), 24) for name in case.players)
    return " · ".join(filter(None, (move, players, date_text(case.date))))
