"""Keeps Pogon to one model of people for a whole match, whatever is installed or removed meanwhile."""

from frontend.config.engine_list import EngineSpec
from frontend.config.strength import limits_strength
from frontend.evaluation.forecast import MAIA, OWN

AUTO = "Auto"
MODELS = (AUTO, MAIA, OWN)
_OPTION = "Model"


def model_named(text: str) -> str:
    """Returns a model's name in its usual letter case. Other text is left for Pogon to refuse."""
    return next((model for model in MODELS if model.lower() == text.lower()), text)


def with_model(engine: EngineSpec, options: dict[str, str], model: str) -> dict[str, str]:
    """Returns an entrant's options, in which a Pogon has the match's model unless it has been given one of its own.

    The model is always named, since a cluster's workers have their own engine lists and add-ons. A Pogon whose strength
    is not limited asks no model, so it gets the one that needs no add-on.
    """
    if not engine.is_pogon:
        return options
    given = {name.lower(): value for name, value in engine.with_options(options).options.items()}
    if (chosen := model_named(given.get(_OPTION.lower(), AUTO))) == AUTO:
        chosen = model if any(map(limits_strength, given)) else OWN
    return {name: value for name, value in options.items() if name.lower() != _OPTION.lower()} | {_OPTION: chosen}


def identifying_options(engine: EngineSpec) -> dict[str, str]:
    """Returns the options that tell one match from another. `Own` is left out, as earlier matches used it unnamed."""
    return {
        name: value for name, value in engine.options.items() if not engine.is_pogon or (name, value) != (_OPTION, OWN)
    }
