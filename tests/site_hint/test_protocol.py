import json

from crescent_core import Position, deal
from crescent_core.hints import next_hint, play_hints
from pipeline._site_hint.protocol import play_game

START = Position.start(deal(15))


def following(moves, at_a_time=1):
    def ask(question):
        played = len(json.loads(question)["moves"].split())
        return tuple(moves[played : played + at_a_time])

    return ask


def there_and_back(position):
    """Moves to a position, and two more that return to it."""
    for first in position.legal_moves():
        there = position.play(first)
        for second in there.legal_moves():
            for third in (further := there.play(second)).legal_moves():
                if further.play(third) == there:
                    return [first], [second, third]
    raise AssertionError("this deal has no loop so near")


def test_a_question_describes_the_game_and_the_position():
    questions = []

    def ask(question):
        questions.append(json.loads(question))
        return tuple(filter(None, [next_hint(START, questions[-1]["moves"])]))

    assert play_game(START, "R", ask) == play_hints(START, "R")
    for asked in questions:
        position = START.after(asked["moves"])
        assert asked == {
            "board": START.board,
            "redeals": 4,
            "moves": asked["moves"],
            "piles": [list(pile) for pile in position.piles],
            "foundations": position.foundations,
            "redeals_left": position.redeals_left,
        }
    assert questions[0]["moves"] == "R"
    assert [] in questions[-1]["piles"]


def test_answers_of_several_moves_give_the_same_game_which_ends_at_the_win():
    start = next(s for n in range(1, 30) if play_hints(s := Position.start(deal(15, n))).won)
    game = play_hints(start)
    for at_a_time in (1, 7, 1000):
        assert play_game(start, "", following([*game.moves.split(), "1>2"], at_a_time)) == game


def test_a_hint_that_loops_loses():
    lead_in, loop = there_and_back(START)
    for at_a_time in (1, 3, 5000):
        game = play_game(START, "", following(lead_in + 5000 * loop, at_a_time))
        assert not game.won
        assert len(game.moves.split()) <= 110 + at_a_time


def test_a_hint_may_come_back_to_a_position_and_go_on():
    lead_in, loop = there_and_back(START)
    moves = [*lead_in, *20 * loop, "R"]
    assert play_game(START, "", following(moves)).moves.split() == moves
