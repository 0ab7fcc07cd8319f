"""How functions become machine code.

A kernel's signature comes from its annotations and is the only one compiled: left to itself, numba would compile a
function again for every literal that it is called with. Only the entry points are cached, each with all that it calls,
so a warm start compiles and loads nothing else.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba import types

from frontend.pogon.compiled.state import STATE, State

F = TypeVar("F", bound=Callable[..., Any])

_TYPES = {State: numba.from_dtype(STATE), int: types.int64, bool: types.boolean, None: types.void}
# No kernel allocates memory or divides by zero, so reference counting and the check for zero are switched off.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_kernels: list[tuple[Any, Any, bool]] = []


def _register(function: F, is_entry: bool, **options: bool) -> F:
    *arguments, result = (_TYPES[annotation] for annotation in function.__annotations__.values())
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


def build(entries_only: bool) -> None:
    """Compiles the kernels in the order of their definition, which puts each after those that it calls."""
    for dispatcher, signature, is_entry in _kernels:
        if is_entry or not entries_only:
            dispatcher.compile(signature)
            dispatcher.disable_compile()
