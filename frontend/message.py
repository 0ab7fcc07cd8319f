"""Things to tell the user, kept as values until they are shown in the user's language."""

import errno
import re
from collections.abc import Mapping

_CONTEXT = re.compile(r"\A([a-z]+)\|")


def split_context(text: str) -> tuple[str, str]:
    """Parts a text such as `verb|Review` into the sense that tells the translator what is meant, and what is shown."""
    return (found[1], text[found.end() :]) if "|" in text and (found := _CONTEXT.match(text)) else ("", text)


def fill(template: str, values: Mapping[str, object]) -> str:
    """Puts the values into a template. A reason from the system or a library may bring a full stop of its own."""
    if "{reason}." in template:
        values = {**values, "reason": str(values["reason"]).rstrip(".")}
    return template.format(**values)


class Message:
    """An English template, which is also the key to its translations, and the values for its fields."""

    __slots__ = ("template", "values")

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return fill(split_context(self.template)[1], self.values)

    def __repr__(self) -> str:
        return f"<Message {self}>"


class PotezaError(Exception):
    """Something the user can understand and mend: a bad file, move or engine."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.message = Message(template, **values)
        super().__init__(self.message)


def mark(text: str) -> str:
    """Marks text for translation where it is defined; it is translated where it is shown."""
    return text


def excerpt(text: str, length: int = 60) -> str:
    """Cuts text from a file, an engine or the user to one short line, without terminal control characters."""
    shown = text[: length * 4]
    if not shown.isprintable():
        shown = "".join(char if char.isprintable() else " " for char in shown)
    shown = " ".join(shown.split())
    return shown if len(shown) <= length else shown[: length - 1] + "…"


_OS_REASONS = {
    errno.ENOENT: mark("no such file or folder"),
    errno.EACCES: mark("permission denied"),
    errno.EPERM: mark("permission denied"),
    errno.EROFS: mark("the disk is read-only"),
    errno.ENOSPC: mark("the disk is full"),
    errno.EISDIR: mark("it is a folder"),
    errno.ENOTDIR: mark("a file stands where a folder should be"),
    errno.EEXIST: mark("a file stands where a folder should be"),
}


def _reason(error: OSError) -> Message | str:
    known = _OS_REASONS.get(error.errno or 0)
    return Message(known) if known else error.strerror or str(error)


def unreadable(path: object, error: OSError) -> PotezaError:
    return PotezaError("Cannot read {file}: {reason}.", file=path, reason=_reason(error))


def unwritable(path: object, error: OSError) -> PotezaError:
    return PotezaError("Cannot save {file}: {reason}.", file=path, reason=_reason(error))


def at_line(file: object, line: int, problem: Message) -> Message:
    return Message("{file}, line {line}: {problem}", file=file, line=line, problem=problem)
