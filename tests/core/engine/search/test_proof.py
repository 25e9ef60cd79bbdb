import pytest

from crescent_core._engine.position.translation import to_record
from crescent_core._engine.search.proof import _same, explore, new_proof
from tests.core.positions import (
    LAST_CARD_ENDINGS,
    can_be_won,
    position_of,
    small_position,
    start_of,
)


def finds_a_win(position):
    return explore(new_proof(to_record(position), 100_000), 100_000)


@pytest.mark.parametrize("seeds", [pytest.param(range(4), marks=pytest.mark.small), range(4, 250)])
def test_the_proof_agrees_with_unpruned_search(seeds):
    positions = [small_position(seed) for seed in seeds]
    winnable = [can_be_won(position) for position in positions]
    assert [finds_a_win(position) for position in positions] == winnable
    assert 0 < sum(winnable) < len(winnable)


@pytest.mark.small
def test_the_proof_moves_last_cards():
    assert finds_a_win(position_of(*LAST_CARD_ENDINGS[0]))


@pytest.mark.small
def test_a_proof_that_runs_out_of_nodes_proves_nothing():
    lost = position_of("6C2D/3C5C4CAC7C2C/AD", 2)
    assert explore(new_proof(to_record(lost), 5), 5)
    assert not finds_a_win(lost)


@pytest.mark.small
@pytest.mark.parametrize(
    ("piles", "redeals", "same"),
    [
        ("KCQC/JC", 0, True),
        ("KCQC/JC", 1, False),
        ("KC/QCJC", 0, False),
        ("QCKC/JC", 0, False),
        ("JCQC/KC", 0, False),
        ("QC/JC", 0, False),
        ("TCKCQC/JC", 0, False),
        ("KCQC/JC" + "/" * 14 + "TC", 0, False),
    ],
)
def test_positions_are_told_apart_when_their_hashes_agree(piles, redeals, same):
    first, other = to_record(position_of("KCQC/JC")), to_record(position_of(piles, redeals))
    other["key"] = first["key"]
    assert _same(first, other) == same


@pytest.mark.small
def test_positions_that_want_the_same_slot_are_all_kept():
    def first_keys(room):
        proof = new_proof(to_record(start_of(1)), room)
        assert explore(proof, 100)
        return proof.positions["key"][:100].tolist()

    assert first_keys(100) == first_keys(1_000_000)


@pytest.mark.small
def test_a_dead_end_is_not_searched():
    proof = new_proof(to_record(position_of("JCQCKC/KD")), 100)
    assert (explore(proof, 100), proof.progress[0]["nodes"]) == (False, 1)


@pytest.mark.small
def test_a_bound_on_the_steps_allows_a_win_of_just_that_many():
    record = to_record(position_of("JCQC/KC"))
    assert [explore(new_proof(record, 100, steps), 100) for steps in (3, 4)] == [False, True]
