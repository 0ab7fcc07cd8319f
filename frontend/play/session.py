"""The game in the window: its tree, the move on show, its referee while it is played, and its file."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PyQt6.QtCore import QObject, pyqtSignal

from frontend.engines.failure import Failure
from frontend.game.clock import Clock
from frontend.game.outcome import ON_THE_BOARD, Side
from frontend.game.rules import Position
from frontend.game.tree import Game, Node
from frontend.message import Message, PotezaError
from frontend.play.autosave import Autosave
from frontend.play.engine_factory import EngineFactory
from frontend.play.players import EnginePlayer, Human
from frontend.play.referee import Referee, State, Terms
from frontend.play.setup import PLAY_TAG, Seat, Setup, play_tag, read_play_tag


class Session(QObject):
    changed = pyqtSignal()
    """Anything at all; views read what they need."""
    replaced = pyqtSignal()
    """Another game has taken the place of the last."""
    leaving = pyqtSignal()
    """The game is about to be replaced or closed."""
    flushing = pyqtSignal()
    """Edits that are still being typed must be made now."""
    seated = pyqtSignal()
    moved = pyqtSignal(Node)
    engine_failed = pyqtSignal(Side, Failure)
    unsaved = pyqtSignal(Message)

    def __init__(self, factory: EngineFactory, start: Position) -> None:
        super().__init__()
        self.factory = factory
        self.game = Game(start)
        self.node = self.game.root
        self.setup = Setup()
        self.referee: Referee | None = None
        self.autosave = Autosave()
        self._head = self.game.head
        self._saved: object = None
        self._released: object = None
        self._names = ["", ""]

    @property
    def is_live(self) -> bool:
        return self.referee is not None and self.referee.state is not State.OVER

    @property
    def is_saved(self) -> bool:
        return self._saved == self._save_state()

    @property
    def at_head(self) -> bool:
        return self.referee is not None and self.node is self.game.head

    @property
    def can_move(self) -> bool:
        """Whether the user may play a move in the position on show."""
        if self.referee and self.at_head:
            return self.is_live and isinstance(self.referee.mover, Human)
        return True

    @property
    def can_premove(self) -> bool:
        referee = self.referee
        return bool(referee and self.at_head and self.is_live and referee.humans == [referee.side.other])

    def engine_players(self) -> list[EnginePlayer]:
        return [one for one in self.referee.players if isinstance(one, EnginePlayer)] if self.referee else []

    def new_game(self, start: Position, setup: Setup) -> None:
        tags = {"Event": "Casual game", "Site": "Poteza", "Date": time.strftime("%Y.%m.%d"), "Round": "-"}
        if setup.control:
            tags["TimeControl"] = str(setup.control)
        self._replace(Game(start, tags))
        self._seat(setup).resume()

    def open(self, game: Game, own_file: Path | None = None) -> None:
        """A game from the user's own folder that was interrupted is seated again, paused.

        The tag names programs to run, so it is not believed in anyone else's file.
        """
        tag = game.tags.pop(PLAY_TAG, "")
        if own_file and own_file == self.autosave.path:
            return  # it is the game on show
        self._replace(game)
        self.autosave = Autosave(own_file, is_working_copy=own_file is None)
        if own_file and (interrupted := read_play_tag(game, tag)):
            self.node = self._head = game.head = interrupted.head
            self._names = [game.tags.get(name, "") for name in game.rules.side_names]
            referee = self._seat(interrupted.setup)
            referee.restore_clocks()
            for side, left in zip(Side, interrupted.clocks, strict=True):
                if left is not None:
                    referee.clock.set(side, left)
        else:
            self.seated.emit()
        self._saved = self._save_state()
        self.changed.emit()

    def show(self, node: Node) -> None:
        if node is not self.node:
            self.node = node
            self.changed.emit()

    def play(self, move: str) -> None:
        if not self.can_move or self.node.position.legal_move(move) != move:
            return
        if self.referee and self.at_head:
            self.referee.resume()
            if isinstance(mover := self.referee.mover, Human):
                mover.play(move)
        else:
            self.add_line([move])
            self.moved.emit(self.node)

    def add_line(self, moves: list[str]) -> None:
        """Adds legal moves from the position on show, and shows the last."""
        with self.game.edit(self.node):
            node = self._open_end(self.node)
            for move in moves:
                node = self.game.add(node, move)
        self.node = node
        self.refresh()

    def play_on(self, setup: Setup) -> None:
        """Starts play from the position on show: as the game itself if that is its unfinished end."""
        game, node = self.game, self.node
        main_line = game.outcome is None and node is game.root.end()
        if self.referee and self.at_head and self.is_live:
            main_line = self.setup.main_line
        self._unseat()
        self.node = self._head = game.head = node if main_line else self._open_end(node)
        self._seat(replace(setup, main_line=main_line)).resume()

    def seat(self, side: Side, seat: Seat) -> None:
        """Hands a side to another player, and goes on."""
        if referee := self.referee:
            self.setup = self.setup.with_seat(side, seat)
            referee.seat(side, self.factory.player(seat, self.game.rules, self.setup.engine_limit))
            self.seated.emit()
            referee.resume()

    def take_back(self) -> None:
        if self.referee:
            self.node = self.game.head
            self.referee.take_back()

    def edit(self, change: Callable[[Game], None]) -> None:
        with self.game.edit(self.node):
            change(self.game)
            outcome = self.game.outcome
            if outcome and outcome.ending in ON_THE_BOARD and self.game.root.end().position.outcome() != outcome:
                self.game.set_outcome(None)  # the move that decided the game is no longer its last
        self._after_edit(self.node)

    def undo(self) -> None:
        self.flushing.emit()
        if self.game.journal.can_undo:
            self._after_edit(self.game.undo().place)

    def redo(self) -> None:
        if self.game.journal.can_redo:
            step = self.game.redo()
            lists = [(old, new) for _, name, old, new in step.assignments if name == "children"]
            added = [node for old, new in lists for node in new if node not in old]
            self._after_edit(added[-1] if added else step.place)

    def refresh(self) -> None:
        """Follows play on the board, saves, and tells the views."""
        if self._head is not self.game.head:
            if self.node is self._head:
                self.node = self.game.head
            self._head = self.game.head
        self._name_players()
        self._save()
        self.changed.emit()

    def require_saved(self) -> None:
        """Refuses to let go of a game that is on no disk, the first time that it is asked."""
        self.flushing.emit()
        if (
            not self.is_saved
            and self.game.journal.revision
            and self._released != (self.game, self.game.journal.revision)
        ):
            self.release()
            raise PotezaError("This game could not be saved. Use Game → Save as, or do the same again to give it up.")

    def release(self) -> None:
        """The game as it stands may be given up, even if its autosave has failed."""
        self._released = self.game, self.game.journal.revision

    def close(self) -> None:
        self.flushing.emit()
        self.leaving.emit()
        if self.referee:
            self.referee.pause()
        self._save()
        self._unseat()

    def _after_edit(self, place: object) -> None:
        self.node = self.game.survivor(place if isinstance(place, Node) else self.node)
        self._head = self.game.head
        if self.referee and self.referee.has_lost_its_place:
            self._unseat()
            self.seated.emit()
        elif self.referee:
            self.referee.follow_game()
        self.refresh()

    def _open_end(self, node: Node) -> Node:
        """Moves after the last of a game would become part of it, so they follow a copy of that move instead."""
        is_last = not node.children and self.game.outcome and self.game.branch(node) is None
        is_head = self.is_live and node is self.game.head and not node.children
        if node.parent and (is_last or is_head):
            return self.game.add(node.parent, node.position.move, again=True)
        return node

    def _replace(self, game: Game) -> None:
        self.require_saved()
        self.close()
        self.game, self.autosave, self.setup = game, Autosave(), Setup()
        self.node = self._head = game.root
        self._names = ["", ""]
        self._saved = self._save_state()
        self.replaced.emit()

    def _seat(self, setup: Setup) -> Referee:
        first, second = (self.factory.player(seat, self.game.rules, setup.engine_limit) for seat in setup.seats)
        self.setup = setup
        self.referee = Referee(self.game, (first, second), Clock((setup.control,) * 2), Terms(setup.main_line))
        self.referee.changed.connect(self.refresh)
        self.referee.moved.connect(self.moved)
        self.referee.player_failed.connect(self.engine_failed)
        self.seated.emit()
        return self.referee

    def _unseat(self) -> None:
        if referee := self.referee:
            self.referee = None
            referee.close()

    def _name_players(self) -> None:
        """Keeps the tags in step with the players, unless the user has put other names there. Not an undo step."""
        if self.referee and self.setup.main_line and self.referee.state is not State.PAUSED:
            for side, tag in zip(Side, self.game.rules.side_names, strict=True):
                name = self.referee.players[side].name
                if self.game.tags.get(tag, "?") in ("?", self._names[side]):
                    self.game.tags[tag] = self._names[side] = name

    def _save_state(self) -> object:
        return self.game.journal.revision, self.setup, self.referee and self.referee.state

    def _save(self) -> None:
        if self.is_saved:
            return
        referee = self.referee if self.is_live and self.game.root.children else None
        tag = play_tag(self.game, self.setup, referee.clock) if referee else None
        try:
            self.autosave.save(self.game, tag)
            self._saved = self._save_state()
        except PotezaError as error:
            self.unsaved.emit(error.message)
