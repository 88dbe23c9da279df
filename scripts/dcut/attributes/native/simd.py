"""Packs: WIDTH features that a kernel treats as one number, using the CPU's vector instructions.

Inside a kernel, packs take + − × ÷, `abs` and comparisons, mixed freely with plain numbers.
Comparisons give masks, which take & and feed `where` and `any_lane`. A lane never affects another,
so a feature's result does not depend on its neighbours. LLVM splits a pack into whatever registers
the CPU has. This module only teaches Numba the two types; it holds no statistics.
"""

# Numba's extension interface has no annotations.
# mypy: allow-untyped-calls, allow-untyped-decorators

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, lower_cast, models, register_model
from numba.extending import type_callable as type_rule

from dcut.runtime.arrays import Floats
from dcut.runtime.jit import inlined

WIDTH = 16
Pack: TypeAlias = Any
Mask: TypeAlias = Any
Packs: TypeAlias = Any
"""An array whose elements are packs."""

DOUBLES = ir.VectorType(ir.DoubleType(), WIDTH)
WORDS = ir.VectorType(ir.IntType(64), WIDTH)
FLAGS = ir.VectorType(ir.IntType(1), WIDTH)


def to_packs(values: Floats) -> Floats:
    """Features × samples as packs × samples × WIDTH; the last feature fills the spare lanes."""
    features, samples = values.shape
    whole, rest = divmod(features, WIDTH)
    packed = np.empty((whole + (rest > 0), samples, WIDTH))
    packed[:whole] = values[: whole * WIDTH].reshape(whole, WIDTH, samples).transpose(0, 2, 1)
    packed[whole:] = values[np.minimum(whole * WIDTH + np.arange(WIDTH), features - 1)].T
    return packed


def to_lanes(values: Floats, fill: float) -> Floats:
    """One value per feature as packs × WIDTH, with `fill` in the spare lanes."""
    return np.append(values, np.full(-len(values) % WIDTH, fill)).reshape(-1, WIDTH)


class PackType(types.Type):
    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, types.Float) else None


class MaskType(types.Type):
    pass


PACK, MASK = PackType("Pack"), MaskType("Mask")


@register_model(MaskType)
class _MaskModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, FLAGS)


@register_model(PackType)
class _PackModel(models.PrimitiveModel):
    """In an array a pack is a packed structure, which unlike a vector may lie at any address."""

    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, DOUBLES)

    def get_data_type(self) -> Any:
        return ir.LiteralStructType([DOUBLES], packed=True)

    def as_data(self, builder: Any, value: Any) -> Any:
        return builder.insert_value(self.get_data_type()(ir.Undefined), value, 0)

    def from_data(self, builder: Any, value: Any) -> Any:
        return builder.extract_value(value, 0)


@lower_cast(types.Number, PackType)
def _broadcast(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    number = context.cast(builder, value, source, types.float64)
    first = builder.insert_element(DOUBLES(ir.Undefined), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's form of `emit(builder, *vectors)`, with plain numbers broadcast first."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vectors = [
            value if kind == MASK else context.cast(builder, value, kind, PACK)
            for value, kind in zip(arguments, signature.args, strict=True)
        ]
        return emit(builder, *vectors)

    return lower


def _binary(function: Any, operand: Any, result: Any, emit: Callable[..., Any]) -> None:
    def rule(left: Any, right: Any) -> Any:
        known = all(kind == operand or isinstance(kind, types.Number) for kind in (left, right))
        return result if known and operand in (left, right) else None

    type_rule(function)(lambda context: rule)
    own = type(operand)
    for pair in (own, own), (own, types.Number), (types.Number, own):
        lower_builtin(function, *pair)(_lowering(emit))


def _unary(function: Any, operand: Any, emit: Callable[..., Any]) -> None:
    type_rule(function)(lambda context: lambda value: operand if value == operand else None)
    lower_builtin(function, type(operand))(_lowering(emit))


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, value: Any) -> Any:
        shape = ir.FunctionType(DOUBLES, [DOUBLES])
        function = builder.module.declare_intrinsic(f"llvm.{name}.v{WIDTH}f64", fnty=shape)
        return builder.call(function, [value])

    return emit


def _arithmetic(name: str) -> Callable[..., Any]:
    # "contract" allows fused multiply-add, and no reordering.
    return lambda builder, left, right: getattr(builder, name)(left, right, flags=["contract"])


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.fcmp_ordered(symbol, left, right)


def _choice(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, b, a), b, a)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _binary(getattr(operator, _name), PACK, PACK, _arithmetic(_instruction))
    _binary(getattr(operator, f"i{_name}"), PACK, PACK, _arithmetic(_instruction))
for _name, _symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=="}.items():
    _binary(getattr(operator, _name), PACK, MASK, _comparison(_symbol))
_binary(operator.and_, MASK, MASK, ir.IRBuilder.and_)
_unary(operator.neg, PACK, ir.IRBuilder.fneg)
_unary(abs, PACK, _llvm("fabs"))

operation: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


@inlined
def packs(array: Floats) -> Packs:
    """View a contiguous float64 array whose last axis is WIDTH long as an array of packs."""
    return np.frombuffer(array, PACK).reshape(array.shape[:-1])  # type: ignore[call-overload]


@operation
def spread(typing: Any, number: Any) -> Any:
    """The number in every lane."""
    return PACK(number), _lowering(lambda builder, value: value)


@operation
def where(typing: Any, mask: Any, chosen: Any, other: Any) -> Any:
    """`chosen` in the lanes of the mask, `other` in the rest."""
    return PACK(mask, chosen, other), _lowering(ir.IRBuilder.select)


@operation
def maximum(typing: Any, value: Any, bound: Any) -> Any:
    """The larger in each lane; `value` if either is NaN."""
    return PACK(value, bound), _lowering(_choice(">"))


@operation
def minimum(typing: Any, value: Any, bound: Any) -> Any:
    """The smaller in each lane; `value` if either is NaN."""
    return PACK(value, bound), _lowering(_choice("<"))


@operation
def sqrt(typing: Any, value: Any) -> Any:
    """The square root of each lane."""
    return PACK(value), _lowering(_llvm("sqrt"))


@operation
def rint(typing: Any, value: Any) -> Any:
    """The nearest whole number in each lane."""
    return PACK(value), _lowering(_llvm("rint"))


@operation
def any_lane(typing: Any, mask: Any) -> Any:
    """Whether the mask is set in any lane."""
    word = ir.IntType(WIDTH)
    return types.boolean(mask), _lowering(
        lambda builder, flags: builder.icmp_unsigned("!=", builder.bitcast(flags, word), word(0))
    )


def _words(value: int) -> Any:
    return WORDS([value] * WIDTH)


def _exponent(builder: Any, value: Any) -> Any:
    """k with value = 2^k·m and √½ ≤ m < √2, read from the bits of a positive, normal double."""
    root_half = int(np.sqrt(0.5).view(np.int64))
    return builder.ashr(builder.sub(builder.bitcast(value, WORDS), _words(root_half)), _words(52))


@operation
def exponent(typing: Any, value: Any) -> Any:
    """k in value = 2^k·m with √½ ≤ m < √2."""
    return PACK(value), _lowering(lambda b, x: b.sitofp(_exponent(b, x), DOUBLES))


@operation
def mantissa(typing: Any, value: Any) -> Any:
    """m in value = 2^k·m with √½ ≤ m < √2."""

    def emit(builder: Any, x: Any) -> Any:
        scale = builder.shl(_exponent(builder, x), _words(52))
        return builder.bitcast(builder.sub(builder.bitcast(x, WORDS), scale), DOUBLES)

    return PACK(value), _lowering(emit)


@operation
def power_of_two(typing: Any, value: Any) -> Any:
    """2^k for whole k between −1022 and 1023."""

    def emit(builder: Any, k: Any) -> Any:
        # Adding 2^52 leaves the biased exponent in the lowest bits.
        biased = builder.bitcast(builder.fadd(k, DOUBLES([2.0**52 + 1023] * WIDTH)), WORDS)
        return builder.bitcast(builder.shl(biased, _words(52)), DOUBLES)

    return PACK(value), _lowering(emit)
