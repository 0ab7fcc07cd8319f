"""Processor instructions for which Python has no operator."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from frontend.pogon.compiled.shape import HIDDEN_ONE, WIDTH

_I16, _I32, _I64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)
_ROW, _WIDE_ROW = ir.VectorType(_I16, WIDTH), ir.VectorType(_I32, WIDTH)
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


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _word(builder: Any, address: Any) -> Any:
    return builder.inttoptr(address, _I64.as_pointer())


def _emit_store(builder: Any, address: Any, value: Any) -> Any:
    builder.store_atomic(value, _word(builder, address), "monotonic", 8)
    return value


def _emit_prefetch(builder: Any, address: Any) -> Any:
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), _word(builder, address), _I32(0), _I32(3), _I32(1))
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


def _rows(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    arrays = (
        context.make_array(kind)(context, builder, value) for kind, value in zip(signature.args, arguments, strict=True)
    )
    return [builder.bitcast(array.data, _ROW.as_pointer()) for array in arrays]


def _combine(context: Any, out: Any, base: Any, plus: Any, plus_too: Any, minus: Any, minus_too: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        target, *sources = _rows(context, builder, signature, arguments)
        rows = [builder.load(source, align=2, typ=_ROW) for source in sources]
        total = builder.sub(builder.add(builder.add(rows[0], rows[1]), rows[2]), builder.add(rows[3], rows[4]))
        builder.store(total, target, align=2)

    return types.void(out, base, plus, plus_too, minus, minus_too), emit


def _activated_dot(context: Any, accumulators: Any, weights: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        units, factors = (builder.load(row, align=2, typ=_ROW) for row in _rows(context, builder, signature, arguments))
        units = _call(builder, f"llvm.smax.v{WIDTH}i16", _ROW, units, ir.Constant(_ROW, [0] * WIDTH))
        units = _call(builder, f"llvm.smin.v{WIDTH}i16", _ROW, units, ir.Constant(_ROW, [HIDDEN_ONE] * WIDTH))
        # A unit times its weight fits in 16 bits, so multiplying by the unit again can use multiply-and-add.
        products = builder.mul(builder.sext(builder.mul(units, factors), _WIDE_ROW), builder.sext(units, _WIDE_ROW))
        return builder.sext(_call(builder, f"llvm.vector.reduce.add.v{WIDTH}i32", _I32, products), _I64)

    return _INT(accumulators, weights), emit


combine_rows: Callable[..., None] = intrinsic(_combine)
"""Computes `out = base + plus + plus_too - minus - minus_too` on whole rows, in vector instructions."""
activated_dot: Callable[..., int] = intrinsic(_activated_dot)
"""Clips and squares each unit, multiplies it by its weight, and returns the sum."""
