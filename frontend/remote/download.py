"""Fetching an account's games from a site, without Qt. It blocks, so the library's worker does it."""

import contextlib
import functools
import http.client
import ssl
import urllib.error
import urllib.request
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Any, NamedTuple

from frontend.message import Message, PotezaError, excerpt

_TIMEOUT_SECONDS = 60


class SiteGame(NamedTuple):
    id: str
    pgn: str
    """It is empty for a variant that Poteza does not play."""
    is_rated: bool


class Gap(NamedTuple):
    """A part of an account's games that the site has not given. The other parts are fetched all the same."""

    message: Message
    is_for_good: bool
    """Whether the site has said that it never will. Otherwise the next sync asks again."""


class _NoRedirect(urllib.request.HTTPRedirectHandler):
    """A token must go nowhere but to the address that it is for."""

    def redirect_request(self, *arguments: Any) -> None:
        return None


@functools.cache
def system_trust() -> ssl.SSLContext:
    """Returns a context that trusts what the system does. Python's own list is empty or out of date on some systems."""
    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@contextlib.contextmanager
def request(
    site: str, url: str, headers: Mapping[str, str], body: bytes | None = None
) -> Iterator[http.client.HTTPResponse]:
    """Yields the answer, unless it turns us away altogether. That, or a wrong body, raises a `PotezaError`."""
    try:
        try:
            opener = urllib.request.build_opener(_NoRedirect, urllib.request.HTTPSHandler(context=system_trust()))
            answer = opener.open(urllib.request.Request(url, body, dict(headers)), timeout=_TIMEOUT_SECONDS)
        except urllib.error.HTTPError as error:
            answer = error
        with answer:
            if answer.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
                raise refusal(site, answer.status)
            yield answer
    except (OSError, http.client.HTTPException) as error:
        reason = excerpt(str(getattr(error, "reason", error)), 100)
        raise PotezaError("The link to {site} has failed: {reason}.", site=site, reason=reason) from None
    except (ValueError, RecursionError):
        raise not_understood(site) from None


def not_understood(site: str) -> PotezaError:
    return PotezaError("{site} has sent an answer that Poteza does not understand.", site=site)


def refusal(site: str, status: int) -> PotezaError:
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return PotezaError("{site} has had too many requests. Wait a minute or more, and sync again.", site=site)
    if status == HTTPStatus.UNAUTHORIZED:
        return PotezaError("{site} does not accept your token. Log in again, or log out.", site=site)
    if status == HTTPStatus.FORBIDDEN:
        return PotezaError("{site} refuses us. Setting remote.contact to your e-mail address may help.", site=site)
    return PotezaError("{site} has answered with the error {status}.", site=site, status=status)


def no_account(site: str, name: str) -> PotezaError:
    return PotezaError("{site} has no open account “{name}”.", site=site, name=excerpt(name))
