"""Processor instructions for which Python has no operator."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_INT = types.int64


def _unary(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typer(context: Any, value: Any) -> Any:
        return _INT(_INT), lambda context, builder, signature, arguments: emit(builder, *arguments)

    function: Callable[[int], int] = intrinsic(typer)
    return function


def _binary(emit: Callable[[Any, Any, Any], Any]) -> Callable[[int, int], int]:
    def typer(context: Any, first: Any, second: Any) -> Any:
        return _INT(_INT, _INT), lambda context, builder, signature, arguments: emit(builder, *arguments)

    function: Callable[[int, int], int] = intrinsic(typer)
    return function


def call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _word(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, _I64.as_pointer())


def _emit_store(builder: Any, address: Any, value: Any) -> Any:
    builder.store_atomic(value, _word(builder, address), "monotonic", 8)
    return value


def _emit_prefetch(builder: Any, address: Any) -> Any:
    call(builder, "llvm.prefetch.p0", ir.VoidType(), _word(builder, address), _I32(0), _I32(3), _I32(1))
    return address


popcount = _unary(lambda builder, bits: builder.ctpop(bits))
lsb = _unary(lambda builder, bits: builder.cttz(bits, ir.IntType(1)(0)))
"""Returns the lowest square of a bitboard."""
byte_swap = _unary(lambda builder, bits: builder.bswap(bits))
shift_right = _binary(lambda builder, bits, count: builder.lshr(bits, count))
"""Shifts in zeros, whereas `>>` would copy the sign bit."""
# numba's own "-" and "*" promise LLVM that they never overflow, and bit tricks do so on purpose.
wrapping_sub = _binary(lambda builder, first, second: builder.sub(first, second))
wrapping_mul = _binary(lambda builder, first, second: builder.mul(first, second))
clear_lsb = _unary(lambda builder, bits: builder.and_(bits, builder.sub(bits, _I64(1))))
# These are atomic. Otherwise the compiler might read a value only once, and miss what another thread writes.
load = _unary(lambda builder, address: builder.load_atomic(_word(builder, address), "monotonic", 8, typ=_I64))
store = _binary(_emit_store)
prefetch = _unary(_emit_prefetch)
