"""Changes to the games of a plain file that is being listed. Each keeps the old file, so that it can be undone."""

import shutil
from collections.abc import Callable
from pathlib import Path

from frontend.config.atomic import replacing, unused_name
from frontend.config.locks import locked
from frontend.config.paths import games_folder
from frontend.document.my_games import stamp_of
from frontend.document.origin import changed_games
from frontend.document.rewriting import Rewriter
from frontend.library.listener import Listener
from frontend.library.requests import ChangeFile, FileChanged, Where
from frontend.message import Message, PotezaError, unwritable
from frontend.rules.files import open_source


def change_file(where: Where, request: ChangeFile, numbers: list[int], listener: Listener) -> FileChanged:
    """`numbers` are those of the selected games, in the order of the list."""
    assert where.file
    path, change = where.file, request.change
    with locked(path):
        _require_unchanged(path, request.stamp)
        rewriter, chosen = Rewriter(open_source(path, where.encoding)), set(numbers)
        others = [number for number in rewriter.entries if number not in chosen]
        _copy(path, request.backup)
        count = len(numbers)
        match change.kind:
            case "delete":
                _keeping_deleted(rewriter, sorted(numbers), lambda: rewriter.arrange(others, chosen))
            case "move":
                first = change.first
                rewriter.arrange([*others[: first - 1], *numbers, *others[first - 1 :]], chosen)
            case "sort":
                rewriter.arrange([*numbers, *others], ())
            case "tags":
                count = _set_tags(rewriter, numbers, change.tags or {}, listener)
        return FileChanged(count, str(stamp_of(path)))


def restore_file(path: Path, stamp: str, backup: Path) -> FileChanged:
    with locked(path):
        _require_unchanged(path, stamp)
        with replacing(path) as file, backup.open("rb") as old:
            shutil.copyfileobj(old, file)
        backup.unlink()
        return FileChanged(0, str(stamp_of(path)))


def _require_unchanged(path: Path, stamp: str) -> None:
    if str(stamp_of(path)) != stamp:
        raise PotezaError("{file} has changed meanwhile, so nothing was done.", file=path)


def _copy(path: Path, backup: Path) -> None:
    try:
        backup.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, backup)
    except OSError as error:
        raise unwritable(backup, error) from error


def _keeping_deleted(rewriter: Rewriter, numbers: list[int], delete: Callable[[], None]) -> None:
    """The games are first written to `games/deleted/`, where they outlast the window and its undo."""
    source = rewriter.source
    kept = unused_name(games_folder() / "deleted", source.path.stem, source.path.suffix)
    with replacing(kept) as file:
        file.writelines(source.file.as_stored(rewriter.text_of(numbers)))
    try:
        delete()
    except PotezaError:
        kept.unlink()
        raise


def _set_tags(rewriter: Rewriter, numbers: list[int], tags: dict[str, str], listener: Listener) -> int:
    """A game with a working copy is left alone, because the copy could no longer be saved in its place."""
    source, changed = rewriter.source, {}
    is_changed = changed_games(source.path)
    for number in numbers:
        entry = rewriter.entries[number]
        data = source.bytes_of(entry)
        try:
            if is_changed(data):
                raise PotezaError("Save your changes to it first.")
            changed[number] = source.with_tags(entry, data, tags)
        except PotezaError as error:
            listener.problem(Message("Game {number} keeps its tags. {problem}", number=number, problem=error.message))
    if changed:
        rewriter.replace(changed)
    return len(changed)
