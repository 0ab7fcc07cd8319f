"""`poteza train`."""

import argparse
import contextlib
import json
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import chain, repeat

from frontend.cli.console import complain, run_loop
from frontend.cli.evaluating import open_evaluator
from frontend.cli.library import Reporter, open_library
from frontend.cli.progress import clear_progress, show_progress
from frontend.config import settings as keys
from frontend.config.engine_list import EngineList, EngineSpec
from frontend.config.i18n import say, tr
from frontend.config.settings import Settings
from frontend.evaluation.evaluator import Evaluator
from frontend.game.outcome import Side
from frontend.library.records import ME
from frontend.library.storing.store import Library
from frontend.message import Message, PotezaError
from frontend.protocols.messages import Limit
from frontend.training.cards import KIND_NAMES, Card, Kind
from frontend.training.library_games import is_alias_of_user, library_if_usable
from frontend.training.miner import Miner
from frontend.training.mining import USUAL_LIMIT
from frontend.training.people import USER, Decks, find_person, is_the_user, people
from frontend.training.puzzles import Puzzles
from frontend.training.repertoires import add_repertoire
from frontend.training.tasks import GamesToMine, ImportPuzzles, RefreshRepertoires


class _Command(Reporter):
    def __init__(self, decks: Decks, options: argparse.Namespace, settings: Settings) -> None:
        super().__init__()
        self._decks = decks
        self._options = options
        self._settings = settings

    def do_add(self) -> None:
        options, deck = self._options, self._decks.own
        if options.kind == "puzzles":
            self.print(say(ImportPuzzles(options.file, options.encoding).run(None, self.listener)))
            return
        add_repertoire(deck, options.file, Side(options.side in ("second", "black", "gote")))
        RefreshRepertoires().run(None, self.listener)
        count = deck.count(Kind.REPERTOIRE)
        self.print(tr("Cards in all repertoires: {count}", count=count))

    def do_mistakes(self) -> None:
        options, engines = self._options, EngineList()
        with (
            open_library(self._settings, True) as library,
            open_evaluator(self._settings, engines, options.concurrency) as evaluator,
        ):
            self._mine(library, evaluator, engines.find(options.engine) if options.engine else None)

    def _mine(self, library: Library, evaluator: Evaluator, chosen: EngineSpec | None) -> None:
        games = GamesToMine(self._options.player).run(library, self.listener)
        limit = Limit(self._options.depth, self._options.movetime) or USUAL_LIMIT
        miner = Miner(self._decks, limit, lambda task, use: use(task.run(library, self.listener)), evaluator, chosen)
        miner.progressed.connect(lambda: show_progress(miner.games, miner.total, say(miner.report)))

        def start(finish: Callable[[], None]) -> None:
            miner.ended.connect(finish)
            miner.add(games)

        try:
            run_loop(start)
        finally:
            miner.stop()
            self.print(say(miner.report))
        for name in sorted(miner.others):
            apart = Message(
                "The mistakes of {name} are kept apart from your own. If that is you, type: poteza train adopt NAME",
                name=name,
            )
            complain(apart)
        for problem in miner.problems:
            self.listener.problem(problem)

    def do_cards(self) -> None:
        """The list is printed as it is read, since it can hold millions of puzzles."""
        self._refresh()
        cards = self._cards()
        if not self._options.json:
            for person, card in cards:
                due = datetime.fromtimestamp(card.due).strftime("%Y.%m.%d") if card.due else tr("new")
                moves = " ".join(card.position.after(move).notation for move in card.answers)
                self.print(f"{person or tr(KIND_NAMES[card.kind]):<13} {due:<12}{card.fen}  {moves}")
            return
        print("[", end="")
        for number, (person, card) in enumerate(cards):
            print(",\n" * bool(number) + json.dumps(_as_json(card) | {"player": person or ME}), end="")
        print("]")

    def _refresh(self) -> None:
        RefreshRepertoires().run(None, self.listener._replace(problem=complain))
        clear_progress()

    def _cards(self) -> Iterator[tuple[str, Card]]:
        """Returns each card with its person. A queue is one person's, and unless another is named it is the user's."""
        options, own = self._options, self._decks.own
        person = USER if options.player is None else self._person(options.player)
        if options.due:
            return zip(repeat(person), self._decks.of(person).queue())
        if person != USER:
            return zip(repeat(person), self._decks.of(person).cards())
        others = (zip(repeat(name), self._decks.of(name).cards()) for name in people() if options.player is None)
        return chain(zip(repeat(USER), chain(own.cards(), self._untried_puzzles())), *others)

    def _person(self, text: str) -> str:
        if is_the_user(text):
            return USER
        try:
            return find_person(text)
        except PotezaError:
            with library_if_usable(self.listener) as library:
                if self._decks.person_called(text) == USER or (library and is_alias_of_user(library, text)):
                    return USER
            raise

    def _untried_puzzles(self) -> Iterator[Card]:
        with contextlib.closing(Puzzles()) as store:
            store.check()
            yield from (card for puzzle in store.imported() if not self._decks.own.card((card := puzzle.card()).key))

    def do_players(self) -> None:
        self._refresh()
        self.print(f"{tr('Games'):>8}{tr('Cards'):>8}  {tr('Player')}")
        for person in (USER, *people()):
            cards, games = self._decks.of(person).mined()
            self.print(f"{games:>8}{cards:>8}  {person or tr(ME)}")

    def do_adopt(self) -> None:
        self._decks.adopt(person := self._other_person())
        self.print(tr("The mistakes of {name} are now your own.", name=person))

    def do_remove(self) -> None:
        self._decks.remove(person := self._other_person())
        self.print(tr("{name} has been removed from the training.", name=person))

    def _other_person(self) -> str:
        self._refresh()
        if (person := self._person(self._options.player)) == USER:
            raise PotezaError("That is you. Name another player.")
        return person

    def do_rebuild(self) -> None:
        self._refresh()
        for person in (USER, *people()):
            self._decks.of(person).rebuild()
        with contextlib.closing(Puzzles()) as store:
            store.check()


def _as_json(card: Card) -> dict[str, object]:
    due = datetime.fromtimestamp(card.due, UTC).isoformat(timespec="seconds") if card.due else None
    fields = {"kind": card.kind.value, "game": card.game, "fen": card.fen, "answers": card.answers, "due": due}
    extras = {name: card.details[name] for name in ("played", "name", "rating") if name in card.details}
    return fields | {"is_suspended": card.is_suspended} | extras


def run(options: argparse.Namespace, settings: Settings) -> int:
    if options.action == "add" and options.kind == "repertoire" and not options.side:
        options.refuse(tr("a repertoire needs --side"))
    if options.action == "add" and options.kind == "repertoire" and options.encoding:
        options.refuse(tr("--encoding is only for puzzles. Convert a repertoire first, with poteza convert"))
    with contextlib.closing(Decks(lambda: settings[keys.NEW_CARDS])) as decks:
        command = _Command(decks, options, settings)
        getattr(command, f"do_{options.action}")()
    return command.status
