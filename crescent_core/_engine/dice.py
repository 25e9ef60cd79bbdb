"""Hashing and random numbers. Compiled integers are signed, 64 bits wide, and wrap."""

from .compiler import Array, inlined

GOLDEN = 0x9E3779B97F4A7C15 - 2**64
_FIRST_FACTOR = 0xBF58476D1CE4E5B9 - 2**64
_SECOND_FACTOR = 0x94D049BB133111EB - 2**64


@inlined
def scramble(value: int) -> int:
    """SplitMix64's mixing step. The masks make the shifts unsigned."""
    value = (value ^ (value >> 30) & (2**34 - 1)) * _FIRST_FACTOR
    value = (value ^ (value >> 27) & (2**37 - 1)) * _SECOND_FACTOR
    return value ^ (value >> 31) & (2**33 - 1)


@inlined
def draw(dice: Array) -> int:
    """The next number of the generator whose state is `dice[0]`."""
    dice[0] += GOLDEN
    return scramble(dice[0])


@inlined
def reduce_below(bits: int, limit: int) -> int:
    """Turn random bits into a number from 0 to `limit` - 1."""
    return (bits & (2**32 - 1)) * limit >> 32


@inlined
def draw_below(dice: Array, limit: int) -> int:
    return reduce_below(draw(dice), limit)
