"""Where the user's repertoire meets a player's games."""

from collections.abc import Collection, Iterator

from frontend.preparing.player_games import PlayerGames
from frontend.preparing.report import Finding, Kind
from frontend.preparing.walking import Stop, first_stop, next_stop, weight
from frontend.required import required
from frontend.training.graph import Graph

_MOST_GAPS, _MOST_OTHERS = 12, 8


Dismissed = Collection[tuple[str, str]]
"""The position's key and the reply of each gap that the user does not want to hear of."""


def meetings(games: PlayerGames, stops: list[Stop], graph: Graph, dismissed: Dismissed) -> list[Finding]:
    """Returns the player's moves that the repertoire does not answer, and then the other places where the two part."""
    ranked = [finding for _, finding in sorted(_partings(games, stops, graph, dismissed), key=lambda one: -one[0])]
    gaps = [one for one in ranked if one.kind is Kind.GAP]
    return [*gaps[:_MOST_GAPS], *[one for one in ranked if one.kind is not Kind.GAP][:_MOST_OTHERS]]


def _partings(
    games: PlayerGames, stops: list[Stop], graph: Graph, dismissed: Dismissed
) -> Iterator[tuple[int, Finding]]:
    """Yields each finding with its weight. Any of the player's lines may lead into the repertoire."""
    seen = set[str]()
    for entry in (first_stop(games), *stops):
        waiting = [entry] if graph.get(entry.position.key()) else []
        for stop in waiting:
            if (key := stop.position.key()) in seen or stop.position.outcome():
                continue
            seen.add(key)
            prepared = [edge.move for edge in vertex.trained] if (vertex := graph.get(key)) else []
            reached = games.reaching(stop.position)
            importance = weight(games, reached.games)
            if stop.position.side is not graph.side:
                if prepared:
                    waiting += [next_stop(games, stop, move) for move in reached.by_move]
                elif reached.by_move:
                    yield importance, Finding(Kind.END, stop.line, next(iter(reached.by_move)))
                continue
            if stop.line.moves and not prepared:
                before, reply = required(stop.position.parent), stop.position.move
                if (before.key(), reply) not in dismissed:
                    yield weight(games, games.reaching(before).by_move[reply]), Finding(Kind.GAP, stop.line)
            for move in prepared:
                if (after := next_stop(games, stop, move)).line.figures.games:
                    waiting.append(after)
                else:
                    yield importance, Finding(Kind.UNMET, stop.line, move)
