import pytest

from crescent_core import Position, deal
from crescent_core._engine.network.evaluation import (
    evaluate,
    evaluate_child,
    new_workspace,
    remember,
)
from crescent_core._engine.network.weights import shipped_weights
from crescent_core._engine.position.steps import REDEAL, list_card_steps, new_steps, play
from crescent_core._engine.position.translation import to_record
from tests.core.positions import hinted_position


@pytest.mark.small
def test_the_evaluation_ignores_pile_order_and_suit_names():
    board = deal(62)
    twin = "/".join(reversed(board.translate(str.maketrans("CDHS", "DHSC")).split("/")))
    values = [
        evaluate(to_record(Position.start(each)), shipped_weights(), new_workspace())
        for each in (board, twin, deal(63))
    ]
    assert values[0] == values[1] != values[2]


@pytest.mark.parametrize("moves", range(0, 100, 7))
def test_a_child_is_judged_alike_with_and_without_its_parents_sums(moves):
    parent, steps = to_record(hinted_position(64, moves)), new_steps()
    weights, workspace = shipped_weights(), new_workspace()
    remember(parent, weights, workspace)
    card_steps = steps[: list_card_steps(parent, steps, True)]
    for step in [*card_steps, *[REDEAL] * bool(parent["redeals"])]:
        child = parent.copy()
        play(child, step)
        child["step"] = step
        afresh = evaluate(child, weights, new_workspace())
        assert evaluate_child(parent, child, weights, workspace) == afresh
