"""The user's language. A translation is one gettext file, `translations/CODE.po`, keyed by the English text."""

import contextlib
import functools
import os
import re
from collections.abc import Callable, Iterable, Iterator

from frontend.config.paths import shipped
from frontend.message import Message, PotezaError, excerpt, fill, mark, split_context

ENGLISH = "en"
SYSTEM = "system"

_DECIMAL_SAMPLE = mark("1.5")  # The translation of this number gives the language's decimal sign.


class _Catalogue:
    def __init__(self, code: str = ENGLISH) -> None:
        self.code = code
        self.texts: dict[str, str] = {}
        self.plurals: dict[str, dict[int, str]] = {}
        self.plural_form: Callable[[int], int] = lambda count: int(count != 1)


_current = _Catalogue()


def codes() -> list[str]:
    return [ENGLISH, *sorted(path.stem for path in shipped("translations").glob("*.po"))]


def language_name(code: str) -> str:
    """The language's own name for itself."""
    if code == ENGLISH:
        return "English"
    found = re.search(r"X-Language-Name: *(.+?)\\n", shipped(f"translations/{code}.po").read_text(encoding="utf-8"))
    return found[1] if found else code


def _match(locale: str) -> str | None:
    name = re.split(r"[.@]", locale.strip().replace("-", "_").lower())[0]
    known = {code.lower(): code for code in codes()}
    return known.get(name) or known.get(name.split("_")[0])


def system_language(platform_locales: Iterable[str] = ()) -> str:
    """Returns the language from the variables that gettext reads or, if none is set, from `platform_locales`."""
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None)
    wanted = [*os.environ.get("LANGUAGE", "").split(":"), *([locale] if locale else platform_locales)]
    return next(filter(None, map(_match, wanted)), ENGLISH)


def resolve(choice: str, platform_locales: Iterable[str] = ()) -> str:
    if choice.lower() in (SYSTEM, ""):
        return system_language(platform_locales)
    if code := _match(choice):
        return code
    raise PotezaError(
        "there is no language “{name}”; choose from: {names}", name=excerpt(choice), names=", ".join([SYSTEM, *codes()])
    )


def current_language() -> str:
    return _current.code


def set_language(code: str) -> None:
    global _current
    _current = _catalogue(code)


@contextlib.contextmanager
def speaking(locales: Iterable[str]) -> Iterator[None]:
    """Inside it, texts are for someone else, in the first of their languages that we have."""
    before = _current.code
    set_language(next(filter(None, map(_match, locales)), ENGLISH))
    try:
        yield
    finally:
        set_language(before)


@functools.cache
def _catalogue(code: str) -> _Catalogue:
    catalogue = _Catalogue(code)
    if code != ENGLISH:
        import gettext

        import polib

        file = polib.pofile(str(shipped(f"translations/{code}.po")))
        for entry in file.translated_entries():
            key = f"{entry.msgctxt}|{entry.msgid}" if entry.msgctxt else entry.msgid
            if entry.msgid_plural:
                catalogue.plurals[key] = dict(entry.msgstr_plural)
            else:
                catalogue.texts[key] = entry.msgstr
        if rule := re.search(r"plural=([^;]+)", file.metadata.get("Plural-Forms", "")):
            catalogue.plural_form = gettext.c2py(rule[1])
    return catalogue


def lookup(text: str) -> str | None:
    return _current.texts.get(text)


def _fill(template: str, values: dict[str, object]) -> str:
    return fill(template, {name: say(item) if isinstance(item, Message) else item for name, item in values.items()})


def tr(text: str, /, **values: object) -> str:
    translated = _current.texts.get(text) or split_context(text)[1]
    return _fill(translated, values) if values else translated


def tr_n(singular: str, plural: str, count: int, /, **values: object) -> str:
    forms = _current.plurals.get(singular, {})
    template = forms.get(_current.plural_form(count)) or (split_context(singular)[1] if count == 1 else plural)
    return _fill(template, values | {"count": count})


def say(message: Message) -> str:
    return tr(message.template, **message.values)


def decimal(text: str) -> str:
    """A formatted number with the language's decimal sign."""
    return text.replace(".", tr(_DECIMAL_SAMPLE)[1])


def typed_letters(english: str) -> dict[str, str]:
    """Maps the language's piece letters to the English ones."""
    return dict(zip(tr(english), english, strict=False))
