"""A promise has held, is broken, or has too few deals to tell."""

import pytest

from pipeline._report.summary import promise_figures, unbroken_promises
from pipeline._store.store import Store
from tests.report.synthetic import build, ids_in, imported, row, withdraw, write_store


def medium(data, hint_wins, deals):
    rows = [row("medium", hint_won=number < hint_wins) for number in range(deals)]
    return write_store(data, imported(rows, publish=True))


@pytest.mark.parametrize(
    ("pack", "rows"),
    [
        ("easy", [row("easy"), row("easy", hint_won=False)]),
        ("medium", [row("medium")] * 60),
        ("hard", [row("hard"), row("hard", hint_won=True)]),
        ("hard", [row("hard", verdict="unknown")]),
    ],
)
def test_a_broken_promise_is_told(tmp_path, pack, rows):
    promises = promise_figures(Store(write_store(tmp_path, build(rows))))
    assert [name for name, promise in promises.items() if not promise["held"]] == [pack]


@pytest.mark.parametrize(
    ("hint_wins", "deals", "standing"),
    [
        (17, 31, "unsure"),
        (1, 3, "unsure"),
        (83, 249, "unsure"),
        (83, 250, "held"),
        (100, 250, "unsure"),
    ],
)
def test_mediums_rate_has_held_only_if_enough_deals_show_it(tmp_path, hint_wins, deals, standing):
    store = Store(medium(tmp_path, hint_wins, deals))
    figures = promise_figures(store)["medium"]
    assert (figures["standing"], figures["held"]) == (standing, True)
    assert ("too few deals to tell" in unbroken_promises(store)) == (standing == "unsure")


def test_withdrawn_deals_do_not_count(tmp_path):
    medium(tmp_path, 100, 300)
    withdraw(tmp_path, *((deal_id, None) for deal_id in ids_in(tmp_path, "medium")[:100]))
    figures = promise_figures(Store(tmp_path))["medium"]
    assert (figures["deals"], figures["hint_wins"], figures["standing"]) == (200, 0, "broken")
    assert "withdrawals have broken Medium's rate" in unbroken_promises(Store(tmp_path))
