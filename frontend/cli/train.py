"""`poteza train`."""

import argparse
import contextlib
import json
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import chain

from frontend.cli.console import complain, report_loading, run_loop, start_qt
from frontend.cli.library import Reporter, open_library
from frontend.cli.progress import clear_progress, show_progress
from frontend.config import settings as keys
from frontend.config.engine_list import EngineList
from frontend.config.i18n import say, tr
from frontend.config.settings import Settings
from frontend.engines.engine import Engine
from frontend.game.outcome import Side
from frontend.game.rules import Rules
from frontend.library.store import Library
from frontend.play.engine_factory import EngineFactory, Use
from frontend.protocols.messages import Limit
from frontend.training import building
from frontend.training.cards import KIND_NAMES, Card, Kind
from frontend.training.deck import Deck
from frontend.training.miner import Miner
from frontend.training.mining import USUAL_LIMIT
from frontend.training.puzzles import Puzzles
from frontend.training.repertoires import add_repertoire
from frontend.training.tasks import GamesToMine, ImportPuzzles


class _Command(Reporter):
    def __init__(self, deck: Deck, library: Library, options: argparse.Namespace, settings: Settings) -> None:
        super().__init__()
        self._deck = deck
        self._library = library
        self._options = options
        self._settings = settings

    def do_add(self) -> None:
        options, deck = self._options, self._deck
        if options.kind == "puzzles":
            self.print(say(ImportPuzzles(options.file).run(self._library, self.listener)))
            return
        add_repertoire(deck, options.file, Side(options.side in ("second", "black", "gote")))
        building.refresh(deck, self._library, self.listener)
        count = deck.one("SELECT count(*) FROM cards WHERE is_active AND kind = ?", Kind.REPERTOIRE.value)
        self.print(tr("Cards in all repertoires: {count}", count=count))

    def do_mistakes(self) -> None:
        options, library, factory = self._options, self._library, EngineFactory(self._settings, EngineList())
        chosen = factory.engines.find(options.engine) if options.engine else None
        games = GamesToMine(options.player).run(library, self.listener)

        def engine_for(rules: Rules) -> Engine:
            spec = (
                chosen
                if chosen and (chosen.plays(rules.family) or not chosen.protocols)
                else factory.analysis_engine(rules)
            )
            report_loading(engine := factory.engine(spec, rules, Use.ADVICE))
            return engine

        start_qt()
        limit = Limit(options.depth, options.movetime) or USUAL_LIMIT
        miner = Miner(self._deck, limit, lambda task, use: use(task.run(library, self.listener)), engine_for)
        miner.progressed.connect(lambda: show_progress(miner.games, miner.total, say(miner.report)))

        def start(finish: Callable[[], None]) -> None:
            miner.finished.connect(finish)
            miner.add(games)

        try:
            run_loop(start)
        finally:
            miner.stop()
            self.print(say(miner.report))
        if miner.problem:
            self.listener.problem(miner.problem)

    def do_cards(self) -> None:
        """The list is printed as it is read, since it can hold millions of puzzles."""
        building.refresh(self._deck, self._library, self.listener._replace(problem=complain))
        cards = self._deck.queue() if self._options.due else chain(self._deck.cards(), self._untried_puzzles())
        clear_progress()
        if not self._options.json:
            for card in cards:
                due = datetime.fromtimestamp(card.due).strftime("%Y.%m.%d") if card.due else tr("new")
                moves = " ".join(card.position.after(move).notation for move in card.answers)
                self.print(f"{tr(KIND_NAMES[card.kind]):<14}{due:<12}{card.fen}  {moves}")
            return
        print("[", end="")
        for number, card in enumerate(cards):
            print(",\n" * bool(number) + json.dumps(_as_json(card)), end="")
        print("]")

    def _untried_puzzles(self) -> Iterator[Card]:
        with contextlib.closing(Puzzles()) as store:
            yield from (card for puzzle in store.imported() if not self._deck.card((card := puzzle.card()).key))

    def do_rebuild(self) -> None:
        self._deck.rebuild()


def _as_json(card: Card) -> dict[str, object]:
    due = datetime.fromtimestamp(card.due, UTC).isoformat(timespec="seconds") if card.due else None
    fields = {"kind": card.kind.value, "game": card.game, "fen": card.fen, "answers": card.answers, "due": due}
    extras = {name: card.details[name] for name in ("played", "name", "rating") if name in card.details}
    return fields | {"is_suspended": card.is_suspended} | extras


def run(options: argparse.Namespace, settings: Settings) -> int:
    if options.action == "add" and options.kind == "repertoire" and not options.side:
        options.refuse(tr("a repertoire needs --side"))
    deck = Deck(lambda: settings[keys.NEW_CARDS])
    with contextlib.closing(deck), open_library(settings, options.action == "mistakes") as library:
        command = _Command(deck, library, options, settings)
        getattr(command, f"do_{options.action}")()
    return command.status
