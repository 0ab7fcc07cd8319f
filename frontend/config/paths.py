"""Where the shipped files and the user's files are."""

import os
import sys
from pathlib import Path, PureWindowsPath

from platformdirs import PlatformDirs

_PACKAGE = Path(__file__).resolve().parent.parent
DATA_NAMES = ("games", "library", "opened", "training", "repertoires", "matches", "remote", "windows", "reading")
"""The folders that Poteza makes in the data folder, which on Linux is not the config folder."""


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


def reading_folder() -> Path:
    return data_folder() / "reading"


def evaluations_folder() -> Path:
    return data_folder() / "evaluations"


def seats_folder() -> Path:
    return data_folder() / "remote"


def restore_plan() -> Path:
    """While this file exists, a backup has been unpacked beside it and is waiting to be put in place."""
    return data_folder() / ".restore" / "plan.json"


def cache_folder() -> Path:
    """Returns the folder for files that can be rebuilt. It belongs to the machine, so `POTEZA_HOME` is ignored."""
    return _platform().user_cache_path


def from_config(text: str, base: Path | None = None) -> Path:
    """Resolves a path from a file. `~` is the home folder; a relative path starts at `base` or the user's folder.

    Where the user's folder is two folders, the one that has the path counts, and the config folder comes first.
    """
    path, config, data = os.path.expanduser(text), config_folder(), data_folder()  # noqa: PTH111 (Path's can raise)
    if (base or config) != config or config == data or os.path.lexists(config / path):
        return (base or config) / path
    is_data = os.path.lexists(data / path) or any(name in DATA_NAMES for name in Path(path).parts[:1])
    return (data if is_data else config) / path


def to_config(path: Path | str) -> str:
    """Returns the text to store for a path, which `from_config` reads.

    An absolute path inside the user's folder becomes relative, so that it holds in a copy of that folder too. It
    always has a slash, which tells it from the name of a program or a theme. Any other text stays as it is.
    """
    if not os.path.isabs(path) or "\0" in str(path):  # noqa: PTH117 (it may be any text)
        return str(path)
    for folder in (data_folder(), config_folder()):
        for spelling in (folder, Path(os.path.realpath(folder))):
            if Path(path).is_relative_to(spelling) and ".." not in (inner := Path(path).relative_to(spelling)).parts:
                text = inner.as_posix()
                text = text if "/" in text and not text.startswith("~") else f"./{text}"
                if from_config(text) == folder / inner:
                    return text
    return str(path)


def from_earlier_folder(text: str) -> str:
    """Finds a file again that an earlier release stored by its absolute path in what was then the user's folder.

    If that place is gone, and this user's folder has a file whose path ends the same way, it returns that file's
    absolute path. Any other text stays as it is.
    """
    written = PureWindowsPath(text)  # It reads the paths of every system.
    if not written.root or "\0" in text or os.path.lexists(text):
        return text
    for start in range(1, len(written.parts)):
        tail = written.parts[start:]
        # A lone name says too little, and a library on a disk that is away must not be taken for the one here.
        is_telling = len(tail) > 1 or (written.parent.name.lower() == "poteza" and tail[0] not in DATA_NAMES)
        if is_telling and ".." not in tail and os.path.lexists(found := from_config("/".join(tail))):
            return str(found)
    return text
