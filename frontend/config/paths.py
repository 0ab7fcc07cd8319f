"""Where the shipped files and the user's files are."""

import os
import sys
from pathlib import Path

from platformdirs import PlatformDirs

_PACKAGE = Path(__file__).resolve().parent.parent


def shipped(name: str) -> Path:
    """A wheel carries these files inside the package; a checkout has them at its top."""
    packed = _PACKAGE / "_data"
    return (packed if packed.is_dir() else _PACKAGE.parent) / name


def _platform() -> PlatformDirs:
    name = "Poteza" if sys.platform == "win32" else "poteza"
    return PlatformDirs(name, appauthor=False, roaming=True, opinion=False)


def _fixed_folder() -> Path | None:
    if home := os.environ.get("POTEZA_HOME"):
        return Path(home).expanduser().absolute()
    # On macOS platformdirs follows the XDG variables, which would move the files of whoever has set them.
    return Path.home() / "Library/Application Support/Poteza" if sys.platform == "darwin" else None


def config_folder() -> Path:
    return _fixed_folder() or _platform().user_config_path


def data_folder() -> Path:
    return _fixed_folder() or _platform().user_data_path


def games_folder() -> Path:
    return data_folder() / "games"


def opened_folder() -> Path:
    """A library game that is opened in a tab gets a file here. The library takes in what is saved to that file."""
    return data_folder() / "opened"


def training_folder() -> Path:
    return data_folder() / "training"


def seats_folder() -> Path:
    return data_folder() / "remote"


def cache_folder() -> Path:
    """Returns the folder for files that can be rebuilt. It belongs to the machine, so `POTEZA_HOME` is ignored."""
    return _platform().user_cache_path


def from_config(text: str, base: Path | None = None) -> Path:
    """Resolves a path from a file. `~` is the home folder; a relative path starts at `base` or the config folder."""
    return (base or config_folder()) / os.path.expanduser(text)  # noqa: PTH111 (Path's version raises on a bad name)
