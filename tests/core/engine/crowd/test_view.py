"""The crowd's own picture of a game must stay true to the reference rules."""

import random

import numpy as np
import pytest

from crescent_core import Position, deal
from crescent_core._engine.compiler import inlined, kernel
from crescent_core._engine.crowd.styles import STYLE, cost_of_step, count_wanted
from crescent_core._engine.crowd.view import (
    VIEW,
    for_each_step,
    look_at,
    move_card,
    redeal,
)
from crescent_core._engine.position.steps import list_card_steps, new_steps
from crescent_core._engine.position.translation import spell_out, to_record
from crescent_core.cards import RANKS, SUITS, are_neighbours


def piles_of(view):
    held = [card for card in range(len(view["pile"])) if view["pile"][card] < 16]
    piles = [[] for _ in range(16)]
    for card in sorted(held, key=lambda card: view["height"][card]):
        piles[view["pile"][card]].append(RANKS[card // 2 % 16 - 1] + SUITS[card // 32])
    return tuple(map(tuple, piles))


@inlined
def _note(steps, _view, step, count):
    steps[count] = step
    return count + 1


@kernel
def _list(view, steps):
    homeward = for_each_step(view, True, _note, steps, 0)
    return homeward, for_each_step(view, False, _note, steps, homeward)


def steps_of(view):
    steps = new_steps()
    return (list(steps[:count]) for count in _list(view, steps))


def cost_of(position):
    """With a card at 1000, a gap at 100, a hole at 10 and bulk at 1."""
    piles = position.piles
    gaps = sum(
        not are_neighbours(*pile[at : at + 2]) for pile in piles for at in range(len(pile) - 1)
    )
    return 1000 * position.cards_left + 100 * gaps + sum(len(pile) ** 2 or 10 for pile in piles)


@pytest.mark.parametrize("seed", range(6))
def test_steps_piles_and_costs_follow_the_rules_through_a_whole_game(seed):
    position, dice = Position.start(deal(64, seed + 1), 9), random.Random(seed)
    view, style = np.zeros(1, VIEW)[0], np.zeros(1, STYLE)[0]
    style["card"], style["gap"], style["hole"], style["bulk"] = 1000, 100, 10, 1
    look_at(view, to_record(position), np.zeros(96, np.int16))
    transfers = 0
    while position.redeals_left and not position.won:
        (homeward, steps), expected = steps_of(view), new_steps()
        assert sorted(steps) == sorted(
            expected[: list_card_steps(to_record(position), expected, False)]
        )
        if not homeward and (not steps or dice.random() < 0.08):
            redeal(view)
            position = position.play("R")
        else:
            step = dice.choice(homeward or steps)
            moves = spell_out(to_record(position), np.array([step], np.int16))
            after, transfers = position.after(" ".join(moves)), transfers + len(moves) - 1
            cost = cost_of_step(view, step, style, count_wanted(view, style))
            assert cost == cost_of(after) - cost_of(position)
            view["played_suits"] = 0  # A step that is spelled alone can save no transfer.
            move_card(view, step)
            position = after
        assert (piles_of(view), view["transfers"]) == (position.piles, transfers)
    assert position.cards_left < 40
