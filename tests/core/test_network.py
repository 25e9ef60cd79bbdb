import numpy as np
import pytest

from crescent_core import deal
from crescent_core._engine.network.evaluation import (
    VALUE_SCALE,
    evaluate,
    evaluate_child,
    new_workspace,
    remember,
)
from crescent_core._engine.network.weights import shipped_weights
from crescent_core._engine.position.steps import REDEAL, list_card_steps, new_steps, play
from crescent_core._engine.position.translation import to_record
from crescent_core._engine.training.model import learn, new_model, predict, to_weights
from crescent_core.hints import play_hints
from crescent_core.rules import Position


def record_after(board, moves):
    start = Position.start(board)
    return to_record(start.after(" ".join(play_hints(start).moves.split()[:moves])))


@pytest.mark.parametrize(("moves", "chance"), [(0, 0.9), (40, 0.2), (80, 0.6)])
def test_learning_reaches_its_label_and_integers_agree(moves, chance):
    model, record = new_model(1), record_after(deal(61), moves)
    for _ in range(2000):
        learn(model, record, chance, 0.002)
    odds = np.log(chance / (1 - chance))
    assert predict(model, record) == pytest.approx(odds, abs=0.01)
    in_integers = evaluate(record, to_weights(model), new_workspace()) / VALUE_SCALE
    assert in_integers == pytest.approx(odds, abs=0.15)


def test_the_evaluation_ignores_pile_order_and_suit_names():
    board = deal(62)
    twin = "/".join(reversed(board.translate(str.maketrans("CDHS", "DHSC")).split("/")))
    values = [
        evaluate(record_after(each, 0), shipped_weights(), new_workspace())
        for each in (board, twin, deal(63))
    ]
    assert values[0] == values[1] != values[2]


@pytest.mark.parametrize("moves", range(0, 100, 7))
def test_a_child_is_judged_alike_with_and_without_its_parents_sums(moves):
    parent, steps = record_after(deal(64), moves), new_steps()
    weights, workspace = shipped_weights(), new_workspace()
    remember(parent, weights, workspace)
    card_steps = steps[: list_card_steps(parent, steps, True)]
    for step in [*card_steps, *[REDEAL] * bool(parent["redeals"])]:
        child = parent.copy()
        play(child, step)
        child["step"] = step
        afresh = evaluate(child, weights, new_workspace())
        assert evaluate_child(parent, child, weights, workspace) == afresh
