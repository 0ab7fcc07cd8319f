import pytest

from tests.remote.helpers import host, join
from tests.remote.relay import Relay


@pytest.fixture
def pair(open_window):
    """Opens two windows, of which the first hosts a game and the second has joined it."""

    def pair_(**terms):
        ana, bor = open_window(), open_window()
        ana.link = host(ana, **terms)
        join(bor, ana.link)
        ana.wait(lambda: ana.driver.remote.has_begun)
        return ana, bor

    return pair_


@pytest.fixture
def open_relay(qapp):
    relays = []

    def open_(link):
        relays.append(Relay(link))
        return relays[-1]

    yield open_
    for relay in relays:
        relay.close()
