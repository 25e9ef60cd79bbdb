import pytest

from crescent_core import Position, deal
from crescent_core._engine.network.evaluation import (
    new_network,
    shipped_weights,
)
from crescent_core._engine.position.records import play
from crescent_core._engine.position.steps import REDEAL, list_card_steps, new_steps
from crescent_core._engine.position.translation import to_record
from tests.core.engine.network.values import judged
from tests.core.positions import hinted_position

NETWORK = new_network(shipped_weights())


@pytest.mark.small
def test_the_evaluation_ignores_pile_order_and_suit_names():
    board = deal(62)
    twin = "/".join(reversed(board.translate(str.maketrans("CDHS", "DHSC")).split("/")))
    records = [to_record(Position.start(each)) for each in (board, twin, deal(63))]
    values = [judged(NETWORK, record)[0] for record in records]
    assert values[0] == values[1] != values[2]


@pytest.mark.parametrize("moves", range(0, 100, 7))
def test_a_child_is_judged_alike_by_way_of_its_parent_and_afresh_with_no_memo(moves):
    parent, steps = to_record(hinted_position(64, moves)), new_steps()
    card_steps = steps[: list_card_steps(parent, steps, True)]
    for step in [*card_steps, *[REDEAL] * bool(parent["redeals"])]:
        child = parent.copy()
        play(child, step)
        afresh = judged(new_network(shipped_weights()), child)
        assert judged(NETWORK, parent, step) == afresh
