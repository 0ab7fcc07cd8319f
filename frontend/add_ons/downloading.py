"""Fetching files over HTTPS. A download that has been cut off goes on from where it was."""

import contextlib
import hashlib
import http.client
import os
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from http import HTTPStatus
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from frontend.add_ons.catalogue import size_text
from frontend.message import PotezaError, excerpt, mark
from frontend.remote.download import not_understood, system_trust

_MIRROR = "POTEZA_DOWNLOAD_URL"
_TIMEOUT_SECONDS = 30
_PIECE_BYTES = 2**18
_LONGEST_LIST = 4 * 2**20


class Wanted(NamedTuple):
    """One file of an add-on."""

    name: str
    address: str
    digest: str = ""
    """Its SHA-256 in hexadecimal. A file without one has an address that names a commit."""
    size: int = 0
    """It is 0 if it is not known."""


class _LinkError(PotezaError):
    """The connection has failed, as opposed to the site refusing."""


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _mirror() -> str:
    """Returns the address that replaces every download's scheme and host, if the user has set one."""
    mirror = os.environ.get(_MIRROR, "").strip().rstrip("/")
    if mirror and not mirror.lower().startswith(("http://", "https://")):
        raise PotezaError("{name} must begin with https:// or http://.", name=_MIRROR)
    return mirror


def _permitted(address: str) -> str:
    """Returns the address to ask. Only the user's own mirror may be reached without HTTPS."""
    mirror = _mirror()
    if mirror and address.startswith(f"{mirror}/"):
        return address
    parts = urlsplit(address)
    if parts.scheme != "https":
        raise PotezaError("{address} does not use HTTPS, so Poteza has not fetched it.", address=excerpt(address, 100))
    return mirror + parts._replace(scheme="", netloc="").geturl() if mirror else address


class _Redirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any) -> urllib.request.Request | None:
        return super().redirect_request(*arguments[:-1], _permitted(arguments[-1]))  # type: ignore[call-arg]


def site_of(address: str) -> str:
    return excerpt((_mirror() or address).split("/")[2].rpartition("@")[2])


@contextlib.contextmanager
def _reporting_link_errors(address: str) -> Iterator[None]:
    try:
        yield
    except (OSError, http.client.HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        reason = excerpt(str(getattr(cause, "strerror", None) or cause), 100)
        raise _LinkError("The link to {site} has failed: {reason}.", site=site_of(address), reason=reason) from None


def _ask(address: str, start: int = 0) -> http.client.HTTPResponse:
    """Returns an answer that holds the whole file, or the part from `start` on."""
    headers = {"User-Agent": "Poteza"} | ({"Range": f"bytes={start}-"} if start else {})
    opener = urllib.request.build_opener(_Redirects, urllib.request.HTTPSHandler(context=system_trust()))
    with _reporting_link_errors(address):
        try:
            request = urllib.request.Request(_permitted(address), headers=headers)
            answer: http.client.HTTPResponse = opener.open(request, timeout=_TIMEOUT_SECONDS)
        except urllib.error.HTTPError as error:
            error.close()
            if start and error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                return _ask(address)
            raise _refusal(address, error.code) from None
    return answer


def _refusal(address: str, status: int) -> PotezaError:
    site = site_of(address)
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.FORBIDDEN):  # GitHub's limit is answered with either.
        return PotezaError("{site} has refused, perhaps after too many requests. Try again in an hour.", site=site)
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return PotezaError("{site} does not have {file}.", site=site, file=excerpt(address.rpartition("/")[2]))
    return PotezaError("{site} has answered with the error {status}.", site=site, status=status)


def _cut_off(address: str) -> _LinkError:
    return _LinkError(mark("The download from {site} has been cut off."), site=site_of(address))


def _pieces(answer: http.client.HTTPResponse, address: str) -> Iterator[bytes]:
    with _reporting_link_errors(address):
        yield from iter(lambda: answer.read1(_PIECE_BYTES), b"")
    if answer.length:
        raise _cut_off(address)


def fetch_list(address: str) -> str:
    """Fetches a short text that describes an add-on's files."""
    data = bytearray()
    with _ask(address) as answer:
        for piece in _pieces(answer, address):
            data += piece
            if len(data) > _LONGEST_LIST:
                raise not_understood(site_of(address))
    return data.decode(errors="replace")


def part_of(wanted: Wanted, folder: Path) -> Path:
    """Returns where the file grows. Its name differs for each version, so that two are never joined."""
    version = hashlib.sha256(f"{wanted.address} {wanted.digest}".encode()).hexdigest()[:12]
    return folder / f"{wanted.name}.{version}.part"


def bytes_in(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def download(wanted: Wanted, folder: Path, limit: int, report: Callable[[int, int], object]) -> Path:
    """Returns the verified file. `report` is given the bytes that are there, and their total or else 0."""
    target, part = folder / wanted.name, part_of(wanted, folder)
    if target.exists() and digest_of(target) == wanted.digest:
        return target
    for old in folder.glob(f"{wanted.name}.*.part"):
        if old != part or not wanted.digest:  # Without a digest, nothing would show that a kept part is sound.
            old.unlink()
    while True:
        was_begun_earlier = bytes_in(part) > 0
        _complete(wanted, part, wanted.size or limit, report)
        if not wanted.digest or digest_of(part) == wanted.digest:
            return part.replace(target)
        part.unlink()
        if not was_begun_earlier:  # Otherwise the part may have been damaged while it lay on the disk.
            raise wrong_digest(wanted.name)


def wrong_digest(file: object) -> PotezaError:
    return PotezaError("{file} is damaged or has been changed: its SHA-256 digest is not its maker's.", file=file)


def _complete(wanted: Wanted, part: Path, limit: int, report: Callable[[int, int], object]) -> None:
    """Connects again after a failed link, for as long as each attempt gets further than all before it."""
    while (before := bytes_in(part)) < wanted.size or not wanted.size:
        try:
            _continue(wanted, part, limit, report)
            if bytes_in(part) < wanted.size:
                raise _cut_off(wanted.address)
            return
        except _LinkError as error:
            if not bytes_in(part):
                raise
            if bytes_in(part) <= before:
                raise PotezaError("{problem} The next try goes on from there.", problem=error.message) from None


def _continue(wanted: Wanted, part: Path, limit: int, report: Callable[[int, int], object]) -> None:
    start = bytes_in(part)
    with _ask(wanted.address, start) as answer:
        if answer.status != HTTPStatus.PARTIAL_CONTENT:
            start = 0
        elif not answer.headers.get("Content-Range", "").startswith(f"bytes {start}-"):
            part.unlink(missing_ok=True)
            raise not_understood(site_of(wanted.address))
        done, total = start, start + answer.length if answer.length else wanted.size
        if not start and total < wanted.size:  # It is another file, which must not replace what has been downloaded.
            raise wrong_digest(wanted.name)
        with part.open("ab" if start else "wb") as file:
            for piece in _pieces(answer, wanted.address):
                done += len(piece)
                if max(done, total) > limit:
                    break
                file.write(piece)
                report(done, total)
            else:
                return
    part.unlink()
    raise PotezaError("{file} is larger than it should be: over {size}.", file=wanted.name, size=size_text(limit))
