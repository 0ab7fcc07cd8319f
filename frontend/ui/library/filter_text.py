"""A filter in a few words."""

from frontend.config.i18n import tr
from frontend.game.rules import Rules
from frontend.library.filters import Filter
from frontend.library.records import MY_GAMES, SPEEDS
from frontend.rules import GAME_NAMES
from frontend.text.outcomes import result_text, side_name
from frontend.ui.library.filter_bar import dates_text, range_text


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
    )
    return ", ".join(filter(None, parts)) or (
        tr("Imported games") if wanted.without_my_games else tr("All collections")
    )


def narrowing_text(wanted: Filter, rules: Rules) -> str:
    """Says which of a player's games the filter lets pass. It is empty if they all do."""
    rest = wanted._replace(player="", side=None)
    parts = filter_text(rest, rules) if rest._replace(fen="") != Filter() else "", rest.fen
    return ", ".join(filter(None, parts))
