"""An account's finished games on Chess.com, month by month."""

import os
import re
from collections.abc import Callable, Iterator
from http import HTTPStatus
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote, urljoin, urlsplit

from msgspec import Struct

from frontend.message import Message
from frontend.remote.download import Gap, SiteGame, no_account, not_understood, refusal, request
from frontend.remote.lichess.site import user_agent
from frontend.remote.outside_json import read

T = TypeVar("T")

_NAME = "Chess.com"
_LARGEST_ANSWER = 256 * 2**20
_REDIRECTS = (301, 302, 303, 307, 308)
_MOST_REDIRECTS = 5
_MONTHS_RECHECKED = 2
"""Games can reach an archive a day late, so the last month but one may still grow."""


class _Archives(Struct, frozen=True):
    archives: tuple[str, ...]


class _Game(Struct, frozen=True):
    uuid: str = ""
    url: str = ""
    pgn: str = ""
    rules: str = "chess"
    rated: bool = False


class _Month(Struct, frozen=True):
    games: tuple[_Game, ...]


class _Answer(NamedTuple):
    status: int
    body: bytes
    tag: str


def address() -> str:
    return (os.environ.get("POTEZA_CHESSCOM_URL") or "https://api.chess.com").rstrip("/")


def new_games(name: str, contact: str, state: dict[str, Any], missed: Callable[[Gap], object]) -> Iterator[SiteGame]:
    """Yields the games that `state` does not cover yet, and keeps it up to date. A month that fails is `missed`.

    `state` has the ETag of each month that has been yielded whole, and the months that are gone for good.
    """
    base, headers = f"/pub/player/{name.lower()}/games", {"User-Agent": user_agent(contact)}
    tags: dict[str, str] = state.setdefault("months", {})
    settled = {*sorted(tags)[:-_MONTHS_RECHECKED], *state.get("gone", ())}
    for month in (one for one in _months(name, base, headers) if one not in settled):
        unless = {"If-None-Match": tags[month]} if tags.get(month) else {}
        answer = _get(f"{base}/{month}", headers | unless)
        if answer.status == HTTPStatus.NOT_MODIFIED:
            continue
        tags.pop(month, None)  # Otherwise a month that fails now would count as settled once two more have come.
        if answer.status == HTTPStatus.OK and (archive := _read(_Month, answer.body)):
            for game in archive.games:
                is_known = game.rules in ("chess", "chess960", "oddschess")
                yield SiteGame(game.uuid or game.url, game.pgn if is_known else "", game.rated)
            tags[month] = answer.tag
        elif answer.status == HTTPStatus.GONE:
            state["gone"] = [*state.get("gone", ()), month]
            missed(Gap(Message("Chess.com no longer has the games of {month}.", month=month), True))
        else:
            missed(Gap(_not_given(month, answer.status), False))


def _months(name: str, base: str, headers: dict[str, str]) -> list[str]:
    """Returns the months in which the account has games, oldest first, each as `2025/01`."""
    answer = _get(f"{base}/archives", headers)
    if answer.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        raise no_account(_NAME, name)
    if answer.status != HTTPStatus.OK:
        raise refusal(_NAME, answer.status)
    if (listed := _read(_Archives, answer.body)) is None:
        raise not_understood(_NAME)
    return sorted({found[1] for link in listed.archives if (found := re.search(r"/(\d{4}/\d\d)/?$", link, re.ASCII))})


def _get(path: str, headers: dict[str, str]) -> _Answer:
    """Follows redirects by their path alone, so that no other address than the configured one is asked."""
    for _ in range(_MOST_REDIRECTS):
        with request(_NAME, address() + path, headers) as answer:
            if answer.status not in _REDIRECTS or not answer.headers["Location"]:
                return _Answer(answer.status, answer.read(_LARGEST_ANSWER), answer.headers["ETag"] or "")
            moved = urlsplit(urljoin(address() + path, answer.headers["Location"])).path
        path = "/" + quote(moved.removeprefix(urlsplit(address()).path).lstrip("/"), safe="/%")
    return _Answer(answer.status, b"", "")


def _read(kind: type[T], body: bytes) -> T | None:
    try:
        return read(kind, body)
    except ValueError:
        return None


def _not_given(month: str, status: int) -> Message:
    if status == HTTPStatus.OK:
        return Message("Chess.com's games of {month} cannot be read. The next sync asks for them again.", month=month)
    return Message(
        "Chess.com has not given the games of {month} (HTTP {status}). The next sync asks for them again.",
        month=month,
        status=status,
    )
