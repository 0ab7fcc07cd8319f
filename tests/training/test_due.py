"""The count of cards that the first screen shows."""

from frontend.config import settings as keys
from frontend.config.paths import training_folder
from frontend.config.settings import Settings
from frontend.training.cards import Card, Kind
from frontend.training.deck import Deck
from frontend.training.due import due_today
from tests.helpers import CHESS


def test_asking_makes_no_deck(home):
    assert due_today(Settings()) == 0 and not training_folder().exists()
    training_folder().mkdir()
    assert due_today(Settings()) == 0 and not list(training_folder().iterdir())


def test_new_cards_count_up_to_the_limit_of_the_day(home):
    positions = [CHESS.start().after(move) for move in ("e2e4", "d2d4", "c2c4")]
    Deck().put((Card.of(Kind.REPERTOIRE, position, ["e7e6"]), 1) for position in positions)
    settings = Settings()
    assert due_today(settings) == 3
    settings[keys.NEW_CARDS] = 2
    assert due_today(settings) == 2
