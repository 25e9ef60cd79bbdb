"""Room for one game of the crowd.

It is a single record, so that compiled code reaches all its parts from one address.
"""

import numpy as np

from ..compiler import Record, inlined
from .styles import MAX_SIGHT, STYLE
from .view import VIEW, for_each_step, move_card

MAX_GAME_STEPS = 2000
"""Far more than any game takes. The plan that passes it is still played to its end."""

LINE_ROOM = MAX_GAME_STEPS + 2 * MAX_SIGHT
NODE_BITS = 9
SEEN_SLOTS = 2048
_CHOICES = 128
"""Room for any position's steps. Masking an index with it spares Numba's test of its sign."""

_NODE = np.dtype(
    [
        ("key", np.int64),
        ("cost", np.int32),  # compared with the start's
        ("origin", np.uint16),  # the view from which its step was taken
        ("step", np.uint16),
    ]
)

_SEAT = np.dtype(
    [
        ("views", VIEW, MAX_SIGHT),  # the game as it stands, then those that a plan looked beyond
        # For a player who takes a round back.
        ("round_start", VIEW),
        ("best_try", VIEW),
        ("best_line", np.int16, LINE_ROOM),
        # For a player who plans.
        ("queue", np.int32, 2**NODE_BITS),  # by node, its entry while it waits
        ("gains", np.int32, 2**NODE_BITS),  # by node, its entry if a plan may end there
        ("nodes", _NODE, 2**NODE_BITS),
        ("seen", np.int64, SEEN_SLOTS),
        ("node_of_view", np.uint16, MAX_SIGHT),
        # For everyone.
        ("dice", np.int64, (1,)),
        ("style", STYLE),
        ("choices", np.uint16, _CHOICES),
        ("line", np.int16, LINE_ROOM),  # the steps played
    ],
    align=True,
)


def new_seat(seed: int) -> Record:
    # Views are copied all the time, which is quickest if they start on a cache line.
    spare = np.zeros(_SEAT.itemsize + 64, np.uint8)
    seat = np.frombuffer(spare, _SEAT, count=1, offset=-spare.ctypes.data % 64)[0]
    seat["dice"] = seed
    return seat


@inlined
def take_step(seat: Record, step: int) -> None:
    seat.line[seat.views[0].steps] = step
    move_card(seat.views[0], step)


@inlined
def _add_choice(seat: Record, _view: Record, step: int, count: int) -> int:
    seat.choices[count & _CHOICES - 1] = step
    return count + 1


@inlined
def list_choices(seat: Record) -> int:
    """List the steps home if there are any, else those to piles, and return their number."""
    view = seat.views[0]
    if view.faces & view.wanted:
        return for_each_step(view, True, _add_choice, seat, 0)
    return for_each_step(view, False, _add_choice, seat, 0)
