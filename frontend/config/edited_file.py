"""A YAML file that both Poteza and people edit. It is recovered from its copies, and an edit by hand still counts."""

import contextlib
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from frontend.config import repairs
from frontend.config.atomic import unused_name, write_file
from frontend.config.copies import copies_of, keep_copy, set_aside
from frontend.config.locks import locked
from frontend.config.yaml_file import MAX_BYTES, YamlFile
from frontend.message import Message, PotezaError, unreadable

# These two lines tell a file that was cut off, or an older one, from a file that somebody has shortened.
_FIRST_LINE = "# Poteza: you may edit this file.\n"
_LAST_LINE = "# Poteza: end of save {number}, checksum {checksum}.\n"
_SAVE_NUMBER = re.compile(rb"(?m)^# Poteza: end of save (\d{1,18}), checksum (\d{1,10})\.")


class EditedFile(YamlFile):
    own_comments = re.compile(r"(?m)^# Poteza: (?:you may edit this file|end of save \d+, checksum \d+)\.$")

    def __init__(self, path: Path) -> None:
        # A file that cannot be read is named below. If its copy cannot be written, the next start tries again.
        with contextlib.suppress(OSError, PotezaError):
            if _contents(path) != _last_copy(path):
                with locked(path):
                    _examine(path)
        super().__init__(path)

    def update(self, change: Callable[[dict[Any, Any]], None], *, keep_copy: bool = False) -> Path | None:
        kept = super().update(change, keep_copy=keep_copy)
        _copy_after_save(self.path)
        return kept

    def written(self) -> str:
        number = _save_number(_last_copy(self.path) or b"") + 1
        text = _FIRST_LINE + super().written()
        return text + _LAST_LINE.format(number=number, checksum=zlib.crc32(text.encode(errors="replace")))


def _copy_after_save(path: Path) -> None:
    with contextlib.suppress(OSError, PotezaError):  # The file itself is saved, and the next start makes the copy.
        keep_copy(path, path.read_bytes())


def _contents(path: Path) -> bytes | None:
    if not path.exists():
        return None
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise PotezaError("{file} is not an ordinary file.", file=path)
    return path.read_bytes()


def _last_copy(path: Path) -> bytes | None:
    """Returns the newest copy that has anything in it."""
    for copy in copies_of(path):
        with contextlib.suppress(OSError, PotezaError):
            if not _is_blank(data := _contents(copy) or b""):
                return data
    return None


def _is_blank(data: bytes) -> bool:
    return not data.strip(b"\0 \t\r\n")


def _save_number(data: bytes) -> int:
    return int(found[1]) if (found := _SAVE_NUMBER.search(data)) else 0


def _examine(path: Path) -> None:
    """Recovers a file that differs from its last copy or, if it has been edited, copies it."""
    data, last = _contents(path), _last_copy(path)
    if data == last or (path.is_symlink() and data is None):  # A link may lead to a disk that is away.
        return
    file = YamlFile(path)
    if last and (data is None or _is_damaged(data, last, file)):
        _recover(path, last)
    elif data and not _is_blank(data):
        if last and _may_be_damaged(data, last):
            write_file(kept := unused_name(path.parent, path.name, ".bak"), last)
            doubt = Message(
                "{file} has been changed outside Poteza. If you did not change it, put {kept} in its place.",
                file=path,
                kept=kept.name,
            )
            repairs.report(doubt)
        if not file.problems:
            keep_copy(path, data)


def _recover(path: Path, last: bytes) -> None:
    try:
        kept = set_aside(path) if path.exists() else None
        write_file(path, last)
        repairs.report(repairs.recovered(path, kept, Message("Its last copy has taken its place.")))
    except OSError as error:
        repairs.report(unreadable(path, error).message)
    except PotezaError as error:
        repairs.report(error.message)


def _is_damaged(data: bytes, last: bytes, file: YamlFile) -> bool:
    """Says whether a file has changed in a way in which nobody edits one."""
    if _is_blank(data):
        return True
    if _is_cut_off(data, last):
        ends_with_a_line = data.endswith(b"\n") or last[len(data) :].startswith((b"\r", b"\n"))
        return bool(_save_number(last)) or not ends_with_a_line
    has_new_zeros = b"\0\0\0\0" in data and b"\0\0\0\0" not in last
    is_noise = not file.data and "\ufffd" in data.decode(errors="replace")
    return has_new_zeros or bool(file.problems and (is_noise or _differ_in_one_bit(data, last)))


def _may_be_damaged(data: bytes, last: bytes) -> bool:
    """Says whether a change could be an accident as well as an edit. An older file may have been put back by hand."""
    is_as_saved = (found := _SAVE_NUMBER.search(data)) and int(found[2]) == zlib.crc32(data[: found.start()])
    if _differ_in_one_bit(data, last):
        return not is_as_saved  # Otherwise it is the copy that has changed.
    return 0 < _save_number(data) < _save_number(last) or _is_cut_off(data, last)


def _is_cut_off(data: bytes, last: bytes) -> bool:
    """Says whether the file stops before the last value of its copy. The closing comment alone is no loss."""
    return last.startswith(data) and bool(_SAVE_NUMBER.sub(b"", last)[len(data) :].strip())


def _differ_in_one_bit(one: bytes, other: bytes) -> bool:
    return len(one) == len(other) and (int.from_bytes(one) ^ int.from_bytes(other)).bit_count() == 1
