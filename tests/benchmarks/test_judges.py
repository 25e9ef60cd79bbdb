"""The judges have rules of their own, which the reference rules must bear out."""

import pytest

from benchmarks import judges
from benchmarks.judges.table import HOME, REDEAL
from crescent_core import IllegalMoveError, Position, deal


def send_home(position, pile):
    """A judge's history leaves out the transfers that make room for a card."""
    suit = position.piles[pile][-1][1]
    for transfer in (f"A{suit}>K", f"K{suit}>A"):
        for count in range(13):
            for side in "AK":
                try:
                    return position.after(f"{transfer} " * count + f"{pile + 1}>{side}")
                except IllegalMoveError:
                    continue
    raise AssertionError(f"pile {pile + 1} cannot go home in {position}")


@pytest.mark.parametrize("judge", judges.JUDGES)
def test_a_won_game_and_a_lost_one_replay_by_the_reference_rules(judge):
    games = {}
    for number in range(1, 300):
        wins, table = judges.play(deal(5, number), judge, games=1)
        games[wins] = deal(5, number), table
    assert games.keys() == {0, 1}
    for wins, (board, table) in games.items():
        position = Position.start(board)
        for source, target in table["history"][: table["moves"]].tolist():
            if target == HOME:
                position = send_home(position, source)
            else:
                position = position.play("R" if target == REDEAL else f"{source + 1}>{target + 1}")
        assert (position.won, position.cards_left) == (bool(wins), table["left"])


def test_the_judges_rise_in_strength_and_feel_the_redeal_limit():
    def overall(judge, redeals):
        return sum(judges.win_rate(deal(6, n), judge, 10, redeals) for n in range(1, 101)) / 100

    rates = [overall(judge, 4) for judge in judges.JUDGES]
    assert rates == pytest.approx([0.04, 0.10, 0.26], rel=0.35)
    assert overall("planner", 3) < rates[-1] / 1.5
