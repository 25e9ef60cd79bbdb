"""How the engine is compiled, and where the compiled code is kept. See docs/architecture.md."""

from .functions import WIDTH, Array, Record, inlined, instruction, kernel, lowest_bit, places_of

__all__ = [
    "WIDTH",
    "Array",
    "Record",
    "inlined",
    "instruction",
    "kernel",
    "lowest_bit",
    "places_of",
]
