"""An account's finished games on Lichess, oldest first."""

import json
import os
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any, NamedTuple

from frontend.message import PotezaError
from frontend.remote.download import SiteGame, no_account, request
from frontend.remote.lichess import site
from frontend.remote.typed_json import from_json

_NAME = "Lichess"
_OPTIONS = "pgnInJson=true&clocks=true&evals=true&opening=true"
_MOST_IDS = 300
_LONGEST_LINE = 2**20


class _Exported(NamedTuple):
    id: str
    createdAt: int
    status: str
    rated: bool = False
    variant: str = "standard"
    pgn: str = ""


class _User(NamedTuple):
    disabled: bool = False


def new_games(name: str, contact: str, state: dict[str, Any]) -> Iterator[SiteGame]:
    """`state` is kept up to date with what has been yielded, and tells the next call where to go on.

    Games come in the order in which they began, so those that are still going on are noted, and asked for later.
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


def _sort_out(game: _Exported, state: dict[str, Any]) -> Iterator[SiteGame]:
    is_unfinished = game.status in ("created", "started")
    state["unfinished"] = [one for one in state["unfinished"] if one != game.id] + [game.id] * is_unfinished
    if not is_unfinished and game.status not in ("aborted", "noStart"):
        is_known = game.variant in ("standard", "chess960", "fromPosition")
        yield SiteGame(game.id, game.pgn if is_known else "", game.rated)


def _export(path: str, name: str, headers: dict[str, str], body: bytes | None = None) -> Iterator[_Exported]:
    with request(_NAME, site.address() + path, headers, body) as answer:
        if answer.status == HTTPStatus.OK:
            lines = iter(lambda: answer.readline(_LONGEST_LINE), b"")
            yield from (from_json(_Exported, json.loads(line)) for line in lines if line.strip())
            return
    # Lichess also answers so to a program that it does not like.
    with request(_NAME, f"{site.address()}/api/user/{name}", headers | {"Accept": "application/json"}) as answer:
        if answer.status != HTTPStatus.OK or from_json(_User, json.loads(answer.read(_LONGEST_LINE))).disabled:
            raise no_account(_NAME, name)
    raise PotezaError("{site} refuses us. Setting remote.contact to your e-mail address may help.", site=_NAME)
