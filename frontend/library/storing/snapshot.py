"""The files that make up a library at one moment, for copying it while Poteza runs."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from frontend.library.places import CATALOGUE
from frontend.library.storing.store import Library


@contextlib.contextmanager
def snapshot(library: Library) -> Iterator[dict[str, Path | bytes]]:
    """Yields each file's name in the library's folder, with its path or its contents. Writers wait meanwhile."""
    with library.changing():
        yield {path.name: path for path in library.files()} | {CATALOGUE: library.catalogue.contents()}
