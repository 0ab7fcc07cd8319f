"""An account's finished games on Lichess, oldest first."""

import os
from collections.abc import Callable, Iterator
from http import HTTPStatus
from typing import Any

from msgspec import Struct

from frontend.remote.download import Gap, SiteGame, no_account, refusal, request
from frontend.remote.lichess import site
from frontend.remote.lichess.records import GAMES, GOING_ON, Exported
from frontend.remote.outside_json import read

_NAME = "Lichess"
_OPTIONS = "pgnInJson=true&clocks=true&evals=true&opening=true"
_MOST_IDS = 300
_LONGEST_LINE = 2**20


class _User(Struct, frozen=True):
    disabled: bool = False


def new_games(name: str, contact: str, state: dict[str, Any], missed: Callable[[Gap], object]) -> Iterator[SiteGame]:
    """`state` is kept up to date with what has been yielded, and tells the next call where to go on.

    Games come in the order in which they began, so those that are still going on are noted, and asked for later.
    Lichess gives them in one stream, so nothing is ever `missed`.
    """
    from frontend.remote.lichess import tokens

    headers = {"User-Agent": site.user_agent(contact), "Accept": "application/x-ndjson"}
    if tokens.is_token(token := os.environ.get("LICHESS_TOKEN", "").strip() or tokens.load(site.address())):
        headers["Authorization"] = f"Bearer {token}"
    waiting = list(state.setdefault("unfinished", []))
    for first in range(0, len(waiting), _MOST_IDS):
        ids = ",".join(waiting[first : first + _MOST_IDS]).encode()
        for game in _export(f"/api/games/export/_ids?{_OPTIONS}", name, headers | {"Content-Type": "text/plain"}, ids):
            yield from _sort_out(game, state)
    since = f"&since={state['since']}" if "since" in state else ""
    for game in _export(f"/api/games/user/{name}?{_OPTIONS}&sort=dateAsc&ongoing=true{since}", name, headers):
        state["since"] = max(game.createdAt, state.get("since", 0))
        yield from _sort_out(game, state)


def _sort_out(game: Exported, state: dict[str, Any]) -> Iterator[SiteGame]:
    is_unfinished = game.status in GOING_ON
    state["unfinished"] = [one for one in state["unfinished"] if one != game.id] + [game.id] * is_unfinished
    if not is_unfinished and game.status not in ("aborted", "noStart"):
        is_known = game.variant in GAMES
        yield SiteGame(game.id, game.pgn if is_known else "", game.rated)


def _export(path: str, name: str, headers: dict[str, str], body: bytes | None = None) -> Iterator[Exported]:
    with request(_NAME, site.address() + path, headers, body) as answer:
        if answer.status == HTTPStatus.OK:
            lines = iter(lambda: answer.readline(_LONGEST_LINE), b"")
            yield from (read(Exported, line) for line in lines if line.strip())
            return
        if answer.status != HTTPStatus.NOT_FOUND:
            raise refusal(_NAME, answer.status)
    # Lichess also answers so to a program that it does not like.
    with request(_NAME, f"{site.address()}/api/user/{name}", headers | {"Accept": "application/json"}) as answer:
        if answer.status not in (HTTPStatus.OK, HTTPStatus.NOT_FOUND):
            raise refusal(_NAME, answer.status)
        if answer.status != HTTPStatus.OK or read(_User, answer.read(_LONGEST_LINE)).disabled:
            raise no_account(_NAME, name)
    raise refusal(_NAME, HTTPStatus.FORBIDDEN)
