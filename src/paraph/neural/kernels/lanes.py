"""Vectors of eight numbers as values in Numba.

A small layer's loops are too short for the compiler's own vectoriser, whose set-up and leftover
handling would cost more than the arithmetic. These are LLVM's portable vectors, so they compile to
whatever the processor has. Nothing here checks bounds: `layout` pads every row to whole vectors.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from paraph.neural.layout import WIDTH


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, WIDTH))


def _pick(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    order = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes)
    return builder.shuffle_vector(first, second, order)


def _spread(context: Any, builder: Any, value: Any, given: Any, lanes: Lanes) -> Any:
    """A vector as it is, or a scalar copied to every lane."""
    if isinstance(given, Lanes):
        return value
    blank = ir.Constant(context.get_value_type(lanes), ir.Undefined)
    scalar = context.cast(builder, value, given, lanes.dtype)
    return _pick(
        builder, builder.insert_element(blank, scalar, ir.IntType(32)(0)), blank, [0] * WIDTH
    )


def _call(builder: Any, name: str, *vectors: Any) -> Any:
    kind = vectors[0].type
    function = cgutils.get_or_insert_function(
        builder.module,
        ir.FunctionType(kind, [kind] * len(vectors)),
        f"llvm.{name}.v{WIDTH}{kind.element.intrinsic_name}",
    )
    return builder.call(function, vectors)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), kind.as_pointer())


def _lanewise(emit: Callable[..., Any], *given: Any) -> tuple[Any, Callable[..., Any]]:
    """The signature and code of an operation whose scalar arguments count as whole vectors."""
    lanes = next(kind for kind in given if isinstance(kind, Lanes))

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments, given, strict=True)
        return emit(builder, *(_spread(context, builder, *pair, lanes) for pair in pairs))

    return lanes(*given), generate


def _define(operation: Any, instruction: str) -> None:
    @type_callable(operation)
    def infer(context: Any) -> Any:
        return lambda a, b: next((kind for kind in (a, b) if isinstance(kind, Lanes)), None)

    @lower_builtin(operation, Lanes, Lanes)
    @lower_builtin(operation, Lanes, types.Number)
    @lower_builtin(operation, types.Number, Lanes)
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _, generate = _lanewise(getattr(ir.IRBuilder, instruction), *signature.args)
        return generate(context, builder, signature, arguments)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@intrinsic
def plain_loops(typing: Any) -> Any:
    """Keep the compiler from unrolling the calling function's loops, which are mostly short."""
    return types.void(), lambda context, builder, *_: builder.function.attributes.add("optsize")


@intrinsic
def load(typing: Any, array: Any, at: Any) -> Any:
    """The eight numbers from this offset in a contiguous array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = context.get_value_type(signature.return_type)
        return builder.load(_address(context, builder, signature, arguments, kind), align=4)

    return Lanes(array.dtype)(array, types.intp), generate


@intrinsic
def store(typing: Any, array: Any, at: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, arguments[2].type)
        builder.store(arguments[2], address, align=4)

    return types.void(array, types.intp, Lanes(array.dtype)), generate


@intrinsic
def repeat(typing: Any, array: Any, at: Any) -> Any:
    """The number at this offset, in every lane."""
    lanes = Lanes(array.dtype)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = context.get_value_type(array.dtype)
        value = builder.load(_address(context, builder, signature, arguments, kind))
        return _spread(context, builder, value, array.dtype, lanes)

    return lanes(array, types.intp), generate


@intrinsic
def zeros(typing: Any, like: Any) -> Any:
    """Zeros of the same precision as an array."""
    lanes = Lanes(like.dtype)
    return lanes(like), lambda context, *_: ir.Constant(context.get_value_type(lanes), None)


@intrinsic
def sums(typing: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """The sums of four vectors, in the low half and again in the high half."""

    def emit(builder: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
        def fold(first: Any, second: Any, lanes: list[int]) -> Any:
            halves = lanes, [lane + 2 for lane in lanes]
            return builder.fadd(*(_pick(builder, first, second, half) for half in halves))

        # Adding lanes two apart, not neighbours, avoids x86's slow horizontal instruction.
        singly, in_pairs = [0, 8, 1, 9, 4, 12, 5, 13], [0, 1, 8, 9, 4, 5, 12, 13]
        both = fold(fold(a, b, singly), fold(c, d, singly), in_pairs)
        return builder.fadd(both, _pick(builder, both, both, [4, 5, 6, 7, 0, 1, 2, 3]))

    return _lanewise(emit, a, b, c, d)


@intrinsic
def keep_first(typing: Any, vector: Any, count: Any, others: Any) -> Any:
    """The first `count` lanes of a vector, and the remaining lanes of `others`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        limit = _spread(context, builder, arguments[1], count, vector)
        rest = _spread(context, builder, arguments[2], others, vector)
        lanes = ir.Constant(limit.type, [float(lane) for lane in range(WIDTH)])
        return _if_above(builder, limit, lanes, arguments[0], rest)

    return vector(vector, count, others), generate


@intrinsic
def prefetch(typing: Any, array: Any, at: Any) -> Any:
    """Start bringing the number at this offset into the cache. Any offset is safe."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments, ir.IntType(8))
        flags = [ir.IntType(32)(flag) for flag in (0, 3, 1)]  # to read, to keep, as data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in flags)])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *flags])

    return types.void(array, types.intp), generate


@intrinsic
def fma(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c."""
    return _lanewise(lambda builder, *vectors: _call(builder, "fmuladd", *vectors), a, b, c)


@intrinsic
def sqrt(typing: Any, a: Any) -> Any:
    return _lanewise(lambda builder, vector: _call(builder, "sqrt", vector), a)


def _if_above(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), then, otherwise)


@intrinsic
def if_above(typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, `then` if a > b, else `otherwise`."""
    return _lanewise(_if_above, a, b, then, otherwise)


def _exp_minus(builder: Any, x: Any) -> Any:
    if isinstance(x.type.element, ir.DoubleType):
        return _call(builder, "exp", builder.fneg(x))

    def number(value: float) -> Any:
        return ir.Constant(x.type, [value] * WIDTH)

    def mad(a: Any, b: Any, c: Any) -> Any:
        return _call(builder, "fmuladd", a, b, c)

    # Past ±40 the sigmoids are flat, and products of smaller results would be slow subnormals.
    x = _if_above(builder, x, number(40.0), number(40.0), x)
    x = _if_above(builder, number(-40.0), x, number(-40.0), x)
    # e^-x = 2^n e^-r. Adding 1.5 * 2^23 rounds to the whole number n, left in the low bits.
    shift = number(1.5 * 2**23 + 127)
    shifted = mad(x, number(-1 / math.log(2)), shift)
    r = mad(builder.fsub(shifted, shift), number(math.log(2)), x)
    whole = ir.VectorType(ir.IntType(32), WIDTH)
    power = builder.shl(builder.bitcast(shifted, whole), ir.Constant(whole, [23] * WIDTH))
    # Taylor's series to r^7, summed as a tree to shorten the chain of dependent steps.
    terms = [number((-1) ** degree / math.factorial(degree)) for degree in range(8)]
    while len(terms) > 1:
        terms = [mad(high, r, low) for low, high in zip(terms[::2], terms[1::2], strict=True)]
        r = builder.fmul(r, r)
    return builder.fmul(terms[0], builder.bitcast(power, x.type))


@intrinsic
def exp_minus(typing: Any, a: Any) -> Any:
    """e^-a."""
    return _lanewise(_exp_minus, a)
