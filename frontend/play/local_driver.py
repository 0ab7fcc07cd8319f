"""A game between humans and engines at this computer. The referee runs it."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from frontend.document.document import Change, GameDocument
from frontend.document.my_games import DECIDED
from frontend.engines.failure import Failure
from frontend.game.clock import Clock, TimeControl
from frontend.game.outcome import CASUAL_GAME, HUMAN_NAME, Ending, Outcome, Side
from frontend.game.rules import Position
from frontend.game.tree import Game, Node
from frontend.message import Message, mark
from frontend.play.driver import Actions, Driver, Phase, Prompt, draw_or_declaration
from frontend.play.engine_service import EngineService
from frontend.play.own_rating import matched, opponent_rating, record_result
from frontend.play.parts import Seats
from frontend.play.players import Player
from frontend.play.referee import Referee, State, Terms
from frontend.play.setup import Seat, Setup
from frontend.required import required

if TYPE_CHECKING:
    from frontend.engines.engine import Engine

_PHASES = {State.PAUSED: Phase.PAUSED, State.AWAITING_MOVE: Phase.PLAYING, State.OVER: Phase.OVER}
_CLAIMS = {
    Ending.REPETITION: Message("The position has been repeated. You can claim a draw, or go on."),
    Ending.FIFTY_MOVES: Message(
        "Fifty moves have passed without a capture or a pawn move. You can claim a draw, or go on."
    ),
    Ending.INSUFFICIENT_MATERIAL: Message("Neither side can mate. You can claim a draw, or go on."),
    Ending.PERPETUAL_CHECK: Message("That is perpetual check. The other side can claim the win, or go on."),
}


def as_contest(setup: Setup) -> Setup:
    """Returns terms that make a real game. Two people without names or clocks would otherwise get a study board."""
    person = Seat(name=HUMAN_NAME)
    return setup if setup.is_contest else setup._replace(seats=(person, person))


def new_game(start: Position, setup: Setup) -> GameDocument:
    tags = {"Date": time.strftime("%Y.%m.%d")}
    if setup.is_contest:
        event = next((seat.sparring.title for seat in setup.seats if seat.sparring), CASUAL_GAME)
        tags = {"Event": event, "Site": "Poteza", **tags, "Round": "-"}
    first, second = setup.controls
    if first != second:
        tags |= {
            f"{side}TimeControl": str(one) for side, one in zip(start.rules.side_names, setup.controls, strict=True)
        }
    elif first:
        tags["TimeControl"] = str(first)
    return GameDocument(Game(start, tags))


def _displaces_a_player(game: Game, setup: Setup) -> bool:
    """Returns whether an engine would take a side that the tags give to someone else, who has made moves."""
    names = (game.tags.get(tag, "?") for tag in game.rules.side_names)
    return bool(game.root.children) and any(
        seat.engine and name not in ("?", "", HUMAN_NAME) and not name.casefold().startswith(seat.engine.casefold())
        for seat, name in zip(setup.seats, names, strict=True)
    )


class LocalDriver(Driver, Seats):
    """Play begins paused, at the game's head.

    Without an engine, a clock or a player's name the game is a study board, on which no legal move is refused.
    """

    setup: Setup

    def __init__(self, document: GameDocument, setup: Setup, service: EngineService, start: Node) -> None:
        super().__init__(document)
        settings, engines, family = service.factory.settings, service.factory.engines, start.position.rules.family
        if start is document.game.head:  # A game that has begun keeps its opponent.
            setup = setup._replace(
                seats=(matched(setup.seats[0], settings, family), matched(setup.seats[1], settings, family))
            )
        self.setup = setup
        self._opponent_rating = opponent_rating(setup, start.position, engines)
        """The opponent's rating, or `None` once the result cannot count towards the player's own."""
        self._service = service
        self._names = ["", ""]
        self._taken_over: list[tuple[Side, Seat]] = []
        players = self._player(Side.FIRST), self._player(Side.SECOND)
        terms = Terms(setup.main_line, start=start, free_first_move=True, is_study=not setup.is_contest)
        self.referee = Referee(document.game, players, Clock(setup.controls), terms)
        self._stored = self._play_state()
        self._claim: tuple[Node | None, Outcome | None] = None, None
        self.referee.changed.connect(self._on_referee_changed)
        self.referee.moved.connect(lambda node: self.moved.emit(node.position))
        self.referee.ended.connect(self._rate)
        self.referee.ended.connect(self.ended)
        self.referee.player_failed.connect(self._on_failure)
        document.edited.connect(self._follow_edit)
        document.storage.play_tag = self._play_tag
        document.is_being_played = True
        if setup.has_coach:
            self.coach = service.make_coach(self)
            self.referee.is_held = self.coach.holds_the_answer

    @staticmethod
    def playing_on(document: GameDocument, setup: Setup, service: EngineService, replaced: Driver) -> "LocalDriver":
        """Plays on from the position on show: in a variation, unless the same players finish their own game."""
        game, node = document.game, document.cursor
        main_line = game.outcome is None and node is game.end and not _displaces_a_player(game, setup)
        if replaced.seats.setup and replaced.is_live and replaced.is_at_head:
            main_line = replaced.seats.setup.main_line and game.outcome is None
        replaced.close()
        document.keep_previews()
        with game.edit(node):
            start = node if main_line else document.open_end(node, is_over=True)
        game.set_head_without_undo(start)
        document.publish_play()
        document.go_to(start)
        return LocalDriver(document, setup._replace(main_line=main_line), service, start)

    @staticmethod
    def interrupted(document: GameDocument, tag: str, service: EngineService) -> "LocalDriver | None":
        """Takes up a saved game where its play tag says that it stood."""
        from frontend.play.play_tag import read_play_tag

        game = document.game
        if (state := read_play_tag(game, tag)) is None:
            return None
        game.head = state.head
        document.go_to(state.head)
        driver = LocalDriver(document, state.setup, service, state.start)
        driver.referee.restore_clocks()
        for side, left in zip(Side, state.clocks, strict=True):
            if left is not None:
                driver.referee.clock.set(side, left)
        return driver

    @property
    def seats(self) -> Seats:
        return self

    @property
    def is_contest(self) -> bool:
        return self.setup.is_contest

    @property
    def is_side_line(self) -> bool:
        return not self.setup.main_line

    @property
    def shows_side_line(self) -> bool:
        game, node, head = self.document.game, self.document.cursor, self.head
        return self.is_side_line and (
            node is head
            or (node.ply >= self.start.ply and not game.is_main(node) and game.ancestor(head, node.ply) is node)
        )

    @property
    def phase(self) -> Phase:
        return _PHASES[self.referee.state]

    @property
    def status(self) -> Message | None:
        if claim := self._claimable:
            return _CLAIMS.get(claim.ending)
        if self.coach and self.coach.status:
            return self.coach.status
        players = self.referee.players if self.is_live and self.is_at_head else ()
        return next(filter(None, (player.remark(self.head.position) for player in players)), None)

    @property
    def start(self) -> Node:
        return self.referee.start

    @property
    def head(self) -> Node:
        return self.document.game.head

    @property
    def outcome(self) -> Outcome | None:
        return super().outcome if self.is_side_line and not self.shows_side_line else self.referee.outcome

    @property
    def user_sides(self) -> list[Side]:
        return self.referee.humans

    @property
    def engines(self) -> "list[Engine]":
        return [engine for player in self.referee.players for engine in player.engines]

    @property
    def can_move(self) -> bool:
        return self._is_study or not self.is_at_head or (self.is_live and self.referee.mover.is_human)

    @property
    def can_premove(self) -> bool:
        return self.is_at_head and self.is_live and self.user_sides == [self.referee.side.other]

    @property
    def is_clock_running(self) -> bool:
        return self.referee.clock.running is not None

    def player_name(self, side: Side) -> str:
        player = self.referee.players[side]
        return "" if player.is_human or self.is_side_line else player.name

    def seated_name(self, side: Side) -> str:
        return self.referee.players[side].name

    def clock(self, side: Side) -> tuple[float, TimeControl] | None:
        left, control = self.referee.clock.left(side), self.referee.clock.controls[side]
        return (left, control) if control and left is not None and (self.is_live or self.is_at_head) else None

    def actions(self) -> Actions:
        return self._buttons()._replace(handlers=self._handlers())

    def submit_move(self, move: str) -> None:
        if not (self.can_move and self.position.legal_move(move) == move):
            return
        with self.document.one_change():
            game, node = self.document.game, self.document.cursor
            # A scoresheet goes on from the end of its main line, also when a correction has made that another line.
            if self._is_study and self.is_live and self.setup.main_line and node is game.end and not self.is_at_head:
                game.set_head_without_undo(node)
                self.referee.follow_game(has_head_moved=True)
            if self.is_at_head and self.is_live:
                self.referee.resume()
            if self.is_at_head and self.is_live:
                self.referee.mover.play(move)
            elif self.can_move:
                super().submit_move(move)

    def resign(self) -> None:
        side = self._user_side()
        question = Message("Does {side} really resign?", side=self._side_name(side))
        self._ask(question, (mark("Resign"), lambda: self.referee.resign(side)), mark("Cancel"))

    def offer_draw(self) -> None:
        side = self._user_side()
        opponent = self.referee.players[side.other]
        if (accepts := opponent.accepts_draw()) is None:
            offer = Message("{side} offers a draw.", side=self._side_name(side))
            self._ask(offer, (mark("Accept"), self._agree_to_draw), mark("Decline"))
        elif accepts:
            self._agree_to_draw()
        else:
            self._set_prompt(Prompt(Message("{engine} declines the draw.", engine=opponent.name)))

    def declare_win(self) -> None:
        self.referee.conclude(self.head.position.declare())

    def take_back(self) -> None:
        with self.document.one_change():
            self.document.go_to(self.head)
            self.referee.take_back()

    def resume(self) -> None:
        self.document.go_to(self.head)
        self.referee.resume()

    def take_over(self) -> None:
        """The user takes the side to move if an engine has it, and otherwise the other side."""
        side = self.referee.side.other if self.referee.mover.is_human else self.referee.side
        self._taken_over.append((side, self.setup.seats[side]))
        self.replace_player(side, Seat())

    def hand_over(self) -> None:
        """Gives the user's side back to the engine that it was taken from, or to one that the user chooses."""
        if self._taken_over:
            self.replace_player(*self._taken_over.pop())
        else:
            self.player_wanted.emit(self._user_side())

    def replace_player(self, side: Side, seat: Seat) -> None:
        if self.is_live:
            settings, family = self._service.factory.settings, self.document.game.rules.family
            self.setup = self.setup.with_seat(side, matched(seat, settings, family))
            self._opponent_rating = None
            self.referee.terms = self.referee.terms._replace(is_study=False)
            self.referee.replace_player(side, self._player(side))
            self.referee.resume()

    def move_now(self) -> None:
        if self.coach and self.coach.holds_the_answer():
            self.coach.let_pass()
        else:
            self.referee.mover.move_now()

    def report(self, problem: Message) -> None:
        self._set_prompt(Prompt(problem, is_problem=True))

    def close(self) -> None:
        """Stops play. The game stays unfinished on disk if storage is flushed before this."""
        if self.coach:
            self.coach.close()
        self.referee.changed.disconnect(self._on_referee_changed)
        self.document.edited.disconnect(self._follow_edit)
        self.document.storage.play_tag = lambda: None
        self.document.is_being_played = False
        self.referee.close()

    @property
    def _is_study(self) -> bool:
        return self.referee.terms.is_study

    @property
    def _claimable(self) -> Outcome | None:
        """Returns the outcome that can be claimed just now, on a study board that has no result yet."""
        if not (self._is_study and self.is_live and self.is_at_head) or (
            self.setup.main_line and self.document.game.outcome
        ):
            return None
        if self._claim[0] is not self.head:
            outcome = self.head.position.outcome()
            self._claim = self.head, outcome if outcome and outcome.ending in _CLAIMS else None
        return self._claim[1]

    def _buttons(self) -> Actions:
        if self.phase is Phase.OVER or not (self.is_at_head and (self.is_contest or self.document.game.root.children)):
            return super().actions()
        if claim := self._claimable:
            claim_id = "play.claim_draw" if claim.winner is None else "play.claim_win"
            return Actions(("play.take_back", claim_id, "analysis.toggle"), (claim_id,))
        if not self.is_contest:
            return Actions(("play.take_back", "review.run", "analysis.toggle"))
        if self.phase is Phase.PAUSED:
            return Actions(("play.resume", "play.take_back", "analysis.toggle"), ("play.resume",))
        if not self.user_sides:
            return Actions(("play.move_now", "play.pause"))
        ending = draw_or_declaration(self.head.position, self.user_sides)
        return Actions(("play.take_back", "play.hint", ending, "play.resign"))

    def _handlers(self) -> dict[str, Callable[[], object]]:
        is_live, is_users_turn = self.is_live, self.referee.mover.is_human
        is_undecided = self.is_side_line or self.document.game.outcome is None
        user_plays, claim = is_live and is_undecided and self.user_sides, self._claimable
        offers: tuple[tuple[str, Callable[[], object], object], ...] = (
            ("play.take_back", self.take_back, self.referee.can_take_back),
            ("play.pause", self.referee.pause, is_live),
            ("play.resume", self.resume, is_live),
            ("play.move_now", self.move_now, self.phase is Phase.PLAYING and not is_users_turn),
            ("play.offer_draw", self.offer_draw, user_plays),
            ("play.resign", self.resign, user_plays),
            ("play.declare", self.declare_win, is_live and is_users_turn),
            ("play.claim_draw", self._conclude_claim, claim and claim.winner is None),
            ("play.claim_win", self._conclude_claim, claim and claim.winner is not None),
            ("play.take_over", self.take_over, is_live and self.engines),
            ("play.hand_over", self.hand_over, user_plays),
        )
        return {command_id: handler for command_id, handler, is_possible in offers if is_possible}

    def _player(self, side: Side) -> Player:
        seat = self.setup.seats[side]
        player = self._service.player(seat, side, self.document.game.rules, self.setup.engine_limit(seat))
        player.remark_changed.connect(self.changed)
        for engine in player.engines:
            engine.ready.connect(self.changed)  # Its own name and its complaints about options are known by then.
        return player

    def _user_side(self) -> Side:
        return self.referee.side if self.referee.mover.is_human else self.referee.side.other

    def _side_name(self, side: Side) -> Message:
        return Message(self.document.game.rules.side_names[side])

    def _conclude_claim(self) -> None:
        self.referee.conclude(required(self._claimable))

    def _agree_to_draw(self) -> None:
        self.referee.conclude(Outcome(None, Ending.AGREEMENT))

    def _rate(self, outcome: Outcome) -> None:
        """Updates the player's rating. Only a game's first result counts, and only if both sides have moved."""
        opponent, self._opponent_rating = self._opponent_rating, None
        if opponent and self.head.ply >= 2:
            settings, family = self._service.factory.settings, self.document.game.rules.family
            record_result(settings, family, opponent, outcome, self.setup)

    def _on_failure(self, side: Side, failure: Failure) -> None:
        choices = (mark("Restart"), self.resume), (mark("Another engine…"), lambda: self.player_wanted.emit(side))
        self._set_prompt(Prompt(failure.message, choices, is_problem=True))

    def _play_state(self) -> tuple[Node, Setup, State]:
        return self.head, self.setup, self.referee.state

    def _on_referee_changed(self) -> None:
        document, before, now = self.document, self._stored, self._play_state()
        self._stored, document.is_being_played = now, self.is_live
        if now != before and not self._outlasts_change(before[0]):
            self.prompt = None
        self._name_players()
        with document.one_change():
            document.publish_play()
            if now != before:
                document.store_play_state()
            self.changed.emit()

    def _outlasts_change(self, old_head: Node) -> bool:
        """Whether an open question stays, which it does if only the engine has moved meanwhile."""
        has_engine_moved = self.head.parent is old_head and self.user_sides == [self.referee.side]
        return self.phase is Phase.PLAYING and has_engine_moved

    def _follow_edit(self, change: Change) -> None:
        if self.referee.is_start_removed:
            self.finished.emit()
        else:
            self.referee.follow_game(has_head_moved=change.old_head is not None)

    def _name_players(self) -> None:
        """Keeps the tags in step with the players, unless the user has put other names there. It is no undo step."""
        game, names = self.document.game, {}
        for side, tag in zip(Side, game.rules.side_names, strict=True):
            player = self.referee.players[side]
            is_ours = game.tags.get(tag, "?") in ("?", self._names[side], player.name)
            if is_ours and self.setup.main_line and not self._is_study and self.phase is not Phase.PAUSED:
                names[tag] = self._names[side] = player.name
        if game.tags | names != game.tags:
            game.journal.assign_without_undo(game, "tags", game.tags | names)

    def _play_tag(self) -> str | None:
        from frontend.play.play_tag import PlayState, write_play_tag

        state = PlayState(self.setup, self.start, self.head, tuple(map(self.referee.clock.left, Side)))
        game = self.document.game
        if not self.is_live or self.referee.is_start_removed:
            return None
        return write_play_tag(game, state) + DECIDED * bool(self.setup.main_line and game.outcome)
