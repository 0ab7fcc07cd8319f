"""Compiling once, and loading quickly ever after. This module does not import numba until it must."""

import contextlib
import functools
import hashlib
import importlib.util
import math
import os
import shutil
import sys
import tempfile
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from frontend.config.atomic import write_file
from frontend.config.locks import locked
from frontend.config.paths import cache_folder
from frontend.message import PotezaError

if TYPE_CHECKING:
    from frontend.pogon.compiled.memory import SearchMemory

_HERE = Path(__file__).parent
_MANIFEST = "manifest"
_KEPT_VERSIONS = 4


def has_numba() -> bool:
    return importlib.util.find_spec("numba") is not None


@functools.cache
def _target() -> str:
    """The compiler, and the system and processor that it compiles for. numba loads no code made for another."""
    from importlib import metadata

    from llvmlite import binding

    versions = (sys.version, metadata.version("numba"), metadata.version("llvmlite"))
    processor = (binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten())
    return " ".join((*versions, binding.get_process_triple(), *processor))


def _checksums(place: Path) -> str:
    return "".join(f"{file.name} {zlib.crc32(file.read_bytes())}\n" for file in sorted(place.glob("*/*.nb?")))


class Cache(NamedTuple):
    """One program's machine code."""

    name: str
    modules: tuple[str, ...]
    """All that hold its kernels."""
    files: tuple[Path, ...]
    """All that its machine code depends on, since numba checks only an entry point's own file."""

    def _version(self) -> str:
        digest = hashlib.sha256(_target().encode())
        for file in sorted(self.files):
            digest.update(file.read_bytes())
        return digest.hexdigest()[:16]

    def folder(self) -> Path:
        """Returns this version's folder in the user's cache or, if that is read-only, in a private temporary folder."""
        user = os.getuid() if hasattr(os, "getuid") else None
        for base in (cache_folder() / self.name, Path(tempfile.gettempdir()) / f"{self.name}-{user}"):
            with contextlib.suppress(OSError):
                base.mkdir(mode=0o700, parents=True, exist_ok=True)
                # The cache holds code that will be run, so nobody else may have put it there.
                if os.access(base, os.W_OK) and user in (None, base.lstat().st_uid):
                    return base / self._version()
        raise PotezaError("There is no folder in which to keep the compiled search.")

    def is_ready(self) -> bool:
        """Whether a whole and undamaged compilation is there. Damaged machine code could crash the process."""
        try:
            place = self.folder()
            return (place / _MANIFEST).read_text("utf-8") == (_checksums(place) or None)
        except (OSError, ValueError, ImportError, RuntimeError, PotezaError):
            return False

    def load(self, entries_only: bool = True) -> None:
        os.environ["NUMBA_CACHE_DIR"] = str(self.folder())
        os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = f"{__package__}.locator.Locator"
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Otherwise numpy starts an unused thread for each core.
        from numba import config

        from frontend.pogon.compiled import kernel

        config.reload_config()  # This process may have used another program's folder.
        for module in self.modules:
            importlib.import_module(module)  # This registers its kernels.
        with kernel.without_compiler() if entries_only and self.is_ready() else contextlib.nullcontext():
            kernel.build(entries_only, self.modules)

    def prepare(self) -> None:
        """Compiles unless that is done. Of two processes at once, the second waits and then finds it done."""
        if not has_numba():
            raise PotezaError('The compiled search needs numba. In Poteza\'s folder, type: pip install ".[fast]"')
        place = self.folder()
        with locked(place.parent / "compiler", seconds=math.inf):
            if self.is_ready():
                return
            versions = [one for one in place.parent.iterdir() if one.is_dir()]
            versions.sort(key=lambda one: -one.stat().st_mtime)
            for stale in (place, *versions[_KEPT_VERSIONS:]):
                shutil.rmtree(stale, ignore_errors=True)
            self.load(entries_only=False)
            write_file(place / _MANIFEST, _checksums(place))


def _files(*folders: str) -> tuple[Path, ...]:
    return tuple(file for folder in folders for file in (_HERE / folder).glob("*.py"))


def _search(game: str, *outside: Path) -> Cache:
    modules = sorted(f"{__package__}.{game}.{file.stem}" for file in _files(game, "general") if file.stem != "__init__")
    return Cache(
        f"pogon-{game}", tuple(modules), (*_files(".", game, "general"), _HERE.with_name("scores.py"), *outside)
    )


CHESS_FILES = _files(".", "chess")
MOVE_GENERATOR = tuple(f"{__package__}.chess.{name}" for name in ("attacks", "position", "moves"))
SEARCHES = {
    "chess": _search("chess", _HERE.with_name("evaluation.py")),
    "shogi": _search("shogi", _HERE.parents[1] / "rules" / "shogi" / "pieces.py"),
}


def load_search(game: str, network: Path | None = None) -> "SearchMemory":
    SEARCHES[game].load()
    from frontend.pogon.compiled.memory import SearchMemory

    return SearchMemory(game, network)
