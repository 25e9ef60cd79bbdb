"""Hashing and random numbers, in signed integers of 64 bits.

Numba promises LLVM that `+`, `-` and `*` never overflow, and LLVM drops code that would. So
arithmetic on a hash goes through `wrap`.
"""

import hashlib
from typing import Any

from numba import types

from .compiler import Array, inlined, instruction

GOLDEN = 0x9E3779B97F4A7C15 - 2**64
_FIRST_FACTOR = 0xBF58476D1CE4E5B9 - 2**64
_SECOND_FACTOR = 0x94D049BB133111EB - 2**64


def seed_of(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], signed=True)


def _multiply_and_add(builder: Any, base: Any, term: Any, factor: Any) -> Any:
    return builder.add(base, builder.mul(term, factor))


@instruction(types.int64, _multiply_and_add)
def wrap(base: int, term: int, factor: int) -> int:
    return (base + term * factor + 2**63) % 2**64 - 2**63


@inlined
def scramble(value: int) -> int:
    """SplitMix64's mixing step. The masks make the shifts unsigned."""
    value = wrap(0, value ^ (value >> 30) & (2**34 - 1), _FIRST_FACTOR)
    value = wrap(0, value ^ (value >> 27) & (2**37 - 1), _SECOND_FACTOR)
    return value ^ (value >> 31) & (2**33 - 1)


@inlined
def draw(dice: Array) -> int:
    """The next number of the generator whose state is `dice[0]`."""
    dice[0] = wrap(dice[0], GOLDEN, 1)
    return scramble(dice[0])


@inlined
def reduce_below(bits: int, limit: int) -> int:
    """Turn random bits into a number from 0 to `limit` - 1."""
    return (bits & (2**32 - 1)) * limit >> 32


@inlined
def draw_below(dice: Array, limit: int) -> int:
    return reduce_below(draw(dice), limit)
