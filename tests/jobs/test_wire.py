"""What crosses between the window and the library's worker."""

import importlib
from pathlib import Path

import msgspec
import pytest

from frontend.game.outcome import Side
from frontend.jobs import wire
from frontend.jobs.requests import Failed, Request
from frontend.library import requests
from frontend.library.filters import Filter
from frontend.library.records import Order
from frontend.library.requests import Asked, Interrupt, Reply, Task, Where
from frontend.message import Message, unreadable
from frontend.scan.requests import ScanRequest

ODD_PATH = Path("partije \udce8\n.pgn")


@pytest.mark.parametrize(
    "sent",
    [
        requests.Import([ODD_PATH], "Šah"),
        requests.Select(1, [range(3, 9)], ODD_PATH, True),
        requests.MakeListing(2, frozenset({1}), Filter(side=Side.SECOND), Order.DATE, True, 0),
        requests.Undo(),
    ],
)
def test_a_request_arrives_as_it_was_sent(sent):
    line = wire.encode(Asked.of(Where(ODD_PATH), sent, "sl"))
    asked = wire.decode(line, Asked | Interrupt)
    assert line.isascii() and line.splitlines() == [line]
    assert (asked.where, repr(asked.request())) == (Where(ODD_PATH), repr(sent))


def test_a_message_arrives_untranslated_with_the_messages_inside_it():
    sent = Message("{count:,} {problem}", count=12345, problem=unreadable(ODD_PATH, FileNotFoundError(2, "")).message)
    arrived = wire.decode(wire.encode(Failed(sent)), Reply).problem
    assert str(arrived) == str(sent)
    assert arrived.values["problem"].values["reason"].template == "no such file or folder"


@pytest.mark.parametrize("line", ["", "{}", '["Nothing", {}]', '["Remarked", [["text", {}], "yes"]]'])
def test_a_line_that_is_no_known_record_is_refused(line):
    with pytest.raises(ValueError):
        wire.decode(line, Reply)


def test_every_request_and_answer_has_a_type_that_can_be_sent():
    for module in ("frontend.backup.tasks", "frontend.training.tasks"):
        importlib.import_module(module)
    kinds = [
        kind
        for kind in (*Request.__subclasses__(), *Task.__subclasses__(), *ScanRequest.__subclasses__())
        if kind not in (Task, ScanRequest)
    ]
    assert len(kinds) > 30
    custom = set()

    def describe(kind):
        custom.add(kind)
        return {"type": "string"}

    msgspec.json.schema_components([*kinds, *(kind.answer_type() for kind in kinds)], schema_hook=describe)
    assert custom == {Message, Path, range}
