"""How a player of the crowd plays a game: step by step, or plan by plan."""

from typing import NamedTuple

import numpy as np

from crescent_core.cards import DEALT

from ..compiler import Array, Record, inlined, kernel
from ..containers import pop, push
from ..dice import draw, reduce_below, scramble, wrap
from ..position.steps import HOME, MAX_STEPS, REDEAL, face_of, make_step, source_of, target_of
from .styles import MAX_SIGHT, cost_of_step, count_wanted
from .view import VIEW, list_steps, movable_faces, move_card, redeal

_MAX_GAME_STEPS = 2000
"""Far more than any game takes; it bounds the room for one."""

_NODE_BITS = 10
_TIE_BITS = 8
_SEEN_SLOTS = 2048
_NODE = np.dtype(
    [
        ("key", np.int64),
        ("cost", np.int32),  # compared with the start's
        ("parent", np.uint16),
        ("step", np.uint16),
        ("slot", np.uint16),  # of its view, once it has one
        ("depth", np.int16),
    ],
    align=True,
)


class Seat(NamedTuple):
    """Room for one game. `line[0]` is the number of steps that follow it."""

    views: Array  # the game as it stands, then the positions that a plan has looked beyond
    nodes: Array
    queue: Array
    seen: Array
    choices: Array
    line: Array
    rounds: Array  # for a player who takes a round back: its start, and its best end so far
    best_line: Array
    dice: Array


def new_seat(seed: int) -> Seat:
    room = MAX_SIGHT + MAX_STEPS
    line = np.zeros(_MAX_GAME_STEPS + 2 * room, np.int16)
    return Seat(
        np.zeros(room, VIEW),
        np.zeros(room, _NODE),
        np.zeros(room + 1, np.int64),
        np.zeros(_SEEN_SLOTS, np.int64),
        np.zeros(max(MAX_STEPS, DEALT), np.uint16),
        line,
        np.zeros(2, VIEW),
        np.zeros_like(line),
        np.array([seed], np.int64),
    )


@inlined
def note_step(seat: Seat, step: int) -> None:
    seat.line[0] += 1
    seat.line[seat.line[0]] = step


@kernel
def _play_by_eye(seat: Seat, style: Record) -> None:
    """One round: a card home if any fits, else the pile move that looks best just now."""
    view, choices = seat.views[0], seat.choices
    idle, way_back = 0, -1
    while seat.line[0] < _MAX_GAME_STEPS:
        if view.faces & view.wanted:
            count, idle = list_steps(view, choices, 0, view.faces & view.wanted, True), 0
        elif idle < style.patience:
            count, idle = list_steps(view, choices, 0, movable_faces(view), False), idle + 1
        else:
            return
        if count == 0:
            return
        best = choices[0]
        if count > 1:
            wanted, lowest = count_wanted(view) if style.cover else 0, 1 << 40
            for at in range(count):
                step = choices[at]
                cost = cost_of_step(view, step, style, wanted) + style.whim * (step == way_back)
                cost = (cost << _TIE_BITS) + reduce_below(draw(seat.dice), style.whim << _TIE_BITS)
                if cost < lowest:
                    best, lowest = step, cost
        way_back = make_step(target_of(best), source_of(best))
        move_card(view, best)
        note_step(seat, best)


@inlined
def _key_after(view: Record, step: int, key: int) -> int:
    source, target = source_of(step), target_of(step)
    face = face_of(view.top[source])
    key = wrap(key, scramble(source << 16 | view.size[source] - 1 << 8 | face), -1)
    if target == HOME:
        return key
    return wrap(key, scramble(target << 16 | view.size[target] << 8 | face), 1)


@inlined
def _is_new(seat: Seat, key: int) -> bool:
    """Each plan starts from a fresh key, so the table needs no clearing. It may forget."""
    slot = key >> 20 & _SEEN_SLOTS - 1
    known, seat.seen[slot] = seat.seen[slot], key
    return known != key


@kernel
def _plan(seat: Seat, style: Record) -> int:
    """Look at positions, the cheapest first. Returns the best node, or 0 if none is a gain."""
    nodes, views, choices = seat.nodes, seat.views, seat.choices
    nodes[0].key, seat.queue[0] = draw(seat.dice), 0
    _is_new(seat, nodes[0].key)
    parent, expanded, count, best, lowest = 0, 0, 1, 0, 1 << 60
    while True:
        view, node = views[expanded], nodes[parent]
        homeward = list_steps(view, choices, 0, view.faces & view.wanted, True)
        wanted = count_wanted(view) if style.cover else 0
        for at in range(list_steps(view, choices, homeward, movable_faces(view), False)):
            step = choices[at]
            key = _key_after(view, step, node.key)
            if not _is_new(seat, key):
                continue
            child = nodes[count]
            child.key, child.parent, child.step, child.depth = key, parent, step, node.depth + 1
            child.cost = node.cost + cost_of_step(view, step, style, wanted)
            if at < homeward and view.left == 1:
                return count
            chance = reduce_below(key, style.whim << _TIE_BITS)
            entry = (child.cost << _TIE_BITS) + chance << _NODE_BITS | count
            gains = at < homeward or view.left < views[0].left
            if entry < lowest and (gains or (child.cost < 0 and style.patience > 0)):
                best, lowest = count, entry
            count += 1
            if count < style.sight:
                push(seat.queue, entry)
        if count >= style.sight or seat.queue[0] == 0:
            return best
        parent = pop(seat.queue) & (1 << _NODE_BITS) - 1
        expanded += 1
        nodes[parent].slot = expanded
        views[expanded] = views[nodes[nodes[parent].parent].slot]
        move_card(views[expanded], nodes[parent].step)


@kernel
def _play_by_plans(seat: Seat, style: Record) -> None:
    """One round: follow the best plan in sight, until there is none or plans bring nothing home."""
    view, nodes, idle = seat.views[0], seat.nodes, 0
    while view.left and idle <= style.patience and seat.line[0] < _MAX_GAME_STEPS:
        end, before = _plan(seat, style), view.left
        if end == 0:
            return
        if nodes[end].parent:
            seat.views[0] = seat.views[nodes[nodes[end].parent].slot]
        move_card(view, nodes[end].step)
        played = seat.line[0]
        seat.line[0] += nodes[end].depth
        while end:
            seat.line[played + nodes[end].depth] = nodes[end].step
            end = nodes[end].parent
        idle = idle + 1 if view.left == before else 0


@inlined
def copy_line(line: Array, target: Array, first: int) -> None:
    """Its length, and its steps from `first` on."""
    target[0] = line[0]
    for at in range(first, line[0] + 1):
        target[at] = line[at]


@inlined
def _play_best_try(seat: Seat, style: Record) -> None:
    """One round, taken back and played again by eye, of which the best try stands."""
    seat.rounds[0] = seat.views[0]
    played = seat.line[0]
    for attempt in range(style.tries):
        seat.views[0] = seat.rounds[0]
        seat.line[0] = played
        _play_by_eye(seat, style)
        if seat.views[0].left == 0:
            return
        if attempt == 0 or seat.views[0].left < seat.rounds[1].left:
            seat.rounds[1] = seat.views[0]
            copy_line(seat.line, seat.best_line, played + 1)
    seat.views[0] = seat.rounds[1]
    copy_line(seat.best_line, seat.line, played + 1)


@inlined
def play_out(seat: Seat, start: Record, style: Record) -> None:
    """One game, which ends in `seat.views[0]` after the steps in `seat.line`."""
    seat.views[0] = start
    view, seat.line[0] = seat.views[0], 0
    while True:
        if style.sight:
            _play_by_plans(seat, style)
        elif style.tries > 1:
            _play_best_try(seat, style)
        else:
            _play_by_eye(seat, style)
        if view.left == 0 or view.redeals == 0:
            return
        redeal(view)
        note_step(seat, REDEAL)
