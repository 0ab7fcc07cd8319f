"""How functions become machine code.

A kernel's signature comes from its annotations and is the only one compiled: left to itself, numba would compile a
function again for every literal that it is called with. Only the entry points are cached, each with all that it calls,
so a warm start compiles and loads nothing else.
"""

import contextlib
from collections.abc import Callable, Container, Iterator
from typing import Annotated, Any, TypeVar, get_args

import numba
import numpy as np
from numba import types
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

F = TypeVar("F", bound=Callable[..., Any])

_TYPES: dict[Any, Any] = {
    tuple[int, int, int, int]: types.UniTuple(types.int64, 4),
    int: types.int64,
    bool: types.boolean,
    None: types.void,
}

Text = Annotated[Any, np.uint8]
Moves = Annotated[Any, np.uint16]
Offsets = Annotated[Any, np.uint32]
Numbers = Annotated[Any, np.int64]
MovesOut = Annotated[Any, np.uint16, "written"]
NumbersOut = Annotated[Any, np.int64, "written"]
for _array in (Text, Moves, Offsets, Numbers, MovesOut, NumbersOut):
    _, _element, *_written = get_args(_array)
    _TYPES[_array] = types.Array(numba.from_dtype(np.dtype(_element)), 1, "C", readonly=not _written)

# No kernel allocates memory or divides by zero, so reference counting and the check for zero are switched off.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_kernels: list[tuple[Any, Any, bool]] = []


def _type_of(annotation: Any) -> Any:
    """A game's `State` is annotated with the type of its record."""
    if annotation not in _TYPES:
        _TYPES[annotation] = numba.from_dtype(get_args(annotation)[1])
    return _TYPES[annotation]


def _register(function: F, is_entry: bool, **options: bool) -> F:
    *arguments, result = (_type_of(annotation) for annotation in function.__annotations__.values())
    dispatcher: F = numba.njit(function, **_OPTIONS, **options)
    _kernels.append((dispatcher, result(*arguments), is_entry))
    return dispatcher


def kernel(function: F) -> F:
    return _register(function, False, no_cpython_wrapper=True)


def inlined(function: F) -> F:
    return _register(function, False, no_cpython_wrapper=True, forceinline=True)


def entry(function: F) -> F:
    """Marks a kernel that can be called from Python."""
    return _register(function, True, cache=True)


@contextlib.contextmanager
def without_compiler() -> Iterator[None]:
    """Within this, entry points load faster from the cache, but nothing can be compiled.

    Before numba reads its cache, it imports all that it knows how to compile, which takes a third of Pogon's start.
    Machine code that is already compiled needs only numba's runtime.
    """
    context = cpu_target.target_context
    context.refresh = lambda: rtsys.initialize(context)
    try:
        yield
    finally:
        del context.refresh


def build(entries_only: bool, modules: Container[str]) -> None:
    """Compiles the modules' kernels in the order of their definition, which puts each after those that it calls."""
    for dispatcher, signature, is_entry in _kernels:
        if dispatcher.__module__ in modules and (is_entry or not entries_only) and not dispatcher.signatures:
            dispatcher.compile(signature)
            dispatcher.disable_compile()
