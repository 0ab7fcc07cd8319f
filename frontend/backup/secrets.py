"""Blanks out the secrets that have found their way into files which a backup holds."""

import contextlib
import json
import os
import re
from collections.abc import Iterator

from frontend.config.paths import seats_folder

_SHORTEST = 8
_FIELD_OF_A_SEAT = re.compile(r"secret|token|key|pin")
# These are Lichess's tokens, the key in the link to a friend's game, and the password in an address.
_ANYWHERE = (
    rb"(\b)(li[po]_[A-Za-z0-9]{16,})",
    rb"(:\d{1,5}/?#)([A-Za-z0-9]{43})",
    rb"(://[^\s/:@]{1,200}:)([^\s/@]{1,200})(?=@)",
)
_WORD = rb"(?i:token|password|passwd|secret|api[ _-]?key|licen[sc]e[ _-]?key)"
# An engine's option or argument may be a password: `Password: x`, `API_KEY=x` or `--token x`.
_IN_YAML = (
    rb"(%s[\"']?[ \t]*[:=][ \t]*\")([^\r\n\"]+)" % _WORD,
    rb"(%s[\"']?[ \t]*[:=][ \t]*')([^\r\n']+)" % _WORD,
    rb"(%s[\"']?[ \t]*[:=][ \t]*)([^\s\"'{\[,}\]][^\r\n\"',}\]]*)" % _WORD,
    rb"(--[\w-]{0,40}%s[\"']?(?:,\s*|\r?\n\s*- +| +)[\"']?)([^\s\"',}\]]+)" % _WORD,
)


def _secrets_in(value: object, is_secret: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _secrets_in(item, bool(_FIELD_OF_A_SEAT.search(name)))
    elif isinstance(value, list):
        for item in value:
            yield from _secrets_in(item, is_secret)
    elif is_secret and isinstance(value, str):
        yield value


def _known_secrets() -> Iterator[str]:
    yield os.environ.get("LICHESS_TOKEN", "").strip()
    for path in seats_folder().glob("*.json"):
        with contextlib.suppress(OSError, ValueError, RecursionError):
            yield from _secrets_in(json.loads(path.read_bytes()))


class Secrets:
    def __init__(self) -> None:
        self._known = {secret.encode(errors="replace") for secret in _known_secrets() if len(secret) >= _SHORTEST}

    def blanked(self, text: bytes, is_yaml: bool = False) -> bytes:
        """Returns the text with as many letters x as each secret had, so that all else stays in its place."""
        for secret in self._known:
            text = text.replace(secret, b"x" * len(secret))
        for pattern in (*_ANYWHERE, *(_IN_YAML if is_yaml else ())):
            text = re.sub(pattern, lambda found: found[1] + b"x" * len(found[2]), text)
        return text
