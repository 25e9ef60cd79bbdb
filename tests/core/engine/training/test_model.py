import numpy as np
import pytest

from crescent_core._engine.network.evaluation import VALUE_SCALE, new_network
from crescent_core._engine.position.translation import to_record
from crescent_core._engine.training.model import learn, new_model, predict, to_weights
from tests.core.engine.network.values import judged
from tests.core.positions import hinted_position


@pytest.mark.parametrize(("moves", "chance"), [(0, 0.9), (40, 0.2), (80, 0.6)])
def test_learning_reaches_its_label_and_integers_agree(moves, chance):
    model, record = new_model(1), to_record(hinted_position(61, moves))
    for _ in range(2000):
        learn(model, record, chance, 0.002)
    odds = np.log(chance / (1 - chance))
    assert predict(model, record) == pytest.approx(odds, abs=0.01)
    in_integers = judged(new_network(to_weights(model)), record)[0] / VALUE_SCALE
    assert in_integers == pytest.approx(odds, abs=0.15)
