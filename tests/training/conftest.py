import time

import pytest

from frontend.training.deck import Deck
from tests.library.conftest import library  # noqa: F401
from tests.training.helpers import Clock


@pytest.fixture
def deck(monkeypatch):
    """Its clock is a fake, in Ljubljana."""
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    time.tzset()
    deck = Deck(lambda: 20, Clock())
    yield deck
    deck.close()
    monkeypatch.undo()
    time.tzset()
