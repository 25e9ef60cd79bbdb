from xml.etree import ElementTree

import pytest

from crescent_core import IllegalMoveError, InputError, MalformedMoveError, Position, deal
from tests.core.cases import BOARD, CASES
from tests.core.positions import position_of


def count_lines(position, length):
    moves = position.legal_moves()
    if length == 1:
        return len(moves)
    return sum(count_lines(position.play(move), length - 1) for move in moves)


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_agrees_with_an_independent_implementation(case):
    position = Position.start(case["board"], case["redeals"]).after(case["moves"])
    assert position.won == case["won"]
    if not case["won"]:
        assert sorted(position.legal_moves()) == sorted(case["legal"])
        assert count_lines(position, 3) == case["lines_of_3"]


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ("1>2", "move 1, 1>2, is illegal: 7H does not go on 4S"),
        ("1>1", "7H does not go on 7H"),
        ("1>A", "7H does not follow AH on the ace foundation"),
        ("1>K", "7H does not follow KH on the king foundation"),
        ("AS>K", "do not meet"),
        ("R R R R R", "move 5, R, is illegal: no redeal is left"),
    ],
)
def test_illegal_moves(moves, message):
    with pytest.raises(IllegalMoveError, match=message):
        Position.start(BOARD).after(moves)


@pytest.mark.parametrize(
    ("move", "message"),
    [("1>2", "nothing goes on an empty pile"), ("2>1", "pile 2 is empty"), ("2>A", "2 is empty")],
)
def test_an_empty_pile_neither_gives_nor_takes(move, message):
    with pytest.raises(IllegalMoveError, match=message):
        position_of("KC").play(move)


@pytest.mark.parametrize(("up", "move", "other"), [(1, "AS>K", "KS>A"), (12, "KS>A", "AS>K")])
def test_starting_cards_never_move(up, move, other):
    position = position_of("KC", S=(up, up + 1))
    assert other in position.legal_moves()
    with pytest.raises(IllegalMoveError, match="never moves"):
        position.play(move)


@pytest.mark.parametrize("tops", [(6, 8), (7, 7), (8, 7)])
def test_foundations_that_have_not_met_or_have_passed_allow_no_transfer(tops):
    assert position_of("KC", S=tops).legal_moves() == ["1>A"]


@pytest.mark.parametrize(("move", "tops"), [("AS>K", (5, 6)), ("KS>A", (7, 8))])
def test_a_transfer_moves_one_card_between_foundations(move, tops):
    foundations = position_of("KC", S=(6, 7)).play(move).foundations
    assert (foundations["AS"], foundations["KS"]) == tops


def test_a_card_goes_only_on_its_own_suit():
    with pytest.raises(IllegalMoveError, match="QC does not go on KD"):
        position_of("KCQC/KD").play("1>2")


def test_a_game_is_won_with_its_last_card():
    position = position_of("KC")
    assert (position.won, position.play("1>A").won) == (False, True)


def test_a_position_is_a_value():
    start = Position.start(BOARD)
    assert len({start, Position.start(BOARD), start.play("R"), Position.start(BOARD, 3)}) == 3
    assert (start.board, start.redeals_left, start.cards_left) == (BOARD, 4, 96)
    start.foundations["AS"] = 5
    assert start.foundations["AS"] == 1
    with pytest.raises(AttributeError):
        start.redeals_left = 9


@pytest.mark.parametrize("moves", ["", "R R"])
def test_play_takes_exactly_one_move(moves):
    with pytest.raises(MalformedMoveError, match="not one move"):
        Position.start(BOARD).play(moves)


@pytest.mark.parametrize("redeals", [-1, 10, 2.0, "4", True])
def test_redeal_limit_is_0_to_9(redeals):
    with pytest.raises(InputError, match="from 0 to 9"):
        Position.start(BOARD, redeals)


def test_a_notebook_shows_the_foundations_the_piles_and_the_redeals_left():
    table = ElementTree.fromstring(Position.start(deal(1)).after("8>A R")._repr_html_())
    rows = {row[0].text: "".join(row[1].itertext()) for row in table.iter("tr")}
    assert len(rows) == 18
    assert rows["Up from the ace"].count("A") == 3
    assert rows["Down from the king"] == "K♣ K♦ K♥ K♠"
    assert rows["Pile 1"] == "3♣ Q♥ 4♠ 6♠ 4♦ 9♠"
    assert table.findtext("caption").endswith("Redeals left: 3")
