"""`poteza train`."""

import argparse
import contextlib
import functools
import json
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import chain, islice, repeat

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
from frontend.library.listener import Listener
from frontend.library.records import ME
from frontend.library.storing.store import Library
from frontend.message import Message, PotezaError
from frontend.protocols.messages import Limit
from frontend.training import estimating
from frontend.training.cards import KIND_NAMES, Card, Kind
from frontend.training.estimator import Estimator
from frontend.training.library_games import is_alias_of_user, library_if_usable
from frontend.training.miner import Miner
from frontend.training.mining import USUAL_LIMIT
from frontend.training.people import USER, Decks, find_person, is_the_user, people
from frontend.training.puzzles import USUAL_RATING, Puzzles
from frontend.training.repertoires import add_repertoire
from frontend.training.tasks import GamesToMine, ImportPuzzles, RefreshRepertoires


class _Command(Reporter):
    def __init__(
        self, decks: Decks, options: argparse.Namespace, settings: Settings, closing: contextlib.ExitStack
    ) -> None:
        super().__init__()
        self._closing = closing
        self._decks = decks
        self._options = options
        self._settings = settings

    @functools.cached_property
    def puzzles(self) -> Puzzles:
        return self._closing.enter_context(contextlib.closing(Puzzles()))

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
        if miner.cards:
            self._estimate(self._mistakes_to_rate(), complain)

    def _mistakes_to_rate(self) -> Iterator[estimating.Piece]:
        for person in (USER, *people()):
            yield from estimating.mistakes_to_rate(self._decks.of(person), self._settings)

    def _estimate(self, pieces: Iterator[estimating.Piece], tell: Callable[[Message], object], total: int = 0) -> int:
        """Returns how many estimates were made. Without any piece of work, the model is not even started."""
        if not (first := list(islice(pieces, estimating.PUZZLES_AT_ONCE if not total else 1))):
            return 0
        with open_evaluator(self._settings, EngineList(), None) as evaluator:
            job = Estimator(evaluator, is_patient=True)
            expected = total or len(first)
            job.progressed.connect(lambda: show_progress(job.count, max(expected, job.count), tr("Estimating…")))

            def start(finish: Callable[[], None]) -> None:
                job.ended.connect(finish)
                job.add("", chain(first, pieces))

            run_loop(start)
        clear_progress()
        for problem in job.problems:
            tell(problem)
        return job.count

    def _estimate_cards(self, tell: Callable[[Message], object]) -> int:
        missed = estimating.missed_puzzles_to_rate(self._decks.own, lambda: self.puzzles)
        return self._estimate(chain(self._mistakes_to_rate(), missed), tell)

    def _foresee_replies(self, tell: Callable[[Message], object]) -> None:
        """The model's answers change which positions are likely, so this goes on until it is asked nothing new."""
        while self._estimate(estimating.replies_to_foresee(self._decks.own, self._settings), tell):
            RefreshRepertoires().run(None, Listener())

    def do_rate(self) -> None:
        self._refresh()
        self._foresee_replies(tell := self.listener.problem)
        cards = self._estimate_cards(tell)
        puzzles = self._estimate(estimating.puzzles_to_rate(self.puzzles), tell, self.puzzles.count_unrated())
        self.print(tr("Cards rated: {cards}. Puzzles rated: {puzzles}.", cards=cards, puzzles=puzzles))

    def _estimate_for_listing(self) -> None:
        """Makes the estimates on which the list depends. The list is still printed if the model fails."""
        options = self._options
        if options.due:
            self._foresee_replies(complain)
        if options.due or options.json:
            self._estimate_cards(complain)
        if options.json and not options.due and (options.player is None or self._person(options.player) == USER):
            waiting = estimating.puzzles_to_rate(self.puzzles)
            self._estimate(islice(waiting, estimating.PUZZLES_AT_ONCE), complain)
            if any(piece.asks_the_model for piece in waiting):
                complain(Message("Some puzzles are not yet rated. To rate them all, type: poteza train rate"))

    def do_cards(self) -> None:
        """The list is printed as it is read, since it can hold millions of puzzles."""
        self._refresh()
        self._estimate_for_listing()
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
        self.puzzles.check()
        yield from (card for one in self.puzzles.imported() if not self._decks.own.card((card := one.card()).key))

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
        self.puzzles.check()


def _as_json(card: Card) -> dict[str, object]:
    due = datetime.fromtimestamp(card.due, UTC).isoformat(timespec="seconds") if card.due else None
    fields = {"kind": card.kind.value, "game": card.game, "fen": card.fen, "answers": card.answers, "due": due}
    return fields | {"is_suspended": card.is_suspended} | _extras(card)


def _extras(card: Card) -> dict[str, object]:
    details, rating = card.details, card.details.get("rating")
    if card.kind is Kind.REPERTOIRE:
        return {}
    if card.kind is Kind.ENDGAME:
        return {"name": details["name"]}
    is_estimate = card.kind is Kind.MISTAKE or details.get("is_estimate")
    source = None if rating is None else "model" if is_estimate else "file"
    if card.kind is Kind.PUZZLE:
        return {"name": details["name"], "rating": USUAL_RATING if rating is None else rating, "rated_by": source}
    return {name: details.get(name) for name in ("played", "rating", "player_rating", "found_by")} | {
        "rated_by": source
    }


def run(options: argparse.Namespace, settings: Settings) -> int:
    if options.action == "add" and options.kind == "repertoire" and not options.side:
        options.refuse(tr("a repertoire needs --side"))
    if options.action == "add" and options.kind == "repertoire" and options.encoding:
        options.refuse(tr("--encoding is only for puzzles. Convert a repertoire first, with poteza convert"))
    with contextlib.closing(Decks(lambda: settings[keys.NEW_CARDS])) as decks, contextlib.ExitStack() as closing:
        command = _Command(decks, options, settings, closing)
        getattr(command, f"do_{options.action}")()
    return command.status
