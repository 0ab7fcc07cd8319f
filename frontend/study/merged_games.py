"""Many games as one tree of variations, in which each game is named where its line ends."""

import re
from collections.abc import Callable, Iterable

from frontend.config.i18n import tr
from frontend.game.grafting import graft, place_of
from frontend.game.tree import Game, Node
from frontend.message import Message, PotezaError, excerpt
from frontend.rules.limits import MAX_MOVES
from frontend.text.tags import value_text


def reference_to(game: Game) -> str:
    """Returns a sentence such as "Novak, Ana (2100) – Kos, Bor, Bled 2020, 1-0.", or nothing if the tags are empty."""

    def tag(name: str) -> str:
        # Square brackets and braces would turn a name into a command, or end the comment.
        value = " ".join(re.sub(r"[\[\]{}]", " ", game.tags.get(name, "")).split())
        return excerpt(value_text(value), 200) if value.strip("?.-*0") else ""

    def player(side: str) -> str:
        return f"{tag(side) or '?'} ({rating})" if (rating := tag(f"{side}Elo")) else tag(side) or "?"

    sides, event, year = game.rules.side_names, tag("Event"), tag("Date")[:4]
    occasion = f"{event} {year}".strip() if year.isdecimal() and year not in event else event
    players = " – ".join(map(player, sides)) if any(map(tag, sides)) else ""
    text = ", ".join(filter(None, (players, occasion, game.outcome.result if game.outcome else "")))
    text += f" ({tag('Annotator')})" if tag("Annotator") else ""
    return f"{text.strip()}." if text else ""


def merged_games(
    games: Iterable[tuple[object, Game]], plies: int | None, left_out: Callable[[Message], object]
) -> Game:
    """Returns the games as one, with the first as its main line, down to a depth of `plies`.

    A game that was set up joins the tree where that has its first position. If there is no such place, `left_out` is
    told. Each game comes after the number by which such a message names it.
    """
    tree: Game | None = None
    moves, set_up, references = 0, list[tuple[object, Game]](), dict[Node, list[str]]()

    def add(game: Game) -> bool:
        nonlocal tree, moves
        tree = tree or Game(game.root.position, {"Event": tr("Merged games")})
        if (place := place_of(game.root.position, tree)) is None:
            return False
        new_moves, end = graft(tree, place, game, plies)
        references.setdefault(end, []).append(reference_to(game))
        if (moves := moves + new_moves) > MAX_MOVES:
            raise PotezaError(
                "The tree would have more than {moves} moves. Merge fewer games, or only their first moves.",
                moves=MAX_MOVES,
            )
        return True

    family = ""
    for number, game in games:
        family = family or game.rules.family
        if game.rules.family != family:
            left_out(Message("Game {game} is left out, since a tree holds chess or shogi.", game=number))
        elif not (game.root.position.is_usual_start() and add(game)):
            set_up.append((number, game))
    set_up.sort(key=lambda one: one[1].root.position.number)
    # A game may start in a position that only a later one brings into the tree.
    while len(rest := [one for one in set_up if not add(one[1])]) < len(set_up):
        set_up = rest
    for number, _ in set_up:
        left_out(Message("Game {game} is left out, since no other game reaches its first position.", game=number))
    if tree is None:
        raise PotezaError("There is no game to merge.")
    for node, names in references.items():
        comments = dict.fromkeys(filter(None, (*node.notes.comments, *names)))
        tree.annotate(node, node.notes._replace(comments=tuple(comments)))
    return tree
