"""Tells the first screen how many cards are due, without loading the training for a user who has no deck."""

import contextlib

from frontend.config import settings as keys
from frontend.config.paths import training_folder
from frontend.config.settings import Settings
from frontend.message import PotezaError


def due_today(settings: Settings) -> int:
    """Returns the length of the user's queue for today. A deck that cannot be used counts as empty."""
    if not training_folder().exists():
        return 0
    from frontend.training.deck import Deck, has_deck
    from frontend.training.ration import ration_of

    try:
        if not has_deck():
            return 0
        with contextlib.closing(Deck(lambda: settings[keys.NEW_CARDS])) as deck:
            return deck.counts().today + ration_of(deck, settings[keys.NEW_GAME]).size
    except PotezaError:  # The Training page names the cause when it is opened.
        return 0
