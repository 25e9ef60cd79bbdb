"""From a winning line of steps to a solution that a person can watch and trust.

Each step in turn is dropped, or sent straight home, and the rest of the line is played as far as
it still makes sense. The result is kept if it wins in fewer moves.
"""

from typing import NamedTuple

import numpy as np

from crescent_core._results import refereed_win
from crescent_core.cards import PILES
from crescent_core.rules import Position

from ..compiler import Array, Record, inlined, kernel
from ..position.records import POSITION, play
from ..position.steps import (
    HOME,
    REDEAL,
    face_of,
    fits_home,
    fits_on,
    make_step,
    source_of,
    target_of,
)
from ..position.translation import spell_out, to_record

_NO_STEP = -1
_LOST = 1 << 30

_NOTED_STEP = np.dtype([("step", np.int16), ("face", np.uint8)], align=True)


class _Drafts(NamedTuple):
    best: Array
    trial: Array
    positions: Array  # before the step in question, and along the trial


def shortened(start: Record, steps: Array) -> list[str]:
    """The single moves of the line, without its detours. The rules have not replayed them."""
    best, trial = np.zeros((2, len(steps)), _NOTED_STEP)
    best["step"] = steps
    length = _improve(start, _Drafts(best, trial, np.zeros(2, POSITION)))
    return spell_out(start, best["step"][:length].copy())


@inlined
def _find_step(position: Record, face: int, step: int) -> int:
    """The step that moves this face like `step`, from the same pile if possible."""
    target = target_of(step)
    if target == REDEAL:
        return step
    for offset in range(PILES):
        pile = (source_of(step) + offset) % PILES
        card = position.top[pile]
        if face_of(card) == face:
            fits = (
                fits_home(position, card) if target == HOME else fits_on(card, position.top[target])
            )
            return make_step(pile, target) if fits else _NO_STEP
    return _NO_STEP


@kernel
def _try_instead(drafts: _Drafts, at: int, step: int, length: int) -> int:
    """Play on with `step` in place of step `at`. Returns the trial's moves, or `_LOST`."""
    drafts.positions[1] = drafts.positions[0]
    position, misses = drafts.positions[1], 0
    position.depth = at
    for index in range(at, length):
        face, wanted = drafts.best[index].face, drafts.best[index].step if index > at else step
        if wanted == _NO_STEP:
            continue
        found = _find_step(position, face, wanted)
        if found == _NO_STEP:
            # One card may have gone home early; a second miss leaves a card behind.
            misses += target_of(wanted) == HOME
            if misses > 1:
                break
            continue
        play(position, found)
        drafts.trial[position.depth].step, drafts.trial[position.depth].face = found, face
        position.depth += 1
        if position.left == 0:
            return position.depth + position.transfers
    return _LOST


@kernel
def _improve(start: Record, drafts: _Drafts) -> int:
    best, length = drafts.best, len(drafts.best)
    drafts.positions[0] = start
    position = drafts.positions[0]
    for at in range(length):
        best[at].face = face_of(position.top[source_of(best[at].step)])
        play(position, best[at].step)
    moves, before = length + position.transfers, _LOST
    while moves < before:
        before, at = moves, 0
        drafts.positions[0] = start
        while at < length:
            step = best[at].step
            if target_of(step) != HOME:
                shorter = _try_instead(drafts, at, _NO_STEP, length)
                if shorter >= moves and target_of(step) != REDEAL:
                    shorter = _try_instead(drafts, at, make_step(source_of(step), HOME), length)
                if shorter < moves:
                    moves, length = shorter, drafts.positions[1].depth
                    for index in range(at, length):
                        best[index] = drafts.trial[index]
                    continue
            play(position, step)
            at += 1
    return length


def to_solution(start: Position, steps: Array) -> str:
    """Shorten the line, write out its single moves, and have the reference rules replay them."""
    return refereed_win(start, shortened(to_record(start), steps))
