"""Compiling once, and loading quickly ever after. This module does not import numba until it must."""

import contextlib
import hashlib
import importlib.util
import math
import os
import platform
import shutil
import sys
import tempfile
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from frontend.config.atomic import write_file
from frontend.config.locks import locked
from frontend.config.paths import cache_folder
from frontend.message import PotezaError

if TYPE_CHECKING:
    from frontend.pogon.compiled.memory import SearchMemory

_MANIFEST = "manifest"
_KEPT_VERSIONS = 4


def has_numba() -> bool:
    return importlib.util.find_spec("numba") is not None


def _version() -> str:
    """Returns a hash of all that the machine code depends on, since numba checks only an entry point's own file."""
    numba = importlib.util.find_spec("numba")
    here = Path(__file__).parent
    files = [*here.glob("*.py"), here.with_name("scores.py"), here.with_name("evaluation.py")]
    facts = [f"{file} {file.stat().st_mtime_ns}" for file in (*sorted(files), Path((numba and numba.origin) or here))]
    digest = hashlib.sha256(" ".join([*facts, sys.version, platform.machine(), _processor()]).encode(errors="replace"))
    for file in sorted(files):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _processor() -> str:
    """Describes the processor, because machines that share a home folder may have different instructions."""
    try:
        with Path("/proc/cpuinfo").open() as file:
            return next((line for line in file if line.startswith(("flags", "Features"))), "")
    except OSError:
        return platform.node()


def folder() -> Path:
    """Returns this version's folder in the user's cache or, if that is read-only, in a private temporary folder."""
    user = os.getuid() if hasattr(os, "getuid") else None
    for base in (cache_folder() / "pogon", Path(tempfile.gettempdir()) / f"pogon-{user}"):
        with contextlib.suppress(OSError):
            base.mkdir(mode=0o700, parents=True, exist_ok=True)
            # The cache holds code that will be run, so nobody else may have put it there.
            if os.access(base, os.W_OK) and user in (None, base.lstat().st_uid):
                return base / _version()
    raise PotezaError("There is no folder in which to keep the compiled search.")


def _checksums(place: Path) -> str:
    return "".join(f"{file.name} {zlib.crc32(file.read_bytes())}\n" for file in sorted(place.glob("*/*.nb?")))


def is_ready() -> bool:
    """Whether a whole and undamaged compilation is there. Damaged machine code could crash the process."""
    try:
        place = folder()
        return (place / _MANIFEST).read_text() == (_checksums(place) or None)
    except (OSError, ValueError, PotezaError):
        return False


def _build(place: Path, entries_only: bool) -> "SearchMemory":
    os.environ["NUMBA_CACHE_DIR"] = str(place)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Otherwise numpy starts an unused thread for each core.
    from frontend.pogon.compiled import kernel, searcher  # noqa: F401 (importing registers the kernels)
    from frontend.pogon.compiled.memory import SearchMemory

    kernel.build(entries_only)
    return SearchMemory()


def load() -> "SearchMemory":
    return _build(folder(), entries_only=True)


def prepare() -> None:
    """Compiles unless that is done. Of two processes at once, the second waits and then finds it done."""
    if not has_numba():
        raise PotezaError('The compiled search needs numba. In Poteza\'s folder, type: pip install ".[fast]"')
    place = folder()
    with locked(place.parent / "compiler", seconds=math.inf):
        if is_ready():
            return
        versions = sorted((one for one in place.parent.iterdir() if one.is_dir()), key=lambda one: -one.stat().st_mtime)
        for stale in (place, *versions[_KEPT_VERSIONS:]):
            shutil.rmtree(stale, ignore_errors=True)
        _build(place, entries_only=False)
        write_file(place / _MANIFEST, _checksums(place))
