"""People's results beside the simulated players'."""

import pytest

from pipeline._report.people import people_figures
from pipeline._store.store import Store
from tests.report.synthetic import (
    aimed_row,
    crowd_row,
    ids_in,
    imported,
    rate,
    row,
    withdraw,
    write_store,
)


@pytest.fixture(params=[1, 2])
def data(request, tmp_path):
    make = row if request.param == 1 else crowd_row
    rows = [make(level) for level in ("easy", "medium", "hard") for _ in range(4)]
    return write_store(tmp_path, imported(rows, publish=True), grader=request.param)


def test_rates_are_over_the_rated_deals_alone(data):
    easy, hard = ids_in(data, "easy"), ids_in(data, "hard")
    rate(data, {easy[0]: (10, 10), easy[1]: (20, 10), hard[0]: (3, 95)})
    people = people_figures(Store(data))
    rates = people["win_rates"]
    assert [rates["easy"][name]["value"] for name in ("people", "average_person", "noisy")] == [
        0.75,
        0.375,
        0.6,
    ]
    assert rates["medium"]["people"] is None
    assert (rates["any"]["people"]["value"], rates["any"]["hint"]["deals"]) == (0.55, 3)
    tenths = [each["people"] and each["people"]["value"] for each in people["by_difficulty"]]
    assert tenths == [None, 0.75, *[None] * 7, 0.15]
    assert (people["games"], people["agreement"], people["misplaced"]) == (60, None, [])


def test_any_stands_for_the_rated_deals_that_are_not_aimed(tmp_path):
    rows = [aimed_row("easy", 30), aimed_row("hard")]
    data = write_store(tmp_path, imported(rows, publish=True), grader=3)
    rate(data, {ids_in(data, "easy")[0]: (20, 10), ids_in(data, "hard")[0]: (2, 95)})
    rates = people_figures(Store(data))["win_rates"]
    assert [rates[group]["people"]["value"] for group in ("easy", "any")] == [1, 0.1]


def test_a_deal_is_far_from_its_level_when_its_whole_interval_is_in_another(data):
    easy, medium, hard = (ids_in(data, level) for level in ("easy", "medium", "hard"))
    far = {easy[0]: (0, 95), hard[0]: (19, 30), medium[0]: (20, 8)}
    (_, easy_to), (medium_from, medium_to), (hard_from, _) = (
        Store(data).manifest.calibration.bands().values()
    )
    near = {
        easy[1]: (9, max(easy_to, medium_from) + 4),
        medium[1]: (5, hard_from + 4),
        hard[1]: (2, min(medium_to, hard_from) - 4),
    }
    rate(data, far | near | {easy[2]: (0, 95)})
    withdraw(data, (easy[2], "already out"))
    misplaced = people_figures(Store(data))["misplaced"]
    assert misplaced[0]["id"] == easy[0]
    assert {deal["id"] for deal in misplaced} == far.keys()
