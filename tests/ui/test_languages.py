import re
import string

import polib
import pytest
from PyQt6.QtCore import QCoreApplication
from PyQt6.QtWidgets import QAbstractButton, QLabel, QMenu

from frontend.config import i18n
from frontend.message import Message, split_context
from tests.catalogue import ROOT, source_texts
from tests.helpers import poteza


def fields(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


@pytest.mark.parametrize("path", sorted((ROOT / "translations").glob("*.po")), ids=lambda path: path.stem)
def test_every_text_is_translated_with_the_same_fields(path):
    entries = polib.pofile(str(path)).translated_entries()
    assert {(entry.msgctxt or "", entry.msgid) for entry in entries} == set(map(split_context, source_texts()))
    for entry in entries:
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            assert fields(text) == fields(entry.msgid), entry.msgid


@pytest.mark.parametrize(
    ("variables", "code"),
    [
        ({"LANG": "sl_SI.UTF-8"}, "sl"),
        ({"LANG": "sl_SI.UTF-8", "LC_ALL": "de_DE"}, "en"),
        ({"LANG": "en_GB", "LANGUAGE": "hr:sl:en"}, "sl"),
        ({"LANG": "sl_SI", "LANGUAGE": "en"}, "en"),
        ({"LANG": "C"}, "en"),
    ],
)
def test_the_system_language(monkeypatch, variables, code):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert i18n.system_language() == code


def test_slovene_has_four_plurals():
    i18n.set_language("sl")
    forms = [i18n.tr_n("… and {count} more problem.", "", count).split()[-1] for count in (1, 2, 3, 5, 101)]
    assert forms == ["težava.", "težavi.", "težave.", "težav.", "težava."]


def test_switching_leaves_no_english_and_takes_slovene_letters(app):
    app.type("Nf3")
    app.command("Slovenščina")
    app.type("Sf6")
    assert app.notation == ["1 Sf3 Sf6"]
    assert "1. Nf3 Nf6" in app.saved()
    opening = "A05 Zukertortova otvoritev: simetrična varianta"
    app.wait(lambda: app.side.opening.text() == opening)
    app.command("New game…")
    shown = [widget.text() for widget in app.window.findChildren((QLabel, QAbstractButton)) if widget.isVisible()]
    shown += [action.text() for menu in app.window.findChildren(QMenu) for action in menu.actions()]
    assert "Prekliči" in shown
    assert not [text for text in shown if i18n.lookup(text) not in (None, text)]
    translations = {entry.msgstr for entry in polib.pofile(str(ROOT / "translations/sl.po"))}
    names = {"English", "Slovenščina", "Odpri", opening, *(spec.name for spec in app.context.engines.all())}
    words = {re.sub(r" +Ctrl\+.*|\d+ min( \+ \d+ s)?", "", text) for text in shown}  # Keys and times have no language.
    words = {part for text in words for part in re.sub(r"^\d+ MB · ", "", text).split(" · ")}  # An add-on's terms.
    translations |= {text.partition(", »")[0] for text in translations}  # An offer leaves a paper's title out.
    assert words - translations - {""} <= names


def test_a_word_with_two_senses_has_two_translations():
    assert (i18n.tr("rail|Play"), str(Message("rail|Play")), i18n.tr("A|B")) == ("Play", "Play", "A|B")
    i18n.set_language("sl")
    assert i18n.tr("rail|Play") == "Igra" != i18n.tr("Play")


def test_qts_own_translations_are_loaded(app):
    app.command("Slovenščina")
    assert QCoreApplication.translate("QIODevice", "Permission denied") != "Permission denied"
    app.command("English")
    assert QCoreApplication.translate("QIODevice", "Permission denied") == "Permission denied"


def test_the_command_line_speaks_slovene():
    assert "Pogona z imenom" in poteza("engines", "check", "nihče", env={"LANG": "sl_SI.UTF-8"}).stderr
