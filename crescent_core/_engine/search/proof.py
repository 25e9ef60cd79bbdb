"""The exhaustive search behind `unwinnable`. The argument is in docs/solver.md.

It tries every step, compares whole positions rather than hashes, and cuts only dead ends.
"""

from typing import NamedTuple

import numpy as np

from crescent_core.cards import PILES

from ..compiler import Array, Record, inlined, kernel
from ..containers import slots_for
from ..position.records import NO_LIMIT, POSITION, PROGRESS, branch
from ..position.steps import MAX_STEPS, NO_CARD, REDEAL, face_of, list_card_steps, new_steps
from .dead_ends import is_dead, new_scratch


class Proof(NamedTuple):
    progress: Array
    positions: Array  # in the order found, which is also the order of expansion
    slots: Array  # an open-addressed set of 1 + index into `positions`
    steps: Array
    scratch: Array
    max_steps: int  # longer wins are not looked for


def new_proof(start: Record, nodes: int, max_steps: int = NO_LIMIT) -> Proof:
    room = nodes + MAX_STEPS + 1
    proof = Proof(
        np.array([(1, 0, -1)], PROGRESS),
        np.empty(room, POSITION),
        np.zeros(slots_for(room), np.int32),
        new_steps(),
        new_scratch(),
        max_steps,
    )
    proof.positions[0] = start
    return proof


@inlined
def _same(position: Record, other: Record) -> bool:
    if position.key != other.key or position.redeals != other.redeals:
        return False
    for pile in range(PILES):
        card, twin = position.top[pile], other.top[pile]
        while card != NO_CARD and face_of(card) == face_of(twin):
            card, twin = position.beneath[card], other.beneath[twin]
        if card != NO_CARD or twin != NO_CARD:
            return False
    return True


@inlined
def _add_if_new(proof: Proof, index: int) -> bool:
    slot = proof.positions[index].key
    while True:
        slot &= len(proof.slots) - 1
        if proof.slots[slot] == 0:
            proof.slots[slot] = index + 1
            return True
        if _same(proof.positions[proof.slots[slot] - 1], proof.positions[index]):
            return False
        slot += 1


@kernel
def explore(proof: Proof, nodes: int) -> bool:
    """Search on until a win or `nodes` nodes in all. False if no position is left to try."""
    progress = proof.progress[0]
    while progress.expanded < progress.nodes:
        if progress.nodes >= nodes:
            return True
        parent = progress.expanded
        progress.expanded += 1
        position = proof.positions[parent]
        if position.depth + position.left > proof.max_steps or is_dead(position, proof.scratch):
            continue
        count = list_card_steps(position, proof.steps, True)
        proof.steps[count] = REDEAL
        for at in range(count + (position.redeals > 0)):
            if branch(proof.positions, parent, proof.steps[at], progress.nodes).left == 0:
                progress.won = progress.nodes
                return True
            progress.nodes += _add_if_new(proof, progress.nodes)
    return False
