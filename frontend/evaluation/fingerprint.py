"""Tells one engine from another, so that a new program, network, option or tablebase never gets old evaluations."""

import contextlib
import functools
import importlib.util
import os
import re
import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from frontend.config.add_on_folders import add_on_folder
from frontend.config.commands import own_file
from frontend.config.engine_list import EngineSpec

# These options change how fast an engine searches or what it prints, and not what it thinks of a position.
_NEUTRAL_OPTION = re.compile(
    r"(?:usi_)?(?:hash|ponder)|threads|cores|memory|move overhead|u[cs]i_show\w+|.*\blog ?file"
)
_NETWORK_SUFFIXES = (".nnue", ".nn", ".net", ".pb", ".gz", ".bin", ".onnx")
# These programs run an engine whose files cannot be seen from here.
_REMOTE_LAUNCHERS = {"ssh", "plink", "docker", "podman", "wsl", "nc", "ncat", "socat"}
_THIS_RUN = uuid.uuid4().hex
_SCRIPT_SUFFIXES = (".sh", ".bat", ".cmd")
_LONGEST_WRAPPER = 4096
_WORD = re.compile(r'"([^"\n]+)"|([^\s"\';|&=]+)')


class Fingerprint(NamedTuple):
    program: str
    options: str


def fingerprint(spec: EngineSpec, defaults: dict[str, str]) -> Fingerprint:
    """Takes the two values that `EngineFactory.configured` returns."""
    folder = Path(spec.working_folder or ".")
    options = {name.lower(): value for name, value in (*defaults.items(), *spec.options.items())}
    options = {name: value for name, value in sorted(options.items()) if not _NEUTRAL_OPTION.fullmatch(name)}
    named = [folder / part for value in options.values() for part in value.split(os.pathsep) if part]
    files = _stamps(file for path in named for file in (_files_in(path) or [path]))
    return Fingerprint(repr((spec.protocols, _program(spec, folder))), repr((options, files)))


def model_fingerprint() -> object:
    """Tells one model of people from another."""
    maia = add_on_folder("maia")
    return _pogon(), maia and _stamps(_files_in(maia))


def _program(spec: EngineSpec, folder: Path) -> object:
    if spec.is_pogon:
        return _pogon()
    words = spec.arguments() or list(spec.command)
    own = own_file(words, folder)
    main = [Path(words[0]), *([own[1]] if own else [])]
    named = words[1:] + [word for path in main for word in _words_of_wrapper(path)]
    if any(Path(word).stem in _REMOTE_LAUNCHERS for word in (words[0], *named)):
        return words, _THIS_RUN
    programs = [Path(found) for word in named if (found := shutil.which(str(folder / word)) or shutil.which(word))]
    beside = [*_files_in(folder), *_files_in(folder / "eval")] if spec.working_folder else []
    networks = [folder / word.rpartition("=")[2] for word in named] + beside
    return words, _stamps([*main, *programs, *(path for path in networks if path.suffix in _NETWORK_SUFFIXES)])


def _words_of_wrapper(path: Path) -> list[str]:
    """Returns the words of a short script, one of which may name the real engine."""
    try:
        if path.stat().st_size > _LONGEST_WRAPPER:
            return []
        text = os.fsdecode(path.read_bytes())
    except (OSError, ValueError):
        return []
    is_script = (text.startswith("#!") or path.suffix.lower() in _SCRIPT_SUFFIXES) and "\0" not in text
    return [quoted or plain for quoted, plain in _WORD.findall(text)] if is_script else []


@functools.cache
def _pogon() -> object:
    """Describes Pogon's own files, and whether it has the compiler that makes it far stronger."""
    paths = (Path(__file__).parent.parent / "pogon").rglob("*.*")
    return _stamps(sorted(path for path in paths if path.suffix != ".pyc")), bool(importlib.util.find_spec("numba"))


def _files_in(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except (OSError, ValueError):
        return []


def _stamps(paths: Iterable[Path]) -> list[tuple[str, int, int]]:
    """Returns the name, size and time of change of each file that exists."""
    stamps = []
    for path in paths:
        with contextlib.suppress(OSError, ValueError):
            if path.is_file():
                stamps.append((path.name, (status := path.stat()).st_size, status.st_mtime_ns))
    return stamps
