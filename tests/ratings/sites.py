"""Made-up deals and logs whose truth is known."""

import io
import sys
from unittest.mock import patch

import numpy as np
import polars as pl
from scipy.special import expit, logit

from pipeline._ratings.rater import rate_log
from tests.support.simulated_logs import as_log, choose_deals, play_by_odds

AIMS = {"easy": 30, "medium": 77, "hard": 98}


def deals_at(difficulty, pack=None, hint_won=False, version=3):
    deals = pl.DataFrame({"difficulty": pl.Series(np.array(difficulty, float), nan_to_null=True)})
    return deals.with_columns(
        id=pl.Series([f"d{version}{number:019x}" for number in range(len(deals))]),
        group=pl.Series(np.broadcast_to(pack or "any", len(deals))),
        hint_won=np.broadcast_to(hint_won, len(deals)).copy(),
        grader_version=version,
    ).with_columns(pack="group")


def levels(random, each, names=tuple(AIMS)):
    packs = [name for name in names for _ in range(each)]
    odds = logit([AIMS[pack] / 100 for pack in packs]) + random.normal(0, 0.35, len(packs))
    hints_win = [
        pack == "easy" or (pack == "medium" and at % 3 == 0) for at, pack in enumerate(packs)
    ]
    return deals_at(100 * expit(odds), packs, hints_win)


def odds_of(deals):
    return logit(deals["difficulty"].to_numpy() / 100)


def played(deals, hardness, games, random, games_a_player=20, ambition=0.7):
    choices = choose_deals(odds_of(deals), games, games_a_player, random, ambition)
    return as_log(choices, deals["id"], play_by_odds(choices, hardness, random))


def rate(log, deals, columns=(), names=None):
    """`log` is a frame or the text of a file, and `names` gives the id behind each reference."""
    resolve = (names or {}).get
    if not isinstance(log, str):
        return rate_log(log, deals, 4, resolve, columns)
    with patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(log.encode()))):
        return rate_log("-", deals, 4, resolve, columns)
