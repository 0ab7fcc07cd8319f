"""What all remote games share: the tab follows a game whose rules and clocks someone else keeps."""

import contextlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from frontend.document.document import GameDocument
from frontend.game.clock import Clock, TimeControl
from frontend.game.notes import duration_value
from frontend.game.outcome import Outcome, Side
from frontend.game.tree import Game, Node
from frontend.message import Message, mark
from frontend.play.driver import Actions, Permissions, Phase, Prompt, draw_or_declaration
from frontend.play.parts import Chat, Seats
from frontend.remote.link import LinkedDriver

TAG_VERSION = "1"
DRAW_OFFERED = mark("{name} offers a draw.")
TAKE_BACK_ASKED = mark("{name} asks to take a move back.")
ANSWER_AWAITED = mark("Waiting for {name} to answer…")


class RemoteTag(NamedTuple):
    """What the tag `PotezaPlay` says of an unfinished remote game."""

    fields: dict[str, str]
    side: Side

    @staticmethod
    def read(tag: str) -> "RemoteTag | None":
        fields = dict(parse_qsl(tag))
        side = Side.__members__.get(fields.get("side", "").upper())
        return RemoteTag(fields, side) if side is not None and fields.get("version") == TAG_VERSION else None


@dataclass(frozen=True, slots=True)
class Played:
    move: str
    clock: float | None = None
    """The seconds that the mover had left after the move."""
    seconds: float | None = None
    """The seconds that the move took."""


def add_played(game: Game, parent: Node, played: Played) -> Node:
    """Makes a legal move the continuation of `parent`, unless it is that already, and notes its times."""
    node = game.add(parent, played.move, main=True)
    notes = node.notes
    for command, seconds in (("emt", played.seconds), ("clk", played.clock)):
        if seconds is not None and notes.command(command) is None:
            notes = notes.with_command(command, duration_value(seconds))
    game.annotate(node, notes)
    return node


class RemoteDriver(LinkedDriver, Seats):
    """The user's own move is shown at once, and is taken back if the other end does not confirm it."""

    def __init__(self, document: GameDocument, side: Side | None) -> None:
        """Without a `side` the user only watches, and the game is not stored."""
        super().__init__(document)
        game = document.game
        self.side = side
        self._is_over = game.outcome is not None
        self._is_paused = False
        """A game that has been reopened connects only when the user resumes it."""
        self.may_hold_analysis = False
        """Whether the user has had the game to edit since it was last played, so that its last moves may be theirs."""
        self._topic: object = None
        self._asked: Prompt | None = None
        self._clock = Clock((None, None))
        self._head = game.head = game.end
        document.go_to(game.head)
        document.is_being_played = not self._is_over
        document.storage.play_tag = self._play_tag

    @property
    def seats(self) -> Seats:
        return self

    @property
    def chat(self) -> Chat:
        remote = self.remote
        return Chat(remote.chat, self.say if remote.has_begun else None, remote.watchers)

    @property
    def can_rematch(self) -> bool:
        raise NotImplementedError

    @property
    def permissions(self) -> Permissions:
        no_help = self.remote.no_help
        return Permissions(edit=self._is_over, engine_help=no_help is None, reuse_tab=False, no_help=no_help)

    @property
    def phase(self) -> Phase:
        return Phase.OVER if self._is_over else Phase.PAUSED if self._is_paused else Phase.PLAYING

    @property
    def is_contest(self) -> bool:
        return True

    @property
    def start(self) -> Node:
        return self.document.game.root

    @property
    def head(self) -> Node:
        return self._head

    @property
    def outcome(self) -> Outcome | None:
        return super().outcome if self._is_over else None

    @property
    def user_sides(self) -> list[Side]:
        return [] if self.side is None else [self.side]

    @property
    def can_move(self) -> bool:
        return self._is_over or (self._may_play() and self.head.position.side is self.side)

    @property
    def can_premove(self) -> bool:
        return not self._is_over and self._may_play() and self.head.position.side is not self.side

    @property
    def is_clock_running(self) -> bool:
        return self._clock.running is not None

    def clock(self, side: Side) -> tuple[float, TimeControl] | None:
        left, control = self._clock.left(side), self._clock.controls[side]
        return (max(0, left), control) if control and left is not None and (self.is_live or self.is_at_head) else None

    def actions(self) -> Actions:
        return self._buttons()._replace(handlers=self._handlers())

    def resume(self) -> None:
        raise NotImplementedError

    def offer_draw(self) -> None:
        raise NotImplementedError

    def take_back(self) -> None:
        raise NotImplementedError

    def ask_for_rematch(self) -> None:
        raise NotImplementedError

    def say(self, text: str) -> None:
        """Sends a line of chat."""
        raise NotImplementedError

    def submit_move(self, move: str) -> None:
        if self._is_over:
            super().submit_move(move)
        elif self.can_move and self.position.legal_move(move) == move:
            self._clock.stop()
            with self.document.one_change():
                self._send_move(self.head.ply, move)
                self._follow([*(Played(node.position.move) for node in self.head.path()), Played(move)], None)

    def resign(self) -> None:
        self._ask(Message("Do you really resign?"), (mark("Resign"), self._confirm_resignation), mark("Cancel"))

    def dismiss_prompt(self) -> None:
        """To close the opponent's question is to say no. Closing one of our own uncovers the opponent's again."""
        prompt = self.prompt
        if prompt is not self._asked:
            self._set_prompt(self._asked)
            return
        self._asked = None
        self._set_prompt(None)
        if prompt and not prompt.is_problem:
            prompt.choices[-1][1]()

    def close(self) -> None:
        self.document.storage.play_tag = lambda: None
        self.document.is_being_played = False

    @property
    def _opponent(self) -> Message | str:
        side = (self.side or Side.FIRST).other
        name = self.document.game.tags.get(self.document.game.rules.side_names[side], "?")
        return name if name != "?" else Message(self.document.game.rules.side_names[side])

    def _buttons(self) -> Actions:
        if self._is_over or not self.is_at_head:
            return super().actions()
        if self._is_paused:
            return Actions(("play.resume",), ("play.resume",))
        if self.side is None:
            return Actions(("analysis.toggle",) * bool(self.head.parent))
        if not self.remote.has_begun:
            return Actions()
        claim = draw_or_declaration(self.head.position, self.user_sides)
        return Actions(("play.take_back", *["play.hint"] * self.permissions.engine_help, claim, "play.resign"))

    def _handlers(self) -> dict[str, Callable[[], object]]:
        user_plays = self.is_live and self.side is not None and self.remote.has_begun
        offers: tuple[tuple[str, Callable[[], object], bool], ...] = (
            ("play.take_back", self.take_back, self._can_take_back()),
            ("play.resume", self.resume, True),
            ("play.offer_draw", self.offer_draw, user_plays),
            ("play.resign", self.resign, user_plays),
            ("play.rematch", self.ask_for_rematch, self.can_rematch),
        )
        return {command_id: handler for command_id, handler, is_possible in offers if is_possible}

    def _set_question(self, topic: object, prompt: Prompt | None) -> None:
        """A prompt stays the same object for as long as its topic does, so that its buttons do not move."""
        if topic != self._topic:
            self._topic, self._asked, self.prompt = topic, prompt, prompt

    def _ask_consent(self, topic: object, question: Message, answer: Callable[[bool], object]) -> None:
        choices = (mark("Accept"), partial(answer, True)), (mark("Decline"), partial(answer, False))
        self._set_question(topic, Prompt(question, choices))

    def _stop_playing(self) -> None:
        """Leaves the game unfinished, and hands it to the user to edit like any other."""
        self.finished.emit()
        self.document.store_play_state()

    def _confirm_resignation(self) -> None:
        self.dismiss_prompt()
        self._send_resignation()

    def _may_play(self) -> bool:
        return self.side is not None and self.is_at_head and not self._is_paused

    def _can_take_back(self) -> bool:
        """Whether the game is going on and the user has made a move in it."""
        has_moved = self.head.ply > (self.head.position.side is self.side)
        return self.side is not None and self.phase is Phase.PLAYING and has_moved

    def _send_move(self, ply: int, move: str) -> None:
        raise NotImplementedError

    def _send_resignation(self) -> None:
        raise NotImplementedError

    def _tag_fields(self) -> dict[str, object]:
        """Returns what is needed to take the game up again, with no secret in it; nothing if that is not wanted."""
        raise NotImplementedError

    def _play_tag(self) -> str | None:
        if self.side is None or not (fields := self._tag_fields()):
            return None
        return urlencode({"version": TAG_VERSION, **fields, "side": self.side.name.lower()})

    def _set_clocks(self, control: TimeControl | None, left: Sequence[float], running: Side | None, at: float) -> None:
        """Sets the clocks to the seconds that were `left` at the moment `at`, by `time.perf_counter`."""
        self._clock = Clock((control, control))
        for side, seconds in zip(Side, left, strict=False):
            self._clock.set(side, seconds - (time.perf_counter() - at) * (side is running))
        if running is not None:
            self._clock.start(running)

    def _follow(
        self,
        moves: Sequence[Played],
        outcome: Outcome | None,
        tags: dict[str, str] | None = None,
        is_over: bool = False,
    ) -> None:
        """Makes the main line these legal moves. Once the game is over, the tree is the user's to edit.

        `is_over` is for a game that has ended without an outcome.
        """
        document, game, before = self.document, self.document.game, self.head
        if self._is_over:
            self.changed.emit()
            return
        line, kept = list(game.main_line), 0
        while kept < min(len(moves), len(line) - 1) and line[kept + 1].position.move == moves[kept].move:
            kept += 1
        with document.one_change(), document.previewing() if self.side is None else contextlib.nullcontext():
            if tags and game.tags | tags != game.tags:
                game.journal.assign_without_undo(game, "tags", game.tags | tags)
            with game.edit(before):
                if kept < before.ply and not self.may_hold_analysis:
                    game.remove(line[kept + 1])
                elif 0 < kept == len(moves) < before.ply:  # A variation needs a move of the main line beside it.
                    again = game.add(line[kept - 1], moves[-1].move, main=True, again=True)
                    game.annotate(again, line[kept].notes)
                self.may_hold_analysis = False
                # The last moves that are here already may have got their times only now.
                node = line[max(0, kept - 2)]
                for played in moves[node.ply :]:
                    node = add_played(game, node, played)
                game.set_head(node)
                if outcome:
                    game.set_outcome(outcome)
            self._head, self._is_over = node, is_over or outcome is not None
            document.is_being_played = not self._is_over
            document.publish_play()
            if self._is_over:
                self.prompt = self._asked
                game.journal.forget()  # Undo must not take back what was really played.
                document.store_play_state()
            self.changed.emit()
        if node.ply > kept:
            self.moved.emit(node.position)
        if self._is_over:
            document.storage.flush()  # The other end may never tell us the result again.
            self.ended.emit()
