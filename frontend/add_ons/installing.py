"""Installing, updating and removing an add-on. Whatever stops the work, the version that was there goes on working."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from frontend.add_ons import placing, stockfish
from frontend.add_ons.catalogue import AddOn, catalogue, size_text
from frontend.add_ons.contents import check_contents
from frontend.add_ons.downloading import Wanted, bytes_in, digest_of, download, part_of, wrong_digest
from frontend.add_ons.releases import Release, newest_release, release_in
from frontend.add_ons.state import downloads_folder, pin_of, state_of
from frontend.config.add_on_folders import add_on_folder, add_ons_folder, folders_of, read_record
from frontend.jobs.progress import Progress
from frontend.library.listener import Listener
from frontend.message import Message, PotezaError, unreadable, unwritable

if TYPE_CHECKING:
    from frontend.add_ons.lichess_puzzles import LichessPuzzles
    from frontend.add_ons.strong_games import StrongGames

_SPARE_BYTES = 50 * 10**6
"""So much of the disk is left free, so that games can still be saved."""
_MOST_GROWTH = 5
"""A file of unknown size may be this many times as large as the catalogue says the whole add-on is."""


def install(add_on: AddOn, folder: Path | None, listener: Listener) -> Message:
    """Returns what to tell the user. With a folder, the files are taken from there."""
    with _changing(add_on):
        listener.progress(Progress(Message("Looking for the files…")))
        release = release_in(folder, add_on) if folder else newest_release(add_on)
        message = _Install(add_on, release, folder is not None, listener).run()
        shutil.rmtree(downloads_folder(add_on), ignore_errors=True)
    return message


def remove(add_on: AddOn, listener: Listener) -> Message:
    with _changing(add_on):
        state, store = state_of(add_on), _store_of(add_on, listener)
        is_stored = store is not None and store.count() > 0
        if not (state.is_installed or state.is_unfinished or is_stored):
            return Message("“{name}” is not installed.", name=add_on.label)
        shutil.rmtree(downloads_folder(add_on), ignore_errors=True)
        placing.take_out(add_on.name)
        if store and is_stored:
            downloads_folder(add_on).mkdir(parents=True)  # If this is cut off, the add-on shows as unfinished.
            store.remove()
    return Message("“{name}” has been removed.", name=add_on.label)


@contextlib.contextmanager
def _changing(add_on: AddOn) -> Iterator[None]:
    for other in catalogue().values():
        present = add_on_folder(other.name)
        is_record_sound = present or read_record(other.name).get("folder") is None
        if is_record_sound and folders_of(other.name) not in ([], [present]):
            with contextlib.suppress(PotezaError), placing.changing(other.name, other.label):
                placing.clear_away(other.name)
    with placing.changing(add_on.name, add_on.label):
        try:
            yield
        except OSError as error:
            raise unwritable(error.filename2 or error.filename or add_ons_folder(), error) from error
        finally:
            with contextlib.suppress(OSError):
                downloads_folder(add_on).rmdir()  # It goes only if it is empty.


def _store_of(add_on: AddOn, listener: Listener) -> "StrongGames | LichessPuzzles | None":
    """Returns the store into which the add-on is imported, unless it stays a folder of files."""
    if add_on.kind == "games":
        from frontend.add_ons.strong_games import StrongGames

        return StrongGames(add_on, listener)
    if add_on.kind == "puzzles":
        from frontend.add_ons.lichess_puzzles import LichessPuzzles

        return LichessPuzzles(listener)
    return None


def _require_room(folder: Path, size: float) -> None:
    free = shutil.disk_usage(next(one for one in (folder, *folder.parents) if one.exists())).free
    if size + _SPARE_BYTES > free:
        raise PotezaError(
            "This needs {size} on the disk of {folder}, which has only {free} free.",
            size=size_text(int(size) + _SPARE_BYTES),
            folder=folder,
            free=size_text(free),
        )


def _carry_over(path: Path, target: Path) -> None:
    """Gives an installed file or folder a place in the new version. Where the disk allows it, nothing is copied."""
    if path.is_symlink():
        target.symlink_to(path.readlink())
    elif path.is_dir():
        target.mkdir()
        for inner in path.iterdir():
            _carry_over(inner, target / inner.name)
    else:
        try:
            os.link(path, target)
        except OSError:
            _require_room(target.parent, path.stat().st_size)
            shutil.copyfile(path, target)


class _Install:
    def __init__(self, add_on: AddOn, release: Release, is_local: bool, listener: Listener) -> None:
        self._add_on = add_on
        self._release = release
        self._is_local = is_local
        self._listener = listener
        self._downloads = downloads_folder(add_on)
        self._present = add_on_folder(add_on.name)
        self._sizes = {one: one.size or add_on.size / len(release.files) for one in release.files}
        """Where the maker does not give a file's size, this has an estimate."""
        self._record: dict[str, object] = {"release": release.name, "pin": pin_of(add_on)}

    def run(self) -> Message:
        self._downloads.mkdir(parents=True, exist_ok=True)
        name, store = self._add_on.label, _store_of(self._add_on, self._listener)
        if store:
            has_changed = self._import(store)
        else:
            has_changed = self._install_program() if self._add_on.kind == "engine" else self._install_files()
        if not has_changed:
            return Message("“{name}” is up to date.", name=name)
        if store:
            return Message("“{name}” has been installed. {summary}", name=name, summary=store.summary())
        if self._add_on.kind == "engine":
            title = f"{self._add_on.title} {self._release.name}".strip()
            return Message("{name} has passed the engine check, and is in the list of engines.", name=title)
        return Message("“{name}” has been installed.", name=name)

    def _share(self, wanted: Wanted, of_file: float) -> float:
        before = self._release.files[: self._release.files.index(wanted)]
        done = sum(map(self._sizes.__getitem__, before)) + of_file * self._sizes[wanted]
        return min(1.0, done / max(1, sum(self._sizes.values())))

    def _still_to_fetch(self, files: list[Wanted]) -> float:
        here = (bytes_in(self._downloads / one.name) + bytes_in(part_of(one, self._downloads)) for one in files)
        return max(0, sum(self._sizes[one] for one in files) - sum(here))

    def _room_for(self, files: list[Wanted]) -> float:
        """Estimates what these files take once they are unpacked or imported."""
        return sum(self._sizes[one] for one in files) * self._add_on.room / self._add_on.size

    def _get(self, wanted: Wanted, weight: float = 1) -> Path:
        """Returns the verified file. Getting it counts as this much of the work on it."""

        def report(done: int, total: int) -> None:
            text = Message("Downloaded {size} of {file}", file=wanted.name, size=size_text(done))
            self._listener.progress(Progress(text, self._share(wanted, weight * done / (total or limit))))

        if self._is_local:
            return self._verified(wanted)
        limit = max(2**20, _MOST_GROWTH * self._add_on.size)
        return download(wanted, self._downloads, limit, report)

    def _verified(self, wanted: Wanted) -> Path:
        path = Path(wanted.address)
        self._listener.progress(Progress(Message("Verifying {file}…", file=wanted.name), self._share(wanted, 0)))
        try:
            digest = digest_of(path)
        except OSError as error:
            raise unreadable(path, error) from error
        if wanted.digest not in ("", digest):
            raise wrong_digest(path)
        return path

    @contextlib.contextmanager
    def _discarding_if_refused(self, path: Path) -> Iterator[None]:
        """A download that is of no use is not kept for the next attempt."""
        try:
            yield
        except PotezaError:
            if not self._is_local:
                path.unlink()
            raise

    def _is_installed(self, wanted: Wanted) -> bool:
        path = self._present and self._present / wanted.name
        return bool(path and wanted.digest and path.is_file() and digest_of(path) == wanted.digest)

    def _install_files(self) -> bool:
        files = self._release.files
        new = [one for one in files if not self._is_installed(one)]
        if not new and not state_of(self._add_on).is_outdated:
            return False
        _require_room(self._downloads, self._still_to_fetch(new))
        paths = []
        for wanted in new:
            paths.append(path := self._get(wanted))
            with self._discarding_if_refused(path):
                check_contents(path)
        with placing.new_folder(self._add_on.name, self._record) as folder:
            for path in paths:
                if path.parent == self._downloads:
                    path.rename(folder / path.name)
                else:
                    shutil.copyfile(path, folder / path.name)
            # New tables add to the others, among which the user may have put larger ones.
            names = {one.name for one in files}
            for path in self._present.iterdir() if self._present else ():
                if (self._add_on.kind == "tables" or path.name in names) and not (folder / path.name).exists():
                    _carry_over(path, folder / path.name)
        return True

    def _install_program(self) -> bool:
        [wanted], record = self._release.files, read_record(self._add_on.name)
        program = self._present and stockfish.program_in(self._present)
        is_same = record.get("archive") == wanted.digest and not state_of(self._add_on).is_outdated
        if is_same and program and program.is_file() and digest_of(program) == record.get("program"):
            return False
        _require_room(self._downloads, self._still_to_fetch([wanted]) + self._room_for([wanted]))
        archive = self._get(wanted)
        with self._discarding_if_refused(archive), placing.new_folder(self._add_on.name, self._record) as folder:
            self._listener.progress(Progress(Message("Unpacking {file}…", file=wanted.name)))
            stockfish.unpack_program(archive, folder)
            self._listener.progress(Progress(Message("Checking the engine…")))
            stockfish.check_program(folder)
            self._record |= {"archive": wanted.digest, "program": digest_of(stockfish.program_in(folder))}
        return True

    def _import(self, store: "StrongGames | LichessPuzzles") -> bool:
        """Fetches and imports one file after another, so that the first can be used while the others come.

        The add-on's folder holds only a receipt for each file that has been imported, which is named by its digest.
        """
        receipts, notes = self._downloads / placing.RECEIPTS, self._downloads / placing.NOTES
        if not store.count():  # The user may have deleted the collection or the store.
            placing.forget_import(self._add_on)
            self._present = None
        done = {path.name for folder in (self._present, receipts) if folder for path in folder.glob("*")}
        files = [one for one in self._release.files if one.digest not in done]
        if self._present and not (files or receipts.exists() or state_of(self._add_on).is_outdated):
            return False
        if files:
            fetched = 0 if self._is_local else max(self._still_to_fetch([one]) for one in files)
            _require_room(self._downloads, fetched)
            _require_room(store.folder, fetched + max(0, self._room_for(files) - store.bytes_taken()))
        for wanted in files:
            done.add(digest := self._import_file(store, wanted, notes))
            receipts.mkdir(exist_ok=True)
            (receipts / digest).touch()
            shutil.rmtree(notes, ignore_errors=True)
            (self._downloads / wanted.name).unlink(missing_ok=True)
        if not store.count():
            placing.forget_import(self._add_on)
            raise PotezaError("The files of “{name}” hold nothing that Poteza can add.", name=self._add_on.label)
        with placing.new_folder(self._add_on.name, self._record) as folder:
            for digest in done:
                (folder / digest).touch()
        return True

    def _import_file(self, store: "StrongGames | LichessPuzzles", wanted: Wanted, notes: Path) -> str:
        """Returns the file's digest."""
        weight = 0 if self._is_local else store.download_weight
        archive = self._get(wanted, weight)
        digest = wanted.digest or digest_of(archive)

        def report(share: float) -> None:
            text = Message("Importing {file}…", file=wanted.name)
            self._listener.progress(Progress(text, self._share(wanted, weight + (1 - weight) * share)))

        report(0)
        (notes / digest).mkdir(parents=True, exist_ok=True)
        store.add(archive, notes / digest, report)
        return digest
