"""Which model of people is to answer, so that what was estimated by another can be estimated again."""

from frontend.config.add_on_folders import add_on_folder
from frontend.evaluation.forecast import MAIA, OWN


def model_for(game: str) -> str:
    """Returns the model that Pogon chooses by itself, which goes by what is installed."""
    return MAIA if game == "chess" and add_on_folder("maia") else OWN
