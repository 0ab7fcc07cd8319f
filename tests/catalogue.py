"""Finds every text in the source that a user sees. `python -m tests.catalogue CODE` updates `translations/CODE.po`."""

import ast
import sys
from pathlib import Path

import polib

ROOT = Path(__file__).parent.parent
# Functions that translate an argument, and which argument that is.
TEXT_ARGUMENT = {
    "tr": 0,
    "mark": 0,
    "Message": 0,
    "PotezaError": 0,
    "FileBusyError": 0,
    "label": 0,
    "button": 0,
    "check_box": 0,
}
TEXT_ARGUMENT |= {"flat_button": 0, "text_field": 0, "icon_button": 1, "OriginLostError": 0}
TEXT_ARGUMENT |= {"keep": 2, "panel_command": 1, "add_row": 1, "submenu": 1, "command": 1, "switch": 1, "choice": 1}


def _literal(node):
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def source_texts():
    """From each text to its plural, or to None."""
    texts = {}
    for path in sorted((ROOT / "frontend").rglob("*.py")):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if not isinstance(call, ast.Call):
                continue
            name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
            if name == "tr_n":
                texts[_literal(call.args[0])] = _literal(call.args[1])
            elif TEXT_ARGUMENT.get(name, 99) < len(call.args) and (text := _literal(call.args[TEXT_ARGUMENT[name]])):
                texts.setdefault(text, None)
    for row in (ROOT / "frontend/rules/chess/openings.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        texts |= dict.fromkeys(row.split("\t")[1].split(": "))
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
    for text, plural in source_texts().items():
        blank = polib.POEntry(msgid=text, msgid_plural=plural or "", msgstr_plural={0: "", 1: ""} if plural else {})
        new.append(old.find(text) or blank)
    new.save(str(path))
    return new


if __name__ == "__main__":
    print(f"{len(update(sys.argv[1]).untranslated_entries())} texts to translate")
