"""The people whose mistakes have been looked for. Each has a deck of their own, apart from the user's."""

import re
import secrets
import shutil
from collections.abc import Callable, Collection
from pathlib import Path
from urllib.parse import unquote

from frontend.config.i18n import tr
from frontend.config.paths import training_folder
from frontend.library.records import ME
from frontend.message import PotezaError, excerpt, unwritable
from frontend.text.words import words_of
from frontend.training.cards import Kind
from frontend.training.deck import Deck

USER = ""
"""Stands for the user where a person's name is expected."""
_PREFIX = "player-"
_UNFIT_FOR_A_FOLDER = re.compile(r'[\x00-\x1f%\\/:*?"<>|]|[. ]$')
_LONGEST_NAME = 60


def _key(name: str) -> str:
    """Returns what is the same in `Novak, Ana` and `ana novak`."""
    return " ".join(sorted(words_of(name[:_LONGEST_NAME])))


def _folder(name: str) -> Path:
    escaped = _UNFIT_FOR_A_FOLDER.sub(lambda found: f"%{ord(found[0]):02X}", name[:_LONGEST_NAME])
    return training_folder() / f"{_PREFIX}{escaped}"


def people() -> list[str]:
    """Returns the names of all who have a deck, without the user."""
    folders = filter(Path.is_dir, training_folder().glob(f"{_PREFIX}*"))
    return sorted((unquote(folder.name.removeprefix(_PREFIX)) for folder in folders), key=words_of)


def is_the_user(text: str) -> bool:
    return _key(text) in (ME, _key(tr(ME)))


def find_person(text: str) -> str:
    """Finds the one person whom a user means by a name or a part of it."""
    typed, names = words_of(text), people()
    exact = [name for name in names if _key(name) == _key(text)]
    found = exact or [
        name for name in names if typed and all(any(word.startswith(one) for word in words_of(name)) for one in typed)
    ]
    if len(found) == 1:
        return found[0]
    raise PotezaError(
        "“{name}” does not name one player of the training. Choose from: {names}.",
        name=excerpt(text),
        names="; ".join(found or [tr(ME), *names]),
    )


class Decks:
    """The user's deck, and those of other people, each of which is opened when it is first needed."""

    def __init__(self, new_a_day: Callable[[], int] = lambda: 0) -> None:
        self._new_a_day = new_a_day
        self.own = Deck(new_a_day)
        self._others: dict[str, Deck] = {}

    def close(self) -> None:
        for deck in (self.own, *self._others.values()):
            deck.close()

    def person_called(self, name: str) -> str:
        """Returns `USER` for a name that the user has adopted, or else the name under which the player's deck goes."""
        if not _key(name) or self.own.fact(f"own name {_key(name)}"):
            return USER
        return next((known for known in people() if _key(known) == _key(name)), name[:_LONGEST_NAME])

    def of(self, name: str) -> Deck:
        """Returns a person's deck, which is made if there is none."""
        if (person := self.person_called(name)) == USER:
            return self.own
        if person not in self._others:
            self._others[person] = Deck(self._new_a_day, person=person, folder=_folder(person))
        return self._others[person]

    def remove(self, person: str) -> None:
        """Deletes a person's cards, answers and statistics. The folder is renamed first, so it goes all at once."""
        if deck := self._others.pop(person, None):
            deck.close()
        try:
            _folder(person).rename(training_folder() / f".removed-{secrets.token_hex(4)}")
        except OSError as error:
            raise unwritable(_folder(person), error) from error
        for removed in training_folder().glob(".removed-*"):
            shutil.rmtree(removed, ignore_errors=True)

    def adopt(self, person: str) -> None:
        """Makes a person's mistakes the user's own, and all that are later found under that name."""
        deck = self.of(person)
        with self.own.changing():
            if deck is not self.own:
                copy_games(deck, self.own, {key for (key,) in deck.each("SELECT key FROM mined_games")})
            self.own.set_fact(f"own name {_key(person)}", 1)
        self.remove(person)


def _cards_of(deck: Deck, games: Collection[str]) -> list[str]:
    rows = deck.rows("SELECT key, json_extract(details, '$.game') FROM cards WHERE kind = ?", Kind.MISTAKE.value)
    return [key for key, game in rows if game in games]


def copy_games(source: Deck, target: Deck, games: Collection[str]) -> None:
    """Copies games that were gone through, with their cards and answers. What the target has already is passed over."""
    with target.changing():
        for game in games:
            if not target.one("SELECT 1 FROM mined_games WHERE key = ?", game):
                found = source.rows("SELECT * FROM mined_games WHERE key = ?", game)
                target.for_all("INSERT INTO mined_games VALUES (?, ?, ?, ?, ?, ?)", found)
                losses = source.rows("SELECT * FROM losses WHERE game = ?", game)
                target.for_all("INSERT INTO losses VALUES (?, ?, ?, ?, ?, ?, ?)", losses)
        for key in (cards := _cards_of(source, games)):
            card = source.rows("SELECT * FROM cards WHERE key = ?", key)
            target.for_all(f"INSERT OR IGNORE INTO cards VALUES (?{', ?' * (len(card[0]) - 1)})", card)
            query = "SELECT card, time, grade, game FROM answers WHERE card = ? ORDER BY id"
            known = target.rows(query, key)
            new = [answer for answer in source.rows(query, key) if answer not in known]
            target.for_all("INSERT OR IGNORE INTO answers (card, time, grade, game) VALUES (?, ?, ?, ?)", new)
        target.reschedule(cards)


def forget_games(deck: Deck, games: Collection[str]) -> None:
    with deck.changing():
        cards = [(key,) for key in _cards_of(deck, games)]
        deck.for_all("DELETE FROM answers WHERE card = ?", cards)
        deck.for_all("DELETE FROM cards WHERE key = ?", cards)
        deck.for_all("DELETE FROM losses WHERE game = ?", ((game,) for game in games))
        deck.for_all("DELETE FROM mined_games WHERE key = ?", ((game,) for game in games))
