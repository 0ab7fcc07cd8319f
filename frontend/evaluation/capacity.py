"""How many copies of an engine this computer can run side by side."""

from frontend.config.cores import cores
from frontend.engines.engine import Engine

_MOST_ENGINES = 8
_MOST_HASH_MB = 2048
# An engine with one of these options runs on the graphics card, which a single copy fills.
_GRAPHICS_OPTIONS = {"backend", "dnn_model"}


def capacity(engine: Engine) -> int:
    """The engine must have declared its options."""
    declared = engine.protocol.options
    values = {name: option.default for name, option in declared.items()}
    values |= {name.lower(): value for name, value in engine.spec.options.items()}

    def largest(*names: str) -> int:
        return max([1, *(int(values[name]) for name in names if values.get(name, "").isdecimal())])

    if _GRAPHICS_OPTIONS & declared.keys():
        return 1
    by_cores, by_memory = cores() // largest("threads", "cores"), _MOST_HASH_MB // largest("hash", "usi_hash", "memory")
    return max(1, min(by_cores, by_memory, _MOST_ENGINES))
