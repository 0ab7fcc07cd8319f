"""Finding players, events and openings by what people type."""

import json
import re
from collections.abc import Iterable

from frontend.config.i18n import tr
from frontend.game.outcome import HUMAN_NAME
from frontend.library.catalogue import Catalogue, Kind
from frontend.library.filters import folded, words_of
from frontend.library.records import ME
from frontend.message import PotezaError
from frontend.text.openings import opening_text

_MOST_WORDS = 10
_AFTER_ALL_LETTERS = "\U0010ffff"
_ECO_RANGE = re.compile(r"\s*([A-E]\d\d)\s*[-–]\s*([A-E]?\d\d)\s*")


def starting_with(catalogue: Catalogue, words: list[str]) -> set[int]:
    """The players in whose names each of the words begins some word."""
    query = "SELECT name FROM player_words WHERE word BETWEEN ? AND ?"
    found = [set(catalogue.column(query, word, word + _AFTER_ALL_LETTERS)) for word in words[:_MOST_WORDS]]
    return set.intersection(*found) if found else set()


def _person(text: str) -> str:
    return ME if folded(text) == folded(tr(ME)) else folded(text)


def player_ids(catalogue: Catalogue, text: str) -> list[int]:
    """A word that is whole in some of the names excludes the others, so "Short" does not find "Shorter"."""
    aliases: dict[str, str] = dict(catalogue.run("SELECT name, person FROM aliases"))
    people = {_person(text)} & {ME, *aliases.values()}
    words, found = words_of(HUMAN_NAME if folded(text) == folded(tr(HUMAN_NAME)) else text)[:_MOST_WORDS], set[int]()
    if not people:
        found = starting_with(catalogue, words)
        for word in words:
            if len(word) > 1 or not word.isalpha():  # One letter is an initial.
                found = found & set(catalogue.column("SELECT name FROM player_words WHERE word = ?", word)) or found
    query = "SELECT text, id FROM names WHERE kind = ? AND text IN (SELECT name FROM aliases)"
    ids: dict[str, int] = dict(catalogue.run(query, (Kind.PLAYER,)))
    people |= {aliases[name] for name, number in ids.items() if number in found}
    return sorted(found | {number for name, number in ids.items() if aliases[name] in people})


def spellings(catalogue: Catalogue, text: str) -> list[str]:
    """The names that have just these words, in any order. Failing that, the text is a name that may come later."""
    names = catalogue.texts(starting_with(catalogue, words_of(text))).values()
    return sorted(name for name in names if name and sorted(words_of(name)) == sorted(words_of(text))) or [text]


def join_names(catalogue: Catalogue, person: str, names: Iterable[str], keeps_others: bool = False) -> None:
    """Makes the names, as games spell them, one player. They replace that player's other names, unless told not to."""
    if not (key := _person(person)):
        raise PotezaError("The player needs a name.")
    with catalogue.transaction(writes=True):
        if not keeps_others:
            catalogue.run("DELETE FROM aliases WHERE person = ? AND name != ?", (key, HUMAN_NAME))
        catalogue.run_many("REPLACE INTO aliases VALUES (?, ?)", ((name, key) for name in names))


def person_of(catalogue: Catalogue, names: Iterable[str]) -> str:
    query = "SELECT person FROM aliases WHERE name IN (SELECT value FROM json_each(?))"
    return catalogue.one(query, json.dumps(list(names))) or ""


def event_ids(catalogue: Catalogue, text: str) -> list[int]:
    words = words_of(text)[:_MOST_WORDS]
    tests = "".join(" AND instr(' ' || folded, ' ' || ?)" for _ in words)
    return catalogue.column(f"SELECT id FROM names WHERE kind = ?{tests}", Kind.EVENT, *words)


def opening_ids(catalogue: Catalogue, text: str) -> list[int]:
    """Takes words of the name in English or in the user's language, the start of an ECO code, or a range of codes."""
    names = catalogue.run("SELECT id, text, folded FROM names WHERE kind = ?", (Kind.OPENING,))
    if codes := _ECO_RANGE.fullmatch(text.upper()):
        first, last = codes[1], (codes[1][0] + codes[2])[-3:]
        return [number for number, name, _ in names if first <= name[:3] <= last and name[1:3].isdigit()]
    words = [f" {word}" for word in _one_spelling(folded(text)).split()]
    texts = ((number, _one_spelling(f" {plain} {folded(opening_text(name))}")) for number, name, plain in names)
    return [number for number, plain in texts if all(word in plain for word in words)]


def _one_spelling(text: str) -> str:
    """Tables differ in these, and so do people: "King's", "Kings", "Defense" and "Defence"."""
    return re.sub(r"(?<=\w) s\b", "s", text).replace("defense", "defence").replace("gruenfeld", "grunfeld")
