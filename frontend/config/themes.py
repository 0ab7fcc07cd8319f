"""Board themes and piece sets, shipped or the user's own."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from frontend.config import values
from frontend.config.add_on_folders import installed_folders
from frontend.config.paths import config_folder, shipped
from frontend.config.settings import OF_FAMILY
from frontend.config.yaml_file import YamlFile
from frontend.message import Message, PotezaError, excerpt, unreadable

ADD_ON_SET = "pieces-"
"""The name of every piece set that is an add-on begins with this."""

_LISHOGI_KINDS = {
    "p": "fu", "l": "ky", "n": "ke", "s": "gi", "g": "ki", "b": "ka", "r": "hi",
    "+p": "to", "+l": "ny", "+n": "nk", "+s": "ng", "+b": "um", "+r": "ry",
}  # fmt: skip
_LISHOGI_NAMES = {side + kind: name for side in "sg" for kind, name in _LISHOGI_KINDS.items()}
_LISHOGI_NAMES |= {"sk": "gy", "gk": "ou"}
_KING_FILES = {"chess": "wK.svg", "shogi": "0GY.svg"}
"""An installed set belongs to the family whose king it has."""


class Theme(NamedTuple):
    file: YamlFile
    pieces: dict[str, str]
    """The piece set for each family of games."""
    name: str
    light_square: str = "#eed9b6"
    dark_square: str = "#b48764"


def _pieces_key(family: str) -> str:
    """Returns the theme key for the family's piece set. The subfolder of `themes` with its sets has the same name."""
    return OF_FAMILY[family].pieces.key[-1]


def _entries(subfolder: str = "") -> list[Path]:
    """Lists the shipped entries and then the user's, so that the user's replace shipped ones of the same name."""
    found: list[Path] = []
    for folder in (shipped("themes") / subfolder, config_folder() / "themes" / subfolder):
        try:
            found += sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        except OSError:
            continue
    return found


def theme_files() -> dict[str, Path]:
    """A theme is `NAME.yaml`, or a folder `NAME` with `theme.yaml` and its pictures."""
    files = {}
    for path in _entries():
        if path.suffix.lower() in (".yaml", ".yml"):
            files[path.stem.lower()] = path
        elif os.access(path / "theme.yaml", os.F_OK):
            files[path.name.lower()] = path / "theme.yaml"
    return files


def load_theme(key: str) -> Theme:
    files = theme_files()
    if key.lower() not in files:
        raise PotezaError("there is no theme “{name}”; choose from: {names}", name=excerpt(key), names=", ".join(files))
    file, fields = YamlFile(files[key.lower()]), {"name": key}
    # The "board" section of a settings file, copied as it is, is a theme too.
    section = ("board",) if isinstance(file.data.get("board"), dict) else ()
    data = file.data | file.data["board"] if section else file.data
    for name in ("name", "light_square", "dark_square", *map(_pieces_key, OF_FAMILY)):
        try:
            if data.get(name) is not None:
                fields[name] = values.text(data[name])
        except PotezaError as error:
            file.complain((*section, name), error.message)
    pieces = {family: fields.pop(_pieces_key(family), "") for family in OF_FAMILY}
    return Theme(file, pieces, **fields)


def piece_sets(family: str) -> dict[str, Path]:
    """Returns the piece sets that are folders of pictures, by name."""
    sets = {path.name.lower(): path for path in _entries(_pieces_key(family)) if path.is_dir()}
    installed = installed_folders(ADD_ON_SET).items()
    return sets | {name: folder for name, folder in installed if os.access(folder / _KING_FILES[family], os.F_OK)}


def _lishogi_name(code: str, flipped: bool) -> str:
    """Returns Lishogi's name for a shogi piece's picture. It begins with 0 if the piece points up, and else with 1."""
    return f"{int(code.startswith('g') != flipped)}{_LISHOGI_NAMES.get(code)}"


def piece_files(folder: Path, codes: Iterable[str], flipped: bool = False) -> tuple[dict[str, Path], Message | None]:
    """Returns a folder's pictures by piece code, and a message if any are missing.

    With `flipped` it returns those that are drawn for a flipped board, which only sets named as Lishogi's have.
    """
    try:
        # Sorted so that an SVG, which is sharp at any size, wins over a PNG.
        pictures = sorted(path for path in folder.iterdir() if path.suffix.lower() in (".png", ".svg"))
    except OSError as error:
        return {}, unreadable(folder, error).message
    files = {path.stem.lower(): path for path in sorted(pictures, key=lambda path: path.suffix.lower())}
    found = {code: files[name] for code in codes if (name := _lishogi_name(code, flipped)) in files}
    found |= {code: files[code] for code in codes if code in files and not flipped}
    if missing := [code for code in codes if code not in found]:
        return found, Message("{folder} has no SVG or PNG file for: {names}.", folder=folder, names=", ".join(missing))
    return found, None
