"""Finding players, events and openings by what people type."""

import json
import re
from collections.abc import Callable, Iterable
from itertools import product

from frontend.config.i18n import tr
from frontend.game.outcome import HUMAN_NAME
from frontend.library.filters import word_forms
from frontend.library.records import ME, plain_name
from frontend.library.storing.catalogue import Catalogue, Kind
from frontend.message import PotezaError
from frontend.text.openings import opening_text
from frontend.text.words import folded

_MOST_WORDS = 10
_MOST_UMLAUTS = 3
_SPELT_OUT_LETTER = re.compile("([aou]e|aa)")
_AFTER_ALL_LETTERS = "\U0010ffff"
_ECO_RANGE = re.compile(r"\s*([A-E]\d\d)\s*[-–]\s*([A-E]?\d\d)\s*")


def _stored_forms(forms: tuple[str, str]) -> set[str]:
    """Names are stored without accents, so each "ue" in a typed word may stand for a stored "u" that was an "ü"."""
    parts = _SPELT_OUT_LETTER.split(forms[1], _MOST_UMLAUTS)
    choices = ((part, part[0]) if place % 2 else (part,) for place, part in enumerate(parts))
    return {*forms, *map("".join, product(*choices))}


def _fitting(
    catalogue: Catalogue, forms: tuple[str, str], find: Callable[[str], list[int]], fits: Callable[[str, str], bool]
) -> set[int]:
    """Returns the names that `find` gives for a word, however it and they write their umlauts.

    A name that is found only by reading "ae" as "ä" must really have that letter, or Michael would find Michal.
    """
    sure = {number for form in set(forms) for number in find(form)}
    doubtful = {number for form in _stored_forms(forms) - set(forms) for number in find(form)} - sure
    texts = catalogue.texts(doubtful).items() if doubtful else ()
    return sure | {number for number, text in texts if text and any(fits(own, forms[1]) for _, own in word_forms(text))}


def _players_with(catalogue: Catalogue, forms: tuple[str, str], is_whole: bool) -> set[int]:
    def find(word: str) -> list[int]:
        query = "SELECT name FROM player_words WHERE word BETWEEN ? AND ?"
        return catalogue.column(query, word, word if is_whole else word + _AFTER_ALL_LETTERS)

    return _fitting(catalogue, forms, find, str.__eq__ if is_whole else str.startswith)


def starting_with(catalogue: Catalogue, text: str) -> set[int]:
    """The players in whose names each word of the text begins some word."""
    found = [_players_with(catalogue, forms, is_whole=False) for forms in word_forms(text)[:_MOST_WORDS]]
    return set.intersection(*found) if found else set()


def _person(text: str) -> str:
    return ME if folded(text) == folded(tr(ME)) else folded(text)


def player_ids(catalogue: Catalogue, text: str) -> list[int]:
    """A word that is whole in some of the names excludes the others, so "Short" does not find "Shorter"."""
    aliases: dict[str, str] = dict(catalogue.run("SELECT name, person FROM aliases"))
    people = {_person(text)} & {ME, *aliases.values()}
    text, found = HUMAN_NAME if folded(text) == folded(tr(HUMAN_NAME)) else text, set[int]()
    if not people:
        found = starting_with(catalogue, text)
        for forms in word_forms(text)[:_MOST_WORDS]:
            if len(forms[0]) > 1 or not forms[0].isalpha():  # One letter is an initial.
                found = found & _players_with(catalogue, forms, is_whole=True) or found
    query = "SELECT text, id FROM names WHERE kind = ? AND text IN (SELECT name FROM aliases)"
    ids: dict[str, int] = dict(catalogue.run(query, (Kind.PLAYER,)))
    people |= {aliases[name] for name, number in ids.items() if number in found}
    return sorted(found | {number for name, number in ids.items() if aliases[name] in people})


def spellings(catalogue: Catalogue, text: str) -> list[str]:
    """The names that have just these words, in any order. Failing that, the text is a name that may come later."""

    def spelt(name: str) -> set[tuple[str, ...]]:
        return {tuple(sorted(words)) for words in zip(*word_forms(name), strict=True)}

    names = catalogue.texts(starting_with(catalogue, text)).values()
    return sorted(name for name in names if name and spelt(name) & spelt(text)) or [text]


def join_names(catalogue: Catalogue, person: str, names: Iterable[str], keeps_others: bool = False) -> None:
    """Makes the names, as games spell them, one player. They replace that player's other names, unless told not to."""
    if not (key := _person(person)):
        raise PotezaError("The player needs a name.")
    with catalogue.transaction(writes=True):
        if not keeps_others:
            catalogue.run("DELETE FROM aliases WHERE person = ? AND name != ?", (key, HUMAN_NAME))
        catalogue.run_many("REPLACE INTO aliases VALUES (?, ?)", ((plain_name(name), key) for name in names))


def person_of(catalogue: Catalogue, names: Iterable[str]) -> str:
    query = "SELECT person FROM aliases WHERE name IN (SELECT value FROM json_each(?))"
    return catalogue.one(query, json.dumps(list(names))) or ""


def event_ids(catalogue: Catalogue, text: str) -> list[int]:
    def find(word: str) -> list[int]:
        query = "SELECT id FROM names WHERE kind = ? AND instr(' ' || folded, ' ' || ?)"
        return catalogue.column(query, Kind.EVENT, word)

    found = [_fitting(catalogue, forms, find, str.startswith) for forms in word_forms(text)[:_MOST_WORDS]]
    return sorted(set.intersection(*found) if found else find(""))


def opening_ids(catalogue: Catalogue, text: str) -> list[int]:
    """Takes words of the name in English or in the user's language, the start of an ECO code, or a range of codes."""
    names = catalogue.run("SELECT id, text FROM names WHERE kind = ?", (Kind.OPENING,))
    if codes := _ECO_RANGE.fullmatch(text.upper()):
        first, last = codes[1], (codes[1][0] + codes[2])[-3:]
        return [number for number, name in names if first <= name[:3] <= last and name[1:3].isdigit()]
    wanted = _both_spellings(text)
    words = [(f" {plain}", f" {spelt}") for plain, spelt in zip(*map(str.split, wanted), strict=False)]

    def fits(name: str) -> bool:
        both = f"{name} {opening_text(name)}"
        own = " ".join(("", *([_one_spelling(folded(both))] if both.isascii() else _both_spellings(both))))
        return all(one in own or other in own for one, other in words)

    return [number for number, name in names if fits(name)]


def _both_spellings(text: str) -> list[str]:
    forms = word_forms(text)
    return [_one_spelling(" ".join(word[way] for word in forms)) for way in range(2)]


def _one_spelling(text: str) -> str:
    """Tables differ in these, and so do people: "King's", "Kings", "Defense" and "Defence"."""
    return re.sub(r"(?<=\w) s\b", "s", text).replace("defense", "defence").replace("gruenfeld", "grunfeld")
