import random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from crescent_core import deal
from crescent_core._engine.position.steps import REDEAL, list_card_steps, new_steps, play
from crescent_core._engine.position.translation import spell_out, to_record
from crescent_core._moves import Redeal, ToFoundation, ToPile, Transfer
from crescent_core.cards import DEALT_CARDS, PILES, RANKS, SUITS
from crescent_core.rules import Position
from tests.core.positions import small_position

seeded = settings(max_examples=25, derandomize=True, deadline=None, database=None)


def piles_of(record):
    piles = []
    for card in map(int, record["top"]):
        pile = []
        while card:
            pile.insert(0, RANKS[card // 2 % 16 - 1] + SUITS[card // 32])
            card = int(record["beneath"][card])
        piles.append(pile)
    return piles


def assert_same(record, position):
    assert piles_of(record) == [list(map(str, pile)) for pile in position.piles]
    fresh = to_record(position)
    for field in ("size", "up", "down", "key", "redeals", "left"):
        assert np.array_equal(record[field], fresh[field]), field


def card_steps(record):
    steps = new_steps()
    return list(steps[: list_card_steps(record, steps, True)])


def piles_that_reach_home(position):
    """By the reference rules, after any number of transfers."""
    waiting, seen, piles = [position], [position.foundations], set()
    while waiting:
        now = waiting.pop()
        piles |= {p for p in range(PILES) for s in "AK" if not now.objection(ToFoundation(p, s))}
        for transfer in (Transfer(suit, side) for suit in SUITS for side in "AK"):
            if not now.objection(transfer):
                after = now.copy()
                after.play(transfer)
                moved = [key for key in seen[0] if after.foundations[key] != seen[0][key]]
                if len(moved) == 2 and after.foundations not in seen:
                    seen.append(after.foundations)
                    waiting.append(after)
    return piles


def walk(position, dice, length):
    record = to_record(position)
    for _ in range(length):
        steps = card_steps(record)
        moves = [spell_out(position, [step])[-1] for step in steps]
        legal = position.legal_moves()
        assert [m for m in moves if isinstance(m, ToPile)] == [
            m for m in legal if isinstance(m, ToPile)
        ]
        homeward = [step for step, m in zip(steps, moves, strict=True) if not isinstance(m, ToPile)]
        assert {step // 32 for step in homeward} == piles_that_reach_home(position)
        choices = homeward * 6 + steps + [REDEAL] * (Redeal() in legal)
        if not choices:
            return
        step = dice.choice(choices)
        for move in spell_out(position, [step]):
            position.play(move)
        play(record, step)
        assert_same(record, position)


@seeded
@given(st.integers(0, 2**32), st.integers(0, 9))
def test_the_engine_plays_whole_games_as_the_reference_does(seed, redeals):
    walk(Position.start(deal(seed), redeals), random.Random(seed), 150)


@seeded
@given(st.integers(0, 2**32))
def test_the_engine_plays_endings_as_the_reference_does(seed):
    walk(small_position(seed), random.Random(seed), 40)


def test_one_pile_may_hold_every_card():
    position = Position([DEALT_CARDS, *[[]] * (PILES - 1)], 9)
    record = to_record(position)
    position.play(Redeal())
    play(record, REDEAL)
    assert_same(record, position)
