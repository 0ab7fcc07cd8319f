"""Where the shipped files and the user's files are."""

import os
import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def shipped(name: str) -> Path:
    """A wheel carries these files inside the package; a checkout has them at its top."""
    packed = _PACKAGE / "_data"
    return (packed if packed.is_dir() else _PACKAGE.parent) / name


def _folder(xdg_variable: str, xdg_default: str) -> Path:
    if home := os.environ.get("POTEZA_HOME"):
        return Path(home).expanduser().absolute()
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home()) / "Poteza"
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/Poteza"
    return Path(os.environ.get(xdg_variable) or Path.home() / xdg_default) / "poteza"


def config_folder() -> Path:
    return _folder("XDG_CONFIG_HOME", ".config")


def data_folder() -> Path:
    return _folder("XDG_DATA_HOME", ".local/share")


def games_folder() -> Path:
    return data_folder() / "games"


def cache_folder() -> Path:
    """Returns the folder for files that can be rebuilt. It belongs to the machine, so `POTEZA_HOME` is ignored."""
    platforms = {"win32": os.environ.get("LOCALAPPDATA"), "darwin": Path.home() / "Library/Caches"}
    return Path(os.environ.get("XDG_CACHE_HOME") or platforms.get(sys.platform) or Path.home() / ".cache") / "poteza"


def from_config(text: str, base: Path | None = None) -> Path:
    """Resolves a path from a file. `~` is the home folder; a relative path starts at `base` or the config folder."""
    return (base or config_folder()) / os.path.expanduser(text)  # noqa: PTH111 (Path's version raises on a bad name)
