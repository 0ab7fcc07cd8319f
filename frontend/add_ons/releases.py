"""Finds out which files an add-on has now, and their digests, from its maker's lists or from a folder."""

import contextlib
import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import msgspec

from frontend.add_ons.catalogue import AddOn
from frontend.add_ons.downloading import Wanted, fetch_list, site_of
from frontend.add_ons.stockfish import choose_archive
from frontend.message import PotezaError, unreadable
from frontend.remote.download import not_understood

_PIECES = {
    "chess": [f"{side}{piece}.svg" for side in "wb" for piece in "KQRBNP"],
    "shogi": [
        f"{side}{piece}.svg" for side in "01" for piece in "FU KY KE GI KI KA HI TO NY NK NG UM RY GY OU".split()
    ],
}
_NAME = {
    "engine": re.compile(r"stockfish-[\w-]+\.(?:zip|tar|tar\.gz)", re.ASCII),
    "tables": re.compile(r"(?=.{4,6}\.)K[QRBNP]*vK[QRBNP]*\.rtb[wz]"),
    "games": re.compile(r"lichess_db_broadcast_(\d{4}-\d\d)\.pgn\.zst", re.ASCII),
}
"""For the kinds whose files the catalogue does not list, how they are named. A table has up to five pieces."""
_EXAMPLE = {
    "engine": "stockfish-windows-x86-64-universal.zip",
    "tables": "KQvK.rtbw",
    "games": "lichess_db_broadcast_2026-01.pgn.zst",
}
_TABLE_FOLDERS = {".rtbw": "3-4-5-wdl/", ".rtbz": "3-4-5-dtz/"}
_DIGEST = r"[0-9a-fA-F]{64}"
_SIZE_LINE = re.compile(r"(?m)^(\d{1,15})\s+(\S+)\s*$")
_LOCAL_LISTS = ("sha256sums.txt", "sha256sums", "sha256")
_DEEPEST_FOLDER = 3
_LONGEST_LIST = 4 * 2**20


class Release(NamedTuple):
    files: list[Wanted]
    name: str = ""
    """What the user is told of its version."""


class _Asset(msgspec.Struct):
    name: str
    size: int
    browser_download_url: str
    digest: str | None = None


class _GitHubRelease(msgspec.Struct):
    tag_name: str
    assets: list[_Asset]


def _digests_in(text: str) -> dict[str, str]:
    """Reads a list with a digest and a file's name on each line. Each system's tool lays these out in its own way."""
    digests: dict[str, str] = {}
    for line in text.splitlines():
        if found := re.search(rf"\b{_DIGEST}\b", line):
            digests |= dict.fromkeys(re.findall(r"[\w.-]+", line), found[0].lower())
    return digests


def _names(add_on: AddOn, offered: Collection[str]) -> list[str]:
    """Returns the add-on's files, in the order in which they are fetched. The newest games come first."""
    if add_on.kind not in _NAME:
        return list(_PIECES[add_on.family] if add_on.kind == "pieces" else add_on.files or add_on.digests)
    names = sorted(filter(_NAME[add_on.kind].fullmatch, offered), reverse=add_on.kind == "games")
    return [choose_archive(names)] if names and add_on.kind == "engine" else names


def _release(add_on: AddOn, files: list[Wanted]) -> Release:
    month = _NAME["games"].fullmatch(files[0].name) if add_on.kind == "games" else None
    return Release(files, month[1] if month else "")


def newest_release(add_on: AddOn) -> Release:
    if add_on.kind == "engine":
        return _release_on_github(add_on)
    digests = _digests_in(fetch_list(add_on.digest_list)) if add_on.digest_list else add_on.digests
    sizes = {name: int(size) for size, name in _SIZE_LINE.findall(add_on.size_list and fetch_list(add_on.size_list))}
    files = []
    for name in _names(add_on, digests)[: add_on.months or None]:
        if add_on.digest_list and name not in digests:
            raise _no_digest(name)
        address = add_on.address + _TABLE_FOLDERS.get(Path(name).suffix, "") + name
        files.append(Wanted(name, address, digests.get(name, ""), sizes.get(name, 0)))
    if not files:
        raise not_understood(site_of(add_on.digest_list))
    return _release(add_on, files)


def _no_digest(name: str) -> PotezaError:
    return PotezaError("The maker gives no digest for {file}, so it cannot be verified and is not used.", file=name)


def _release_on_github(add_on: AddOn) -> Release:
    try:
        release = msgspec.json.decode(fetch_list(add_on.address), type=_GitHubRelease)
    except (msgspec.DecodeError, RecursionError):
        raise not_understood(add_on.maker) from None
    assets = {asset.name: asset for asset in release.assets if _NAME["engine"].fullmatch(asset.name)}
    asset = assets[choose_archive(assets)]
    if not (digest := re.fullmatch(f"sha256:({_DIGEST})", asset.digest or "")):
        raise _no_digest(asset.name)
    if not 0 < asset.size < 10 * add_on.size or asset.browser_download_url.count("/") < 3:
        raise not_understood(add_on.maker)
    wanted = Wanted(asset.name, asset.browser_download_url, digest[1].lower(), asset.size)
    return Release([wanted], re.sub(r"[^\w.-]", "", release.tag_name.removeprefix("sf_"))[:20])


def _text_of(path: Path) -> str:
    """Windows's tools save text as UTF-16, whose zero bytes are dropped here."""
    with path.open("rb") as file:
        return file.read(_LONGEST_LIST).replace(b"\0", b"").decode("ascii", errors="ignore")


def _has_file(add_on: AddOn, names: Collection[str]) -> bool:
    if add_on.kind in _NAME:
        return any(map(_NAME[add_on.kind].fullmatch, names))
    return any(name in names for name in _names(add_on, ()))


def _files_in(folder: Path, add_on: AddOn) -> list[Path]:
    """Returns the folder's files, and those of the nearest folders inside it that hold the add-on's.

    Tables often lie in several folders. All piece sets have the same names for their files, so a set is known by the
    name of its folder.
    """
    files, level = [path for path in folder.iterdir() if path.is_file()], [folder]
    is_found = _has_file(add_on, [path.name for path in files])
    for depth in range(_DEEPEST_FOLDER):
        if is_found and (depth or add_on.kind != "tables"):
            break
        level = list(filter(os.path.isdir, (path for one in level for path in _entries(one))))
        for inner in level:
            is_other_set = add_on.kind == "pieces" and add_on.name != f"pieces-{inner.name.lower()}"
            if not is_other_set and _has_file(add_on, [path.name for path in _entries(inner)]):
                files, is_found = [*filter(os.path.isfile, _entries(inner)), *files], True
    if not is_found:
        raise PotezaError(
            "{folder} holds none of the files of “{name}”, such as {file}.",
            folder=folder,
            name=add_on.label,
            file=_EXAMPLE.get(add_on.kind) or _names(add_on, ())[0],
        )
    return files


def _entries(folder: Path) -> list[Path]:
    """Leaves out what is hidden. A folder that cannot be read counts as empty."""
    with contextlib.suppress(OSError):
        return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    return []


def release_in(folder: Path, add_on: AddOn) -> Release:
    """Each file's address is its path. Lists of digests in the folder count, and a program needs one."""
    try:
        if folder.is_file() and _has_file(add_on, [folder.name]):
            folder = folder.parent
        offered = _files_in(folder, add_on)
        paths = {path.name: path for path in offered}
        names, digests = _names(add_on, paths), dict[str, str]()
        for path in (path for path in offered if path.name.lower() in _LOCAL_LISTS):
            digests |= _digests_in(_text_of(path))
        for name in (name for name in names if f"{name}.sha256" in paths):
            if found := re.search(_DIGEST, _text_of(paths[f"{name}.sha256"])):
                digests[name] = found[0].lower()
    except OSError as error:
        raise unreadable(error.filename or folder, error) from error
    if missing := [name for name in names if name not in paths]:
        raise PotezaError("{folder} lacks these files: {names}.", folder=folder, names=", ".join(missing))
    digests |= add_on.digests
    if add_on.kind == "engine" and names[0] not in digests:
        raise PotezaError(
            "A program without a digest is not run. Copy the SHA-256 digest from its release page into {file}.",
            file=f"{paths[names[0]]}.sha256",
        )
    files = [Wanted(name, str(paths[name]), digests.get(name, ""), paths[name].stat().st_size) for name in names]
    return _release(add_on, files)
