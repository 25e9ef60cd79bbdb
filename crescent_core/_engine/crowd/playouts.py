"""How a player of the crowd plays a game: step by step, or plan by plan."""

from ..compiler import Array, Record, choose, inlined, kernel
from ..dice import draw, reduce_below
from ..position.steps import REDEAL, make_step, source_of, target_of
from .plans import follow_a_plan
from .seat import MAX_GAME_STEPS, list_choices, take_step
from .styles import TIE_BITS, cost_of_step, count_wanted
from .view import redeal


@inlined
def _best_looking(seat: Record, count: int, way_back: int) -> int:
    """The step, of the first `count` choices, that costs least. Of equals it is the first."""
    view, style = seat.views[0], seat.style
    wanted, lowest = count_wanted(view, style), 1 << 60
    for at in range(count):
        step = seat.choices[at]
        cost = cost_of_step(view, step, style, wanted) + choose(step == way_back, style.whim, 0)
        cost = (cost << TIE_BITS) + reduce_below(draw(seat.dice), style.whim << TIE_BITS)
        # Packed into one number, the cheapest step is found without a branch.
        lowest = min(lowest, cost << 32 | at << 16 | step)
    return lowest & 0xFFFF


@kernel
def _play_by_eye(seat: Record) -> None:
    """One round: a card home if any fits, else the pile move that looks best just now."""
    view, idle, way_back = seat.views[0], 0, -1
    while view.steps < MAX_GAME_STEPS:
        idle = 0 if view.faces & view.wanted else idle + 1
        count = list_choices(seat) if idle <= seat.style.patience else 0
        if count == 0:
            return
        step = _best_looking(seat, count, way_back) if count > 1 else seat.choices[0]
        way_back = make_step(target_of(step), source_of(step))
        take_step(seat, step)


@inlined
def _play_by_plans(seat: Record) -> None:
    """One round: follow the best plan in sight, until there is none or plans bring nothing home."""
    view, idle = seat.views[0], 0
    while view.left and idle <= seat.style.patience and view.steps < MAX_GAME_STEPS:
        before = view.left
        if not follow_a_plan(seat):
            return
        idle = idle + 1 if view.left == before else 0


@inlined
def copy_steps(line: Array, target: Array, first: int, end: int) -> None:
    for at in range(first, end):
        target[at] = line[at]


@inlined
def _play_best_try(seat: Record) -> None:
    """One round, taken back and played again by eye, of which the best try stands."""
    view = seat.views[0]
    seat.round_start, first = view, view.steps
    for attempt in range(seat.style.tries):
        seat.views[0] = seat.round_start
        _play_by_eye(seat)
        if view.left == 0:
            return
        if attempt == 0 or view.left < seat.best_try.left:
            seat.best_try = view
            copy_steps(seat.line, seat.best_line, first, view.steps)
    seat.views[0] = seat.best_try
    copy_steps(seat.best_line, seat.line, first, view.steps)


@inlined
def play_out(seat: Record, start: Record) -> None:
    """One game, which ends in `seat.views[0]` after the steps in `seat.line`."""
    seat.views[0] = start
    view = seat.views[0]
    while True:
        if seat.style.sight:
            _play_by_plans(seat)
        elif seat.style.tries > 1:
            _play_best_try(seat)
        else:
            _play_by_eye(seat)
        if view.left == 0 or view.redeals == 0:
            return
        seat.line[view.steps] = REDEAL
        redeal(view)
