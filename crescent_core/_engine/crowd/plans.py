"""How a player of the crowd plans: a short search, the cheapest position first.

A build spends more time here than anywhere else. Whether a position is new, or the best so far, is
a toss-up, and a branch on it would often be mispredicted. So those choices are left to `choose`.

A node's *entry* is one number that holds its cost, a share of chance and its index, so the lowest
entry names the cheapest node. A node is a *gain* if a plan may end there.
"""

from ..compiler import Array, Record, choose, inlined, kernel
from ..dice import draw, reduce_below, wrap
from ..position.records import card_key
from ..position.steps import HOME, MAX_STEPS, source_of, target_of
from .seat import NODE_BITS, SEEN_SLOTS, take_step
from .styles import MAX_SIGHT, TIE_BITS, cost_of_step, count_wanted
from .view import for_each_step, move_card

_NO_ENTRY = 2**31 - 1
_INDEX = 2**NODE_BITS - 1
"""An entry's bits that are its index. Masking any index with it spares Numba's test of its sign."""

_SCAN_WIDTH = 32

_Parent = tuple[Record, int, int, int, int, int]
"""The seat, then a node's view, key, cost and `count_wanted`, and the bar for a gain's cost."""

_Found = tuple[int, int]
"""The number of nodes, and the lowest entry of those that wait."""


@inlined
def _key_after(view: Record, step: int, key: int) -> int:
    source, target = source_of(step), target_of(step)
    card = view.top[source]
    key = wrap(key, card_key(source, view.size[source] - 1, card), -1)
    if target == HOME:
        return key
    return wrap(key, card_key(target, view.size[target], card), 1)


@inlined
def _is_new(seat: Record, key: int) -> bool:
    """Each plan starts from a fresh key, so the table needs no clearing. It may forget."""
    slot = key >> 20 & SEEN_SLOTS - 1
    known, seat.seen[slot] = seat.seen[slot], key
    return known != key


@inlined
def _add_child(parent: _Parent, view: Record, step: int, found: _Found) -> _Found:
    """A child that is not new is written but not counted, so the next one takes its place."""
    seat, origin, key, cost, wanted, bar = parent
    count, cheapest = found
    key = _key_after(view, step, key)
    cost += cost_of_step(view, step, seat.style, wanted)
    chance = reduce_below(key, seat.style.whim << TIE_BITS)
    entry = (cost << TIE_BITS) + chance << NODE_BITS | count
    child = seat.nodes[count & _INDEX]
    child.key, child.cost, child.origin, child.step = key, cost, origin, step
    is_gain = (target_of(step) == HOME) | (cost < bar)
    seat.queue[count & _INDEX] = entry
    seat.gains[count & _INDEX] = choose(is_gain, entry, _NO_ENTRY)
    is_new = _is_new(seat, key)
    return count + is_new, min(cheapest, choose(is_new, entry, _NO_ENTRY))


@inlined
def _in_whole_scans(count: int) -> int:
    """Rounded up, so that a loop of this length becomes a few vector instructions."""
    return count + _SCAN_WIDTH - 1 & -_SCAN_WIDTH & _INDEX


@inlined
def _lowest(entries: Array, count: int) -> int:
    """A search is so short that reading all its entries is quicker than keeping a heap."""
    lowest = entries[0]
    for at in range(_in_whole_scans(count)):
        lowest = min(lowest, entries[at])
    return lowest


@kernel
def _plan(seat: Record) -> int:
    """The best node in sight, or 0 if none is a gain."""
    nodes, views, queue, style = seat.nodes, seat.views, seat.queue, seat.style
    for at in range(_in_whole_scans(style.sight + MAX_STEPS)):
        queue[at] = seat.gains[at] = _NO_ENTRY
    nodes[0].key = draw(seat.dice)
    _is_new(seat, nodes[0].key)
    count, cheapest, taken = 1, _NO_ENTRY, 0
    for origin in range(MAX_SIGHT):
        view = views[origin]
        # Any position with fewer cards is a gain. A patient player also takes a cheaper one.
        bar = choose(view.left < views[0].left, _NO_ENTRY, 0 if style.patience else -_NO_ENTRY)
        parent = seat, origin, nodes[taken].key, nodes[taken].cost, count_wanted(view, style), bar
        found = for_each_step(view, True, _add_child, parent, (count, cheapest))
        if view.left == 1:  # The last card always fits home, so the one child wins.
            return count
        count, cheapest = for_each_step(view, False, _add_child, parent, found)
        queue[count & _INDEX] = seat.gains[count & _INDEX] = _NO_ENTRY
        if count >= style.sight or cheapest == _NO_ENTRY:
            break
        taken = cheapest & _INDEX
        queue[taken] = _NO_ENTRY
        seat.node_of_view[origin + 1] = taken
        views[origin + 1] = views[nodes[taken].origin]
        move_card(views[origin + 1], nodes[taken].step)
        cheapest = _lowest(queue, style.sight)
    best = _lowest(seat.gains, count)
    return 0 if best == _NO_ENTRY else best & _INDEX


@inlined
def follow_a_plan(seat: Record) -> bool:
    """Play the steps to the best position in sight. False if none is a gain."""
    end = _plan(seat)
    if end == 0:
        return False
    last = node = seat.nodes[end]
    while node.origin:
        played = seat.views[node.origin].steps
        node = seat.nodes[seat.node_of_view[node.origin]]
        seat.line[played - 1] = node.step
    seat.views[0] = seat.views[last.origin]
    take_step(seat, last.step)
    return True
