"""A match's results in words, as a table and as JSON."""

from frontend.config.i18n import decimal, tr
from frontend.game.match_statistics import FEWEST_PAIRS, LLR_BOUND
from frontend.game.outcome import Ending
from frontend.match.standings import Standings, Tally
from frontend.message import mark

FORFEIT_NAMES = {
    Ending.CRASH: mark("crash"),
    Ending.STALL: mark("stall"),
    Ending.ILLEGAL_MOVE: mark("illegal move"),
    Ending.TIME: mark("loss on time"),
}


def _points(tally: Tally) -> str:
    return decimal(f"{tally.points:g}/{tally.games}") if tally.games else ""


def _elo(tally: Tally, digits: int = 0) -> str:
    elo, margin, _ = tally.rating
    return "–" if elo is None else decimal(f"{elo:+.{digits}f}" + ("" if margin is None else f" ± {margin:.{digits}f}"))


def cross_table(standings: Standings) -> list[list[str]]:
    """Returns a row of titles and then the engines, best first. Elo is against the opponents that an engine met."""
    ranking = standings.ranking()
    rows = [["", tr("Engine"), tr("Points"), "%", "+ = −", "Elo", *(str(rank + 1) for rank in range(len(ranking)))]]
    for rank, index in enumerate(ranking, 1):
        total = standings.totals[index]
        share = decimal(f"{100 * total.points / total.games:.1f}") if total.games else ""
        record = " ".join(map(str, reversed(total.results)))
        versus = ("·" if other == index else _points(standings.against[index][other]) for other in ranking)
        rows.append([str(rank), standings.names[index], _points(total), share, record, _elo(total), *versus])
    return rows


def verdicts(standings: Standings) -> list[str]:
    lines = _two_engine_verdict(standings) if len(standings.names) == 2 and standings.outcomes else []
    if (sprt := standings.sprt()) and (bounds := standings.spec.sprt):
        state = {
            "H1": tr("H1 is accepted: the first engine is stronger."),
            "H0": tr("H0 is accepted: the first engine is not that much stronger."),
            None: tr("No decision yet."),
        }[sprt.accepted]
        llr = decimal(f"LLR {sprt.llr:.2f} (±{LLR_BOUND:.2f})")
        lines.append(f"SPRT [{decimal(f'{bounds[0]:g}')}; {decimal(f'{bounds[1]:g}')}]: {llr}. {state}")
    for name, forfeits in zip(standings.names, standings.forfeits, strict=True):
        if forfeits:
            causes = ", ".join(f"{count} × {tr(FORFEIT_NAMES[ending])}" for ending, count in forfeits.items())
            lines.append(tr("Forfeits of {engine}: {causes}.", engine=name, causes=causes))
    return lines


def _two_engine_verdict(standings: Standings) -> list[str]:
    tally, (first, second) = standings.totals[0], standings.names
    rating = tally.rating
    if tally.points in (0, tally.games):
        return [
            tr(
                "{engine} won every game, so the difference in Elo cannot be estimated.",
                engine=first if tally.points else second,
            )
        ]
    if sum(tally.pairs) < FEWEST_PAIRS:
        return [tr("Too few games for an Elo interval: it takes at least {count} pairs.", count=FEWEST_PAIRS)]
    lines = [tr("{first} against {second}: {elo} Elo", first=first, second=second, elo=_elo(tally, 2))]
    if rating.los is not None:
        lines[0] += decimal(f", LOS {100 * rating.los:.2f} %")
    if rating.margin is None:
        lines.append(tr("The results are too one-sided or too alike for a 95 % interval."))
    return [
        *lines,
        tr("Pairs with 0 to 2 points: {counts}. ± is a 95 % interval.", counts=", ".join(map(str, tally.pairs))),
    ]


def as_text(standings: Standings) -> str:
    rows = cross_table(standings)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = [
        "  ".join(
            cell.ljust(width) if place == 1 else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    ]
    return "\n".join([*table, "", *verdicts(standings)]).rstrip()


def as_json(standings: Standings) -> dict[str, object]:
    def figures(tally: Tally) -> dict[str, object]:
        losses, draws, wins = tally.results
        counts = {"games": tally.games, "points": tally.points, "wins": wins, "draws": draws, "losses": losses}
        return {**counts, "pairs": tally.pairs, **tally.rating._asdict()}

    names, spec, sprt = standings.names, standings.spec, standings.sprt()
    return {
        "version": 1,
        "games": len(standings.outcomes),
        "planned": spec.total,
        "engines": [
            {"name": name, **figures(total), "forfeits": {ending.value: count for ending, count in forfeits.items()}}
            for name, total, forfeits in zip(names, standings.totals, standings.forfeits, strict=True)
        ],
        "pairings": [
            {"first": names[a], "second": names[b], **figures(standings.against[a][b])} for a, b in spec.pairings()
        ],
        "sprt": sprt and {"bounds": spec.sprt, "llr_bound": LLR_BOUND, **sprt._asdict()},
    }
