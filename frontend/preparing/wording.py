"""A report in the user's language. The page, the files and the command all use these words."""

from typing import NamedTuple

from frontend.coach.reasons import Motif
from frontend.coach.wording import reasons_text
from frontend.config.i18n import tr, tr_n
from frontend.drawing.scene import Shape
from frontend.game.glyphs import MOVE_GLYPHS
from frontend.game.rules import Position
from frontend.message import excerpt
from frontend.preparing.errors import ErrorSearch, RepeatedError
from frontend.preparing.outline import Outline, short_outline
from frontend.preparing.report import FEW_GAMES, Figures, Finding, Kind, Line, Moves, Positions, Report
from frontend.required import required
from frontend.text.notation import Notation
from frontend.text.numbers import date_text, score_text
from frontend.text.openings import opening_text
from frontend.text.outcomes import side_name

_MOST_NAMES, _MOST_ERRORS = 4, 10
_PRINTED_ROWS, _CHAPTER_PLIES = 60, 2


class Entry(NamedTuple):
    """A line, with what the report says about it."""

    line: Line
    remark: str = ""
    """A few words."""
    explanation: str = ""
    shapes: tuple[Shape, ...] = ()
    glyph: int = 0
    """The symbol for the line's last move, if that is an error."""
    kind: Kind | None = None


class Section(NamedTuple):
    title: str
    entries: list[Entry]
    note: str
    """It says what the entries rest on, or why there are none."""


def percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.0f}\u00a0%"


def games_text(count: int) -> str:
    return tr_n("{count} game", "{count} games", count)


def cells_of(figures: Figures) -> tuple[str, str, str, str]:
    """Returns the games, the score, the expected score and the last year. A star marks a small sample."""
    score = percent(figures.score) + "*" * (figures.is_small and figures.score is not None)
    return str(figures.games), score, percent(figures.expected), str(figures.last_year or "")


def figures_text(figures: Figures) -> str:
    _, score, expected, year = cells_of(figures)
    score += "" if figures.expected is None else f" ({expected})"
    return " · ".join(filter(None, (games_text(figures.games), score, year)))


def legend() -> str:
    return tr(
        "Scores are this player's, and the ratings give the expected ones. A star marks a small sample, of fewer than"
        " {games} games.",
        games=FEW_GAMES,
    )


def _unbroken(moves: list[str]) -> str:
    """Joins moves so that none is parted from its number at the end of a line."""
    return " ".join(move.replace(" ", "\u00a0") for move in moves)


def _arrows(position: Position, move: str | None, colour: str) -> tuple[Shape, ...]:
    return (Shape(*span, colour),) if move and (span := position.span(move)) else ()


class Wording:
    def __init__(self, report: Report, notation: Notation) -> None:
        self.report, self.notation, self.search = report, notation, ErrorSearch(report)
        self.positions = Positions(report)
        self.rules = self.positions[()].rules

    @property
    def side_name(self) -> str:
        return side_name(self.rules, self.report.side)

    @property
    def title(self) -> str:
        return f"{excerpt(self.report.names[0], 60)} ({self.side_name})"

    @property
    def scope(self) -> str:
        report = self.report
        years = "–".join(dict.fromkeys(str(year) for year in (report.first_year, report.total.last_year) if year))
        return " · ".join(filter(None, (figures_text(report.total._replace(last_year=0)), years)))

    @property
    def notes(self) -> list[str]:
        """Returns what the reader must know about which games count."""
        names, others = self.report.names, self.report.other_games
        listed = "; ".join(
            [*(excerpt(name, 60) for name in names[:_MOST_NAMES]), *("…",) * (names[_MOST_NAMES:] != [])]
        )
        notes = [tr("These names count as one player: {names}.", names=listed)] if names[1:] else []
        return notes + ([tr("Games of another kind that are left out: {count}.", count=others)] if others else [])

    def moves_text(self, moves: Moves, first: int = 0, glyph: int = 0) -> str:
        """Returns the numbered moves, without the `first` few."""
        text = _unbroken(self.notation.line(self.positions.along(moves, first)))
        return text + MOVE_GLYPHS.get(glyph, "") if moves else tr("Start position")

    def chapters(self) -> list[tuple[Line, list[Line]]]:
        """Returns the main lines for print: each pair of first moves, with the variations that follow it."""
        outline = short_outline(self.report, _PRINTED_ROWS)
        return [(line, list(outline.all_rows_after(line.moves))) for line in _openers(outline, ())]

    def sections(self) -> list[Section]:
        report = self.report
        if report.meetings is None:
            side = side_name(self.rules, report.side.other)
            met = tr(
                "Add a repertoire for {side} in Training, and its gaps against this player appear here.", side=side
            )
        else:
            met = "" if report.meetings else tr("None of these games meets your repertoire.")
        if report.total.recent:
            count, date = games_text(report.total.recent), date_text(report.recent_since // 100 * 100)
            now = tr("The recent games: {games}, from {date} on.", games=count, date=date)
        else:
            now = tr("These games have no dates.")
        if report.weak:
            weak = tr("Among many lines, some score badly by chance. Trust those with most games.")
        else:
            weak = tr("No line scores clearly worse than their others.")
        return [
            Section(tr("Against my repertoire"), list(map(self._entry, report.meetings or ())), met),
            Section(tr("What they play now"), list(map(self._entry, report.current)), now),
            Section(tr("Where they score badly"), list(map(self._entry, report.weak)), weak),
            self.errors_section(),
        ]

    def errors_section(self) -> Section:
        search = self.search
        if not search.total:
            note = tr("They have not played any move twice.")
        else:
            note = tr(
                "The engine has checked {count} of the {total} moves that they repeat most.",
                count=search.checked,
                total=search.total,
            )
            note += f" {tr('It finds no fault with them.')}" if search.checked and not search.errors else ""
        return Section(tr("Errors that they repeat"), list(map(self._error, search.errors[:_MOST_ERRORS])), note)

    def _entry(self, finding: Finding) -> Entry:
        kind, line, next_move, shares = finding
        position = self.positions[line.moves]
        move = _unbroken([self.notation.numbered(position.after(next_move) if next_move else position)])
        recent = {"count": line.figures.recent, "total": self.report.total.recent}
        change = {"move": move, "earlier": percent(shares[0]), "now": percent(shares[1])}
        match kind:
            case Kind.GAP:
                remark, text = tr("Gap"), tr("Your repertoire has no answer to {move}.", move=move)
            case Kind.END:
                remark = tr("My line ends")
                text = tr("Your repertoire ends here. They most often play {move}.", move=move)
            case Kind.UNMET:
                remark = tr("{move} is new to them", move=move)
                text = tr("Your repertoire has {move}, which they have not faced in these games.", move=move)
            case Kind.CURRENT:
                remark = tr("{count} of the last {total}", **recent)
                text = tr("Recent games with this position: {count} of {total}.", **recent)
            case Kind.NEW:
                remark, text = tr("New line"), tr("Only their recent games have this position.")
            case Kind.RISING | Kind.FADING:
                remark = tr("Now {now}, earlier {earlier}", **change)
                text = tr("They now choose {move} in {now} of their games here. Earlier it was {earlier}.", **change)
            case Kind.WEAK:
                scores = percent(line.figures.score), percent(self.report.total.score)
                remark = ""
                text = tr("They score {score} here, and {usual} in all.", score=scores[0], usual=scores[1])
        return Entry(line, remark, text, _arrows(position, next_move, "G" if kind is Kind.UNMET else "B"), kind=kind)

    def _error(self, error: RepeatedError) -> Entry:
        line, judged, (judgement, best, reasons) = error
        position, reply = judged.tried, judged.reply
        # Of a deep reason the coach can only give the engine's answer, which follows anyway.
        parts = [reasons_text([one for one in reasons if one.motif is not Motif.DEEP], self.notation)]
        if best:
            parts.append(tr("{move} was best.", move=self.notation.move(judged.best.position.after(best))))
        remark = ""
        if reply and reply.score and judged.best.score:
            remark = f"{score_text(judged.best.score, judged.best.position)} → {score_text(reply.score, position)}"
            answer = _unbroken(self.notation.line(judged.refutation))
            parts.append(tr("Answer with {line} ({score}).", line=answer, score=score_text(reply.score, position)))
        if line.played != line.figures.games:
            parts.append(tr("Games with this move: {count}.", count=line.played))
        arrows = _arrows(position, reply.move if reply else None, "G")
        return Entry(line, remark, " ".join(filter(None, parts)), arrows, required(judgement).value)


def name_of(line: Line) -> str:
    return excerpt(opening_text(line.opening), 120)


def _openers(outline: Outline, moves: Moves) -> list[Line]:
    lines = list[Line]()
    for line in outline.continuations.get(moves, ()):
        lines += (len(line.moves) < _CHAPTER_PLIES and _openers(outline, line.moves)) or [line]
    return lines
