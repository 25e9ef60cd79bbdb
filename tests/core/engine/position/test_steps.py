import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crescent_core._engine.position.records import key_after, play
from crescent_core._engine.position.steps import HOME, REDEAL, list_card_steps, new_steps
from crescent_core._engine.position.translation import spell_out, to_record
from crescent_core.cards import DEALT_CARDS, RANKS, SUITS
from crescent_core.notation import MEANINGS, ToFoundation, ToPile, Transfer
from tests.core.positions import position_of, small_position, start_of

seeded = settings(max_examples=25, derandomize=True, deadline=None, database=None)


def piles_of(record):
    piles = []
    for card in map(int, record["top"]):
        pile = ()
        while card:
            pile = (RANKS[card // 2 % 16 - 1] + SUITS[card // 32], *pile)
            card = int(record["beneath"][card])
        piles.append(pile)
    return tuple(piles)


def assert_same(record, position):
    assert piles_of(record) == position.piles
    fresh = to_record(position)
    for field in ("size", "up", "down", "key", "redeals", "left"):
        assert np.array_equal(record[field], fresh[field]), field


def card_steps(record):
    steps = new_steps()
    return steps[: list_card_steps(record, steps, True)].tolist()


def meanings(moves, kind):
    return [MEANINGS[move] for move in moves if isinstance(MEANINGS[move], kind)]


def piles_that_reach_home(position):
    """By the reference rules, after any number of one suit's transfers."""
    waiting, seen, piles = [(position, SUITS)], {position}, set()
    while waiting:
        now, suits = waiting.pop()
        legal = now.legal_moves()
        piles |= {move.pile for move in meanings(legal, ToFoundation)}
        for move in legal:
            meaning = MEANINGS[move]
            if isinstance(meaning, Transfer) and meaning.suit in suits:
                after = now.play(move)
                waiting += [(after, meaning.suit)] * (after not in seen)
                seen.add(after)
    return piles


def walk(position, dice, length):
    start, record, line = position, to_record(position), []
    for _ in range(length):
        steps, legal = card_steps(record), position.legal_moves()
        homeward = [step for step in steps if step % 32 == HOME]
        assert [divmod(step, 32) for step in steps if step not in homeward] == meanings(
            legal, ToPile
        )
        assert {step // 32 for step in homeward} == piles_that_reach_home(position)
        choices = homeward * 6 + steps + [REDEAL] * ("R" in legal)
        if not choices:
            return
        step = dice.choice(choices)
        line.append(step)
        moves = spell_out(to_record(start), np.array(line, np.int16))
        position = start.after(" ".join(moves))
        foreseen = step == REDEAL or key_after(record, step)
        play(record, step)
        assert_same(record, position)
        assert record["transfers"] == len(moves) - len(line)
        assert step == REDEAL or record["key"] == foreseen


@seeded
@given(st.integers(0, 2**32), st.integers(0, 9))
def test_the_engine_plays_whole_games_as_the_reference_does(seed, redeals):
    walk(start_of(seed, 1, redeals), random.Random(seed), 150)


@pytest.mark.small
@seeded
@given(st.integers(0, 2**32))
def test_the_engine_plays_endings_as_the_reference_does(seed):
    walk(small_position(seed), random.Random(seed), 40)


@pytest.mark.small
@pytest.mark.parametrize("top", ["AC", "2C", "6C", "7C", "QC", "KC"])
def test_foundations_that_meet_take_any_card(top):
    walk(position_of(f"KD{top}", C=(6, 7)), random.Random(0), 1)


@pytest.mark.small
def test_one_pile_may_hold_every_card():
    position = position_of("".join(DEALT_CARDS), 9)
    record = to_record(position)
    play(record, REDEAL)
    assert_same(record, position.play("R"))
