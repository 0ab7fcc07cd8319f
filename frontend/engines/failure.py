"""The ways in which an engine fails, and the messages for them."""

import os
import signal
import sys
from typing import TYPE_CHECKING, NamedTuple

from frontend.config.engine_list import EngineSpec
from frontend.game.outcome import Ending
from frontend.message import Message, excerpt

if TYPE_CHECKING:
    from frontend.engines.process import Exit

_LONGEST_REPORT = 400
_WINDOWS_CRASHES = {
    0xC0000005: "ACCESS_VIOLATION",
    0xC000001D: "ILLEGAL_INSTRUCTION",
    0xC00000FD: "STACK_OVERFLOW",
    0xC0000135: "DLL_NOT_FOUND",
}


class Failure(NamedTuple):
    message: Message
    ending: Ending = Ending.CRASH
    """How a game ends that is forfeited by this failure."""

    def with_reason(self, words: str) -> "Failure":
        message = Message("{problem} It reports: {words}", problem=self.message, words=excerpt(words, _LONGEST_REPORT))
        return Failure(message, self.ending)

    def with_last_words(self, words: str) -> "Failure":
        if not words:
            return self
        message = Message("{problem} Its last words: {words}", problem=self.message, words=excerpt(words, 200))
        return Failure(message, self.ending)


def stockfish_advice() -> Message:
    commands = {"darwin": "brew install stockfish", "win32": "winget install Stockfish"}
    return Message(
        "To get Stockfish, type “{command}” in a terminal or download it from stockfishchess.org.",
        command=commands.get(sys.platform, "sudo apt install stockfish"),
    )


def is_folder_missing(spec: EngineSpec) -> bool:
    return bool(spec.folder) and not os.path.isdir(spec.working_folder or "")  # noqa: PTH112 (a long name is no error)


def not_found(spec: EngineSpec) -> Failure:
    if is_folder_missing(spec):
        folder = spec.working_folder
        return Failure(Message("{engine} cannot start: there is no folder {folder}.", engine=spec.name, folder=folder))
    program = spec.command[0]
    problem = Message("{engine} cannot start: the program {program} was not found.", engine=spec.name, program=program)
    if program == "stockfish":
        problem = Message("{problem} {advice}", problem=problem, advice=stockfish_advice())
    elif len(spec.command) == 1 and " " in program:
        advice = Message("A command with arguments is written as a list: [program, argument].")
        problem = Message("{problem} {advice}", problem=problem, advice=advice)
    return Failure(problem)


def _crash_name(status: int) -> str:
    """Unix gives a signal's number, and Windows a status with its top bit set."""
    if status < 0:
        return _WINDOWS_CRASHES.get(status % 2**32, f"0x{status % 2**32:X}")
    return next((known.name for known in signal.Signals if known == status), str(status))


def exited(engine: str, exit_: "Exit") -> Failure:
    if exit_.start_error is not None:
        return Failure(Message("{engine} cannot start: {reason}.", engine=engine, reason=exit_.start_error))
    if exit_.by_signal:
        return Failure(Message("{engine} crashed ({signal}).", engine=engine, signal=_crash_name(exit_.status)))
    return Failure(
        Message("{engine} ended unexpectedly with exit status {status}.", engine=engine, status=exit_.status)
    )


def no_handshake(engine: str, seconds: float) -> Failure:
    message = Message(
        "{engine} did not answer the handshake within {seconds} s. Is it a chess or shogi engine?",
        engine=engine,
        seconds=f"{seconds:g}",
    )
    return Failure(message, Ending.STALL)


def not_ready(engine: str, seconds: float) -> Failure:
    message = Message(
        "{engine} hangs: it was not ready after {seconds} s. If it needs longer to load, give it a longer time to start"
        " in Manage engines.",
        engine=engine,
        seconds=f"{seconds:g}",
    )
    return Failure(message, Ending.STALL)


def loading_cancelled(engine: str) -> Failure:
    return Failure(Message("The loading of {engine} was cancelled.", engine=engine), Ending.STALL)


def reported_error(engine: str, words: str) -> Failure:
    return Failure(Message("{engine} reports an error: {words}", engine=engine, words=excerpt(words, _LONGEST_REPORT)))


def hung(engine: str, seconds: float) -> Failure:
    return Failure(
        Message("{engine} hangs: no answer for {seconds} s.", engine=engine, seconds=f"{seconds:g}"), Ending.STALL
    )


def illegal_move(engine: str, move: str) -> Failure:
    return Failure(
        Message("{engine} played an illegal move: {move}.", engine=engine, move=excerpt(move)), Ending.ILLEGAL_MOVE
    )


def false_declaration(engine: str, reason: Message) -> Failure:
    message = Message("{engine} declared a win that it does not have. {reason}", engine=engine, reason=reason)
    return Failure(message, Ending.ILLEGAL_MOVE)


def refused(engine: str, words: str) -> Failure:
    message = Message("{engine} refuses to play on: {words}", engine=engine, words=excerpt(words))
    return Failure(message, Ending.ILLEGAL_MOVE)


def no_analysis(engine: str) -> Failure:
    return Failure(Message("{engine} offers no analysis.", engine=engine))


def no_set_up(engine: str) -> Failure:
    return Failure(
        Message(
            "{engine} cannot be told this position's castling or en passant rights. Use another engine.", engine=engine
        )
    )


def wrong_game(engine: str, game: str) -> Failure:
    return Failure(Message("{engine} does not play {game}.", engine=engine, game=game.capitalize()))
