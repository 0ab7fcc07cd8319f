"""Operations on whole rows of a network, in vector instructions. Each is made for one width of row."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from frontend.pogon.compiled.intrinsics import call
from frontend.pogon.compiled.shape import HIDDEN_ONE


def _starts(context: Any, builder: Any, kinds: Any, arrays: Any) -> list[Any]:
    return [context.make_array(kind)(context, builder, array).data for kind, array in zip(kinds, arrays, strict=True)]


def _load(builder: Any, start: Any, row: Any) -> Any:
    return builder.load(builder.bitcast(start, row.as_pointer()), align=2, typ=row)


def _store(builder: Any, start: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(start, value.type.as_pointer()), align=2)


@contextmanager
def _each_row(builder: Any, rows: Any, indices: Any, count: Any, width: int) -> Iterator[Any]:
    """Emits a loop over the first `count` indices, and yields the start of the row that the current one names."""
    with cgutils.for_range(builder, count) as loop:
        index = builder.zext(builder.load(builder.gep(indices, [loop.index])), count.type)
        yield builder.gep(rows, [builder.mul(index, count.type(width))])


def make_combine_rows(width: int) -> Callable[..., None]:
    """The operation computes `out = sum(added) - sum(removed)`, for two tuples of rows."""
    row = ir.VectorType(ir.IntType(16), width)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        added, removed = (
            [
                _load(builder, start, row)
                for start in _starts(context, builder, kinds, cgutils.unpack_tuple(builder, rows))
            ]
            for kinds, rows in zip(signature.args[1:], arguments[1:], strict=True)
        )
        [out] = _starts(context, builder, signature.args[:1], arguments[:1])
        _store(builder, out, builder.sub(reduce(builder.add, added), reduce(builder.add, removed)))

    def typer(context: Any, out: Any, added: Any, removed: Any) -> Any:
        return types.void(out, added, removed), emit

    operation: Callable[..., None] = intrinsic(typer)
    return operation


def make_sum_rows(width: int) -> Callable[..., None]:
    """The operation computes `out = base + rows[indices[0]] + ... + rows[indices[count - 1]]`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        out, base, rows, indices = _starts(context, builder, signature.args[:4], arguments[:4])
        element, count = signature.args[0].dtype, arguments[4]
        row = ir.VectorType(context.get_data_type(element), width)
        add = builder.fadd if isinstance(element, types.Float) else builder.add
        total = cgutils.alloca_once_value(builder, _load(builder, base, row))
        with _each_row(builder, rows, indices, count, width) as start:
            builder.store(add(builder.load(total), _load(builder, start, row)), total)
        _store(builder, out, builder.load(total))

    def typer(context: Any, out: Any, base: Any, rows: Any, indices: Any, count: Any) -> Any:
        return types.void(out, base, rows, indices, types.int64), emit

    operation: Callable[..., None] = intrinsic(typer)
    return operation


def make_add_to_rows(width: int) -> Callable[..., None]:
    """The operation adds `change` to each of `rows[indices[0]]` to `rows[indices[count - 1]]`, in floating point."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        rows, indices, change = _starts(context, builder, signature.args[:3], arguments[:3])
        row, count = ir.VectorType(ir.FloatType(), width), arguments[3]
        change = _load(builder, change, row)
        with _each_row(builder, rows, indices, count, width) as start:
            _store(builder, start, builder.fadd(_load(builder, start, row), change))

    def typer(context: Any, rows: Any, indices: Any, change: Any, count: Any) -> Any:
        return types.void(rows, indices, change, types.int64), emit

    operation: Callable[..., None] = intrinsic(typer)
    return operation


def make_activated_dot(width: int) -> Callable[..., int]:
    """The operation clips and squares each unit, multiplies it by its weight, and returns the sum."""
    row, wide_row = ir.VectorType(ir.IntType(16), width), ir.VectorType(ir.IntType(32), width)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        units, factors = (_load(builder, start, row) for start in _starts(context, builder, signature.args, arguments))
        units = call(builder, f"llvm.smax.v{width}i16", row, units, ir.Constant(row, [0] * width))
        units = call(builder, f"llvm.smin.v{width}i16", row, units, ir.Constant(row, [HIDDEN_ONE] * width))
        # A unit times its weight fits in 16 bits, so multiplying by the unit again can use multiply-and-add.
        products = builder.mul(builder.sext(builder.mul(units, factors), wide_row), builder.sext(units, wide_row))
        total = call(builder, f"llvm.vector.reduce.add.v{width}i32", ir.IntType(32), products)
        return builder.sext(total, ir.IntType(64))

    def typer(context: Any, accumulators: Any, weights: Any) -> Any:
        return types.int64(accumulators, weights), emit

    operation: Callable[..., int] = intrinsic(typer)
    return operation
