"""The name of an opening in the user's language."""

import re

from frontend.config.i18n import tr


def opening_text(name: str) -> str:
    """`name` may have an ECO code before it."""
    code = found[0] if (found := re.match(r"[A-E]\d\d\w? ", name)) else ""
    return code + ": ".join(map(tr, name[len(code) :].split(": ")))
