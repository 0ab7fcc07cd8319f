"""A filter in a few words."""

from frontend.config.i18n import tr
from frontend.game.rules import Rules
from frontend.library.filters import LAST_DATE, Filter
from frontend.library.placements import CHESS, Placement, read_pattern, read_pawns
from frontend.library.records import MY_GAMES, SPEEDS
from frontend.library.structures import structure_named
from frontend.rules import GAME_NAMES
from frontend.text.numbers import date_text
from frontend.text.outcomes import result_text, side_name


def filter_text(wanted: Filter, rules: Rules) -> str:
    player, moves = wanted.player, range_text(wanted.min_moves, wanted.max_moves)
    if player and wanted.side is not None:
        player += f" ({side_name(rules, wanted.side)})"
    parts = (
        player,
        wanted.opponent and tr("against {name}", name=wanted.opponent),
        tr(MY_GAMES) if wanted.collection == MY_GAMES else wanted.collection,
        result_text(wanted.result),
        dates_text(wanted),
        *(wanted.opening, wanted.event, wanted.material),
        (ratings := range_text(wanted.min_rating, wanted.max_rating)) and f"{tr('Elo')} {ratings}",
        moves and f"{tr('Moves')} {moves}",
        tr(SPEEDS.get(wanted.speed, "")),
        {True: tr("Rated"), False: tr("Casual"), None: ""}[wanted.is_rated],
        tr(GAME_NAMES.get(wanted.game, "")),
        *(pawns_text(wanted.pawns), pattern_text(wanted.pattern), wanted.manoeuvre),
        tr("colours reversed too")
        if wanted.either_colour and (wanted.pawns or wanted.pattern or wanted.manoeuvre)
        else "",
        wanted.text and tr("comments with “{words}”", words=wanted.text),
        *(tr("not: {filter}", filter=condition_text(one, rules)) for one in wanted.without),
    )
    return ", ".join(filter(None, parts)) or (
        tr("Imported games") if wanted.without_my_games else tr("All collections")
    )


def narrowing_text(wanted: Filter, rules: Rules) -> str:
    """Says which of a player's games the filter lets pass. It is empty if they all do."""
    rest = wanted._replace(player="", side=None)
    parts = filter_text(rest, rules) if rest._replace(fen="") != Filter() else "", rest.fen
    return ", ".join(filter(None, parts))


def condition_text(wanted: Filter, rules: Rules) -> str:
    """Like `filter_text`, but it does not pass over a position."""
    return tr("the position on the board") if wanted.fen else filter_text(wanted, rules)


def _pieces_text(placement: Placement) -> str:
    """Returns the first side's pieces and then the second's, as in `Nd5 e4 / d6`."""
    layout, sides = placement.layout, list[list[str]]([[], []])
    for (column, row), piece in sorted(placement.pieces.items(), key=lambda one: (one[1] in "Pp", one[0])):
        letter = "" if piece in "Pp" and layout is CHESS else piece.upper()
        sides[piece.islower()].append(letter + layout.files[column] + layout.ranks[row])
    return " / ".join(" ".join(names) or "–" for names in sides)


def pattern_text(pattern: str) -> str:
    return pattern and _pieces_text(read_pattern(pattern))


def pawns_text(pawns: str) -> str:
    if structure := structure_named(pawns):
        return tr(structure.title)
    return pawns and tr("Pawns: {squares}", squares=_pieces_text(read_pawns(pawns)))


def range_text(low: int, high: int) -> str:
    return f"{low or ''}-{high or ''}" if low or high else ""


def dates_text(wanted: Filter) -> str:
    first = date_text(wanted.from_date)
    last = "" if wanted.to_date == LAST_DATE else date_text(wanted.to_date).partition(".99")[0]
    return first if first == last else f"{first}-{last}"
