"""Fetching an account's games from a site, without Qt. It blocks, so the library's worker does it."""

import contextlib
import http.client
import urllib.error
import urllib.request
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Any, NamedTuple

from frontend.message import PotezaError, excerpt

_TIMEOUT_SECONDS = 60


class SiteGame(NamedTuple):
    id: str
    pgn: str
    """It is empty for a variant that Poteza does not play."""
    is_rated: bool


class _NoRedirect(urllib.request.HTTPRedirectHandler):
    """A token must go nowhere but to the address that it is for."""

    def redirect_request(self, *arguments: Any) -> None:
        return None


@contextlib.contextmanager
def request(
    site: str, url: str, headers: Mapping[str, str], body: bytes | None = None
) -> Iterator[http.client.HTTPResponse]:
    """Yields an answer with the status 200, 304 or 404. Anything else, or a wrong body, raises a `PotezaError`."""
    try:
        try:
            sent = urllib.request.Request(url, body, dict(headers))
            answer = urllib.request.build_opener(_NoRedirect).open(sent, timeout=_TIMEOUT_SECONDS)
        except urllib.error.HTTPError as error:
            if error.code not in (HTTPStatus.NOT_MODIFIED, HTTPStatus.NOT_FOUND):
                raise _refusal(site, error.code) from None
            answer = error
        with answer:
            yield answer
    except (OSError, http.client.HTTPException) as error:
        reason = excerpt(str(getattr(error, "reason", error)), 100)
        raise PotezaError("The link to {site} has failed: {reason}.", site=site, reason=reason) from None
    except (ValueError, RecursionError):
        raise PotezaError("{site} has sent an answer that Poteza does not understand.", site=site) from None


def _refusal(site: str, status: int) -> PotezaError:
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return PotezaError("{site} has had too many requests. Wait a minute or more, and sync again.", site=site)
    if status == HTTPStatus.UNAUTHORIZED:
        return PotezaError("{site} does not accept your token. Log in again, or log out.", site=site)
    if status == HTTPStatus.FORBIDDEN:
        return PotezaError("{site} refuses us. Setting remote.contact to your e-mail address may help.", site=site)
    return PotezaError("{site} has answered with the error {status}.", site=site, status=status)


def no_account(site: str, name: str) -> PotezaError:
    return PotezaError("{site} has no open account “{name}”.", site=site, name=excerpt(name))
