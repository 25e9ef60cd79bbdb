"""A priority queue and a set of keys, on arrays that the caller owns."""

from .compiler import Array, inlined


@inlined
def push(queue: Array, entry: int) -> None:
    """Add to a binary heap whose length is `queue[0]`."""
    queue[0] += 1
    at = queue[0]
    while at > 1 and queue[at >> 1] > entry:
        queue[at] = queue[at >> 1]
        at >>= 1
    queue[at] = entry


@inlined
def pop(queue: Array) -> int:
    """Remove and return the lowest entry."""
    lowest, last = queue[1], queue[queue[0]]
    queue[0] -= 1
    length, at = queue[0], 1
    while 2 * at <= length:
        # The slot past the end still holds `last`, so reading it is harmless.
        child = 2 * at + (queue[2 * at + 1] < queue[2 * at])
        if queue[child] >= last:
            break
        queue[at] = queue[child]
        at = child
    queue[at] = last
    return lowest


@inlined
def add_if_new(seen: Array, key: int) -> bool:
    """Add to an open-addressed set, which must have a free slot and a power of two of them."""
    return _claim(seen, key >> 1, key | 1)


@inlined
def add_mark_if_new(seen: Array, key: int) -> bool:
    """The same in 32-bit slots, which keep one half of the key; the other picks the slot."""
    return _claim(seen, key, key >> 32 | 1)


@inlined
def _claim(seen: Array, slot: int, mark: int) -> bool:
    while True:
        slot &= len(seen) - 1
        if seen[slot] == mark:
            return False
        if seen[slot] == 0:
            seen[slot] = mark
            return True
        slot += 1


@inlined
def clear(values: Array) -> None:
    for at in range(len(values)):
        values[at] = 0


def slots_for(keys: int) -> int:
    """A size for a set of that many keys that keeps it at most two thirds full."""
    return 1 << (keys * 3 // 2).bit_length()
