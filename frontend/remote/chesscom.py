"""An account's finished games on Chess.com, month by month."""

import json
import os
import re
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any, NamedTuple

from frontend.remote.download import SiteGame, no_account, request
from frontend.remote.lichess.site import user_agent
from frontend.remote.typed_json import from_json

_NAME = "Chess.com"
_LARGEST_ANSWER = 256 * 2**20
_MONTHS_RECHECKED = 2
"""Games can reach an archive a day late, so the last month but one may still grow."""


class _Archives(NamedTuple):
    archives: tuple[str, ...]


class _Game(NamedTuple):
    uuid: str = ""
    url: str = ""
    pgn: str = ""
    rules: str = "chess"
    rated: bool = False


class _Month(NamedTuple):
    games: tuple[_Game, ...]


def address() -> str:
    return (os.environ.get("POTEZA_CHESSCOM_URL") or "https://api.chess.com").rstrip("/")


def new_games(name: str, contact: str, state: dict[str, Any]) -> Iterator[SiteGame]:
    """`state` has the ETag of each month that has been yielded whole, and tells the next call where to go on."""
    base, headers = f"{address()}/pub/player/{name.lower()}/games", {"User-Agent": user_agent(contact)}
    with request(_NAME, f"{base}/archives", headers) as answer:
        if answer.status != HTTPStatus.OK:
            raise no_account(_NAME, name)
        links = from_json(_Archives, json.loads(answer.read(_LARGEST_ANSWER))).archives
    months = sorted({found[1] for link in links if (found := re.search(r"/(\d{4}/\d\d)/?$", link, re.ASCII))})
    tags: dict[str, str] = state.setdefault("months", {})
    settled = sorted(tags)[:-_MONTHS_RECHECKED]
    for month in (one for one in months if one not in settled):
        unless = {"If-None-Match": tags[month]} if tags.get(month) else {}
        with request(_NAME, f"{base}/{month}", headers | unless) as answer:
            if answer.status != HTTPStatus.OK:
                continue
            games, tag = from_json(_Month, json.loads(answer.read(_LARGEST_ANSWER))).games, answer.headers["ETag"]
        for game in games:
            is_known = game.rules in ("chess", "chess960", "oddschess")
            yield SiteGame(game.uuid or game.url, game.pgn if is_known else "", game.rated)
        tags[month] = tag or ""
