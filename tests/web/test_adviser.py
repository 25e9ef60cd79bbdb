""" "Can I still win?" in the JavaScript module, against Python's rules and solver."""

import json
from collections import Counter
from pathlib import Path

import pytest

from crescent_core import Position, deal
from crescent_core.hints import play_hints
from crescent_core.solver import solve_position
from scripts.browser_network import weights_module
from tests.core.engine.search.test_dead_ends import ALIVE, DEAD
from tests.core.positions import LAST_CARD_ENDINGS, can_be_won, position_of, small_position
from tests.support.bad_games import bad_game
from tests.web.programs import node

HERE = Path(__file__).parent
NODES = 50_000


def answers(script, questions, *arguments):
    lines = node(HERE / script, *arguments, input=json.dumps(questions)).splitlines()
    return [json.loads(line) for line in lines]


def advise(question, games):
    return answers("advise.js", [game._asdict() for game in games], question, "quick")


@pytest.fixture(scope="module")
def games():
    return [bad_game(16, number) for number in range(1, 25)]


def test_endings_are_judged_as_an_unpruned_search_judges_them():
    endings = [*map(small_position, range(120)), *(position_of(*e) for e in LAST_CARD_ENDINGS)]
    endings += [*ALIVE.values(), *DEAD.values()]
    questions = [
        {
            "piles": ending.piles,
            "foundations": ending.foundations,
            "redealsLeft": ending.redeals_left,
            "cardsLeft": ending.cards_left,
        }
        for ending in endings
    ]
    outcomes = Counter()
    for ending, answer in zip(endings, answers("judge_endings.js", questions), strict=True):
        assert answer["verdict"] == ("winnable" if can_be_won(ending) else "lost"), ending
        assert answer["verdict"] == "lost" or ending.after(answer["solution"]).won
        assert answer["dead"] or ending not in DEAD.values()
        outcomes[answer["verdict"], answer["dead"]] += 1
    assert min(outcomes["winnable", False], outcomes["lost", True], outcomes["lost", False]) >= 5


def test_bad_games_are_lost_where_python_proves_it(games):
    verdicts = Counter()
    for game, answer in zip(games, advise("prospect", games), strict=True):
        verdicts[answer["verdict"], solve_position(game.position(), NODES).verdict] += 1
        assert answer["verdict"] != "winnable" or game.position().after(answer["solution"]).won
    assert verdicts["lost", "unwinnable"] >= 8
    assert verdicts["lost", "won"] == verdicts["unknown", "unwinnable"] == 0


def test_the_last_chance_is_the_last_position_not_proved_lost(games):
    lost = [game for game in games if solve_position(game.position(), 100).verdict == "unwinnable"]
    for game, chance in zip(lost[:4], advise("lastChance", lost[:4]), strict=True):
        moves, kept = game.moves.split(), chance["moves"]
        cuts = [game._replace(moves=" ".join(moves[:count])) for count in (kept, kept + 1)]
        there, after = advise("prospect", cuts)
        assert there["verdict"] != "lost" == after["verdict"] != chance["verdict"]
        assert solve_position(game.position(kept + 1), NODES).verdict != "won"
        assert chance["solution"] is None or game.position(kept).after(chance["solution"]).won
    assert len(lost) >= 4


def test_the_last_win_wins_and_lies_after_the_start(games):
    found = advise("lastWin", games[:6])
    for game, answer in zip(games, found, strict=False):
        assert answer["moves"] > 0
        assert game.position(answer["moves"]).after(answer["solution"]).won


def test_the_browser_has_the_solvers_network():
    shipped = HERE.parents[1] / "pipeline/_web/site/crescent/advice/weights.js"
    assert shipped.read_text() == weights_module(), "run scripts/browser_network.py"


def test_the_adviser_s_interface():
    easy = next(b for n in range(1, 30) if play_hints(Position.start(b := deal(16, n))).won)
    records = {
        "easy": {"board": easy},
        "blocked": {"board": deal(900_001, 5), "redeals": 0},
        "open": {"board": deal(21, 1), "redeals": 0},
    }
    node(HERE / "adviser.test.js", input=json.dumps(records))
