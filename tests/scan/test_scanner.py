"""The worker that reads pictures stays warm, and survives what goes wrong in it."""

import importlib.util
import os
import signal

import pytest

from frontend.message import PotezaError
from frontend.scan.scanner import Scanner
from tests.helpers import LONG, TESTS
from tests.scan.chores import Chore


@pytest.fixture
def scanner(qapp, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(TESTS.parent), prepend=os.pathsep)
    scanner = Scanner(None)
    yield scanner
    scanner.close()


def outcomes(qtbot, *jobs):
    heard = []
    for job in jobs:
        job.done.connect(heard.append)
        job.failed.connect(lambda problem: heard.append(str(problem)))
    qtbot.waitUntil(lambda: len(heard) == len(jobs), timeout=LONG)
    return heard


def test_one_process_answers_in_turn_and_a_crash_costs_one_job(scanner, qtbot):
    chores = Chore(data=b"\x00\xff"), Chore("refuse"), Chore(), Chore("crash"), Chore()
    first, refusal, second, crash, last = outcomes(qtbot, *map(scanner.ask, chores))
    assert first[1] == b"\xff\x00" and refusal == "No board." and first[0] == second[0] != last[0]
    assert crash == "The reader of pictures has stopped unexpectedly: RuntimeError: broken"


def test_a_cancelled_job_is_never_answered_and_cannot_block_the_next(scanner, qtbot):
    hanging, unwanted, wanted = map(scanner.ask, (Chore("hang"), Chore("crash"), Chore(data=b"ab")))
    qtbot.waitSignal(hanging.committed, timeout=LONG).wait()
    assert hanging.progress.share == 0.5
    unwanted.cancel()
    hanging.cancel()
    assert outcomes(qtbot, wanted)[0][1] == b"ba"


def test_a_missing_extra_is_named(scanner, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(PotezaError, match=r'needs OpenCV.*pip install ".\[scan\]"'):
        scanner.ask(Chore())


def test_a_job_outlasts_the_death_of_an_innocent_process(scanner, qtbot):
    ((first, _),) = outcomes(qtbot, scanner.ask(Chore()))
    job = scanner.ask(Chore(data=b"ab"))
    os.kill(first, signal.SIGTERM)
    ((second, answer),) = outcomes(qtbot, job)
    assert answer == b"ba" and second != first
