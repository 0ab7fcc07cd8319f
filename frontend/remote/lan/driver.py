"""A game against a friend, as its tab sees it. The host's tab and the guest's differ only in the invitation."""

import time
from collections.abc import Callable
from functools import partial

from frontend.document.document import GameDocument
from frontend.document.storage import SaveState
from frontend.game.outcome import Side
from frontend.message import Message, mark
from frontend.play.driver import Choice, Prompt
from frontend.play.parts import LONGEST_CHAT_LINE, ChatLine
from frontend.remote.driver import Played, RemoteDriver
from frontend.remote.lan import messages
from frontend.remote.lan.hosted_game import control_of, empty_game, tags_of
from frontend.remote.lan.hosting import HostSession
from frontend.remote.lan.messages import Answer, Chat, Declare, Move, Offer, OfferKind, Resign, State, plain_name
from frontend.remote.lan.page_texts import STATUS, TAKE_THE_SEAT
from frontend.remote.lan.session import Session
from frontend.remote.link import Remote
from frontend.remote.plain_text import plain_line

_NO_HELP = Message("Engines, books and tables are off while you play a friend, unless you both allow them.")


class FriendDriver(RemoteDriver):
    def __init__(self, document: GameDocument, session: Session, game: int, side: Side | None) -> None:
        """`game` is the number of the session's game that the document holds, or 0 if none is known yet."""
        super().__init__(document, side)
        self.session = session
        self._host = session if isinstance(session, HostSession) else None
        self._game = game
        self._is_current = True
        """Whether the session is still this driver's, and has not gone on to a rematch."""
        self._last_state: State | None = None
        self._remote = Remote()
        self._thinking: tuple[int, float] | None = None
        """The ply at which the user's clock was last seen to start, and when."""
        session.changed.connect(self._on_session)
        document.storage.changed.connect(self._note_progress)

    @property
    def seat_key(self) -> str:
        return self.session.file.key if self._is_current else ""

    def begin(self) -> None:
        self._is_paused = not self.session.file.seat.is_open
        if not (self._is_paused or self.session.is_started):
            self.session.start()
        self._on_session()

    def resume(self) -> None:
        self.document.go_to(self.head)
        if self._is_paused:
            self.session.save(is_open=True, is_finished=False)
            self.begin()

    @property
    def _state(self) -> State | None:
        state = self.session.state
        return state if state and state.table.game == self._game else self._last_state

    @property
    def _is_seated(self) -> bool:
        return self._is_current and self.side is not None and bool(self._state and self._state.has_guest)

    @property
    def can_rematch(self) -> bool:
        return self._is_over and self._is_seated and self.session.is_connected

    @property
    def status(self) -> Message | None:
        session, state = self.session, self._state
        if not self._is_current or self._is_paused or session.failure:
            return None
        if session.is_awaiting_consent:
            return Message("Waiting for the host to let you in…")
        if not session.is_connected or state is None:
            return session.refusal or Message(STATUS["reconnecting" if self._game else "connecting"])
        if not state.has_guest:
            if self._host is None:
                return Message(STATUS["seatFree" if state.may_sit else "watching"])
            if session.file.seat.key_prefix:
                return Message("Games are encrypted now, so this one has a new link. Send it to your friend.")
            return Message("Waiting for your friend…")
        away = next((side for side in Side if not state.present[side]), None)
        if away is not None and not self._is_over:
            name = plain_name(state.table.names[away]) or Message(self.document.game.rules.side_names[away])
            return Message(STATUS["away"], name=name)
        if self.side is None:
            return None if self._is_over else Message(STATUS["watching"])
        offer, notice = state.table.offer, state.table.notice
        if offer and offer.side is self.side:
            return Message(STATUS["offered"], name=self._opponent)
        is_ours = notice and notice.side is not self.side.other
        return Message(messages.NEWS[notice.news], name=self._opponent) if notice and is_ours else None

    @property
    def remote(self) -> Remote:
        return self._remote

    def _describe(self) -> Remote:
        state, host = self._state, self._host if self._is_current else None
        is_playing = self.side is not None and not self._is_over and not (state and state.table.outcome)
        has_begun = bool(state and (state.has_guest or state.table.moves))
        is_banned = is_playing and (state is None or (has_begun and not state.table.allows_help))
        is_cut_off = self._is_paused or bool(self.session.failure)
        choices: list[Choice] = []
        is_everyone_here = self.session.is_connected and state and (all(state.present) or not state.has_guest)
        if is_banned and self._is_seated and is_everyone_here:
            choices.append((mark("Ask to allow help"), partial(self._offer, OfferKind.HELP)))
        if host and state and is_playing and state.has_guest and not all(state.present):
            choices.append((mark("Free the seat"), host.room.free_seat))
        if state and state.may_sit and self._is_current and self.session.is_connected:
            choices.append((TAKE_THE_SEAT, self.session.take_seat))
        if is_playing and not is_everyone_here:
            choices.append((mark("Stop playing"), self._stop_playing))
        said = state.table.chat[-messages.MOST_CHAT_LINES :] if state else ()
        return Remote(
            tuple(ChatLine(plain_name(one.name), plain_line(one.text, LONGEST_CHAT_LINE)) for one in said),
            self._is_seated,
            tuple(choices),
            host.invitation if host else None,
            bool(host and state and not state.has_guest),
            state.watchers if state else 0,
            _NO_HELP if is_banned else None,
            is_banned and not is_cut_off,
        )

    def offer_draw(self) -> None:
        self._offer(OfferKind.DRAW)

    def take_back(self) -> None:
        self._offer(OfferKind.TAKE_BACK)

    def ask_for_rematch(self) -> None:
        self._offer(OfferKind.REMATCH)

    def declare_win(self) -> None:
        self.head.position.declare()
        self.session.act(partial(Declare, game=self._game, ply=self.head.ply))

    def say(self, text: str) -> None:
        if self._is_seated:
            self.session.act(partial(Chat, text=plain_line(text, LONGEST_CHAT_LINE)))

    def leave(self) -> None:
        if self._is_current:
            self._close_seat(is_finished=not self.document.game.root.children)

    def close(self) -> None:
        self.document.storage.changed.disconnect(self._note_progress)
        super().close()
        if self._is_current:
            self._let_go()
            self.session.close()
            # A watcher has no seat to come back to. Someone who has had no answer yet may have been given one.
            if self.session.file.seat.side is None and (self.session.state or self.session.failure):
                self.session.file.remove()

    def _handlers(self) -> dict[str, Callable[[], object]]:
        handlers = super()._handlers()
        if self.is_live and self.head.position.side is self.side:
            handlers["play.declare"] = self.declare_win
        return handlers

    def _stop_playing(self) -> None:
        self._close_seat(is_finished=True)
        super()._stop_playing()

    def _close_seat(self, is_finished: bool) -> None:
        self.document.storage.flush()  # The seat learns the name of the game's file only when that has been written.
        self.session.save(is_open=False, is_finished=is_finished or self.session.file.seat.is_finished)

    def _let_go(self) -> None:
        self._is_current = False
        self._remote = Remote(self._remote.chat)
        self.session.changed.disconnect(self._on_session)

    def _may_play(self) -> bool:
        return super()._may_play() and self._is_seated and not self.session.failure

    def _offer(self, kind: OfferKind) -> None:
        if self._is_seated:
            self.session.act(partial(Offer, game=self._game, kind=kind))

    def _send_move(self, ply: int, move: str) -> None:
        seconds = time.perf_counter() - self._thinking[1] if self._thinking else 0
        self.session.act(partial(Move, game=self._game, ply=ply, move=move, seconds=round(seconds, 3)))

    def _send_resignation(self) -> None:
        self.session.act(partial(Resign, game=self._game))

    def _tag_fields(self) -> dict[str, object]:
        file = self.session.file
        is_wanted = self._is_current and not self._is_settled
        return {"friend": file.key, "game": self._game, "saves": file.saves} if is_wanted else {}

    @property
    def _is_settled(self) -> bool:
        """Whether the game is over for both sides. A host keeps it open until the guest has seen the result."""
        return self._is_over and (self._host is None or self._host.room.is_settled)

    def _note_progress(self) -> None:
        """Keeps the seat's file in step with the game's."""
        storage, seat = self.document.storage, self.session.file.seat
        if self._is_current and self.side is not None and storage.state is SaveState.SAVED:
            now = self._game, storage.path.name if storage.path else "", self._is_settled
            if now != (seat.game, seat.file, seat.is_finished):
                self.session.save(game=now[0], file=now[1], is_finished=now[2])

    def _on_session(self) -> None:
        state = self.session.state
        if state and (state.table.game != self._game or (state.side is None) != (self.side is None)):
            self._hand_over(state)
            return
        self._update_prompt(state)
        if state is None:
            self._remote = self._describe()
            self.changed.emit()
            return
        self._last_state = state
        if self._is_settled and self.side is not None and not self.session.file.seat.is_finished:
            self.document.store_play_state()
        table, moves = state.table, list(state.table.moves)
        own = [one for one in self.session.unconfirmed if isinstance(one, Move) and one.game == self._game]
        if own and own[0].ply == len(moves) and not table.outcome:
            moves.append(Played(own[0].move))
        running = state.running if self.session.is_connected and len(moves) == len(table.moves) else None
        self._set_clocks(control_of(table), table.clocks, running, self.session.received_at)
        if running is not self.side:
            self._thinking = None
        elif not self._thinking or self._thinking[0] != len(moves):
            self._thinking = len(moves), self.session.received_at
        self._remote = self._describe()
        self._follow(moves, table.outcome, tags_of(table))

    def _hand_over(self, state: State) -> None:
        """Gives the session to a new driver, because another game has begun or the user's seat has changed."""
        self._let_go()
        self._set_prompt(None)
        self.session.save(game=state.table.game, side=state.side, file="", is_finished=False, is_open=True)
        if self._game and self.side is not None:
            self.document.store_play_state()
        self.changed.emit()
        self.succeeded.emit(
            FriendDriver(GameDocument(empty_game(state.table)), self.session, state.table.game, state.side)
        )
        if self._game == state.table.game:
            self.finished.emit()

    def _update_prompt(self, state: State | None) -> None:
        session, offer = self.session, state.table.offer if state else None
        is_answered = any(isinstance(one, Answer) and offer and one.offer == offer.id for one in session.unconfirmed)
        if failure := session.failure:
            retry = ((mark("Try again"), session.start),) if session.has_invitation else ()
            self._set_question(failure, Prompt(failure, retry, is_problem=True))
        elif self._host and (visitor := self._host.room.applicant):
            text = Message("“{name}” has typed your short code, and asks to join.", name=visitor.name)
            self._ask_consent(visitor, text, partial(self._host.room.answer_applicant, visitor))
        elif offer and self.side is offer.side.other and not is_answered:
            text = Message(messages.QUESTIONS[offer.kind], name=self._opponent)
            self._ask_consent(offer, text, partial(self._answer, offer.id))
        elif problem := session.problem:
            self._set_question(str(problem), Prompt(problem, is_problem=True))
        else:
            self._set_question(None, None)

    def _answer(self, offer_id: int, accepts: bool) -> None:
        self.session.act(partial(Answer, offer=offer_id, accepts=accepts))
        self._on_session()
