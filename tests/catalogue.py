"""Finds every text in the source that a user sees. `python -m tests.catalogue CODE` updates `translations/CODE.po`."""

import ast
import sys
from pathlib import Path

import polib
from babel.messages.extract import extract_from_file

from frontend.add_ons.catalogue import TRANSLATED, catalogue
from frontend.message import split_context

ROOT = Path(__file__).parent.parent
# These functions translate an argument. The numbers say which, counting from 1.
KEYWORDS = dict.fromkeys(
    ("tr", "mark", "Message", "PotezaError", "FileBusyError", "OriginLostError", "DamageError"), (1,)
)
KEYWORDS |= dict.fromkeys(("label", "button", "check_box", "flat_button", "text_field"), (1,))
KEYWORDS |= dict.fromkeys(("link_button", "main_button", "wide_button"), (1,))
KEYWORDS |= dict.fromkeys(("icon_button", "add_row", "Command", "command", "window_command", "panel_command"), (2,))
KEYWORDS |= {"driver_command": (2,), "switch": (2,), "choice": (2,), "keep": (3,), "tr_n": (1, 2)}


def calls_in(file, keywords, comment_tags, options):
    """An extraction method for Babel. Its own reads tokens, and so misses texts in nested calls and f-strings."""
    for call in ast.walk(ast.parse(file.read())):
        name = isinstance(call, ast.Call) and (getattr(call.func, "id", None) or getattr(call.func, "attr", None))
        if name in keywords:
            texts = (one.value if isinstance(one, ast.Constant) else None for one in call.args)
            yield call.lineno, name, tuple(text if text and isinstance(text, str) else None for text in texts), []


def source_texts():
    """Maps each text to its plural, or to None."""
    texts = {}
    for path in sorted((ROOT / "frontend").rglob("*.py")):
        for _, message, _, _ in extract_from_file(calls_in, path, KEYWORDS):
            singular, plural = message if isinstance(message, tuple) else (message, None)
            texts[singular] = plural or texts.get(singular)
    for row in (ROOT / "frontend/rules/chess/openings.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        texts |= dict.fromkeys(row.split("\t")[1].split(": "))
    for add_on in catalogue().values():
        texts |= dict.fromkeys(getattr(add_on, field) for field in TRANSLATED)
    return texts


def update(code):
    path = ROOT / "translations" / f"{code}.po"
    old = polib.pofile(str(path)) if path.exists() else polib.POFile()
    new = polib.POFile(wrapwidth=0)
    new.header = old.header
    new.metadata = old.metadata or {
        "Content-Type": "text/plain; charset=UTF-8",
        "Language": code,
        "Plural-Forms": "nplurals=2; plural=(n != 1);",
        "X-Language-Name": code,
    }
    known = {(entry.msgctxt or "", entry.msgid): entry for entry in old}
    for text, plural in source_texts().items():
        context, words = split_context(text)
        forms = {"msgid_plural": plural, "msgstr_plural": {0: "", 1: ""}} if plural else {}
        new.append(known.get((context, words)) or polib.POEntry(msgctxt=context or None, msgid=words, **forms))
    new.save(str(path))
    return new


if __name__ == "__main__":
    print(f"{len(update(sys.argv[1]).untranslated_entries())} texts to translate")
