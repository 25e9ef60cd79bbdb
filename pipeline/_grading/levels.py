"""Difficulty and level, as pure functions of a deal's measurements."""

from .calibration import Calibration
from .columns import GradedDeal, Level, Measurements

# Cards left in an average game of a hopeless deal, where these two parts of the score are full.
_NOISY_CARDS_LEFT = 40
_RANDOM_CARDS_LEFT = 80


def difficulty(deal: Measurements) -> float:
    """0 to 100: how badly the ladder fares. Cards left tell deals apart where wins are rare."""
    noisy_left = deal["noisy_cards_left"] / deal["noisy_games"] / _NOISY_CARDS_LEFT
    random_left = deal["random_cards_left"] / deal["random_games"] / _RANDOM_CARDS_LEFT
    score = (
        46 * (1 - deal["undo_wins"] / deal["undo_games"])
        + 5 * (not deal["hint_won"])
        + 18 * (1 - deal["noisy_wins"] / deal["noisy_games"])
        + 18 * min(noisy_left, 1)
        + 13 * min(random_left, 1)
    )
    return round(score, 2)


def level_of(hint_won: bool, score: float, calibration: Calibration) -> Level:
    if hint_won:
        return "easy" if score < calibration.easy_below else "medium"
    return "hard" if score >= calibration.hard_from else "medium"


def grade(deal: Measurements, calibration: Calibration) -> GradedDeal:
    if deal["verdict"] != "won":
        return {**deal, "level": None, "difficulty": None}
    score = difficulty(deal)
    return {**deal, "level": level_of(deal["hint_won"], score, calibration), "difficulty": score}


def explain(deal: GradedDeal, calibration: Calibration) -> str:
    """Why the deal has its level, in plain words."""
    if deal["verdict"] == "unwinnable":
        return "It has no level: a search of every line proved that it cannot be won."
    if deal["level"] is None:
        return "It has no level: no win was found, and none was ruled out."
    level = level_of(deal["hint_won"], deal["difficulty"] or 0, calibration)
    if level != deal["level"]:
        return f"It was published as {deal['level']}, but its measurements say {level}."
    score = f"its difficulty, {deal['difficulty']:g},"
    easy, hard = f"{calibration.easy_below:g}", f"{calibration.hard_from:g}"
    reason = {
        ("easy", True): f"Hints alone win it, and it forgives mistakes: {score} is below {easy}.",
        ("medium", True): f"Hints alone win it, but mistakes cost: {score} is not below {easy}.",
        ("medium", False): f"Hints alone lose it, but thought helps: {score} is below {hard}.",
        ("hard", False): f"Hints alone lose it, and it resists undos: {score} is {hard} or more.",
    }[level, deal["hint_won"]]
    return (
        f"{reason} Of the simulated players, the one with a few undos won {deal['undo_wins']} of "
        f"{deal['undo_games']} games, the short-sighted one {deal['noisy_wins']} of "
        f"{deal['noisy_games']} and the random one {deal['random_wins']} of {deal['random_games']}."
    )
