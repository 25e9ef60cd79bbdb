"""Narrows the widest bands until a sample of deals keeps every promise."""

from bisect import bisect_left
from collections.abc import Sequence

from pipeline._errors import CheckError
from pipeline._messages import percent

from .bands import WIDEST_BANDS, Band
from .columns import Row
from .levels import MEDIUM, PROMISES

# Easy and Hard are as strict as leaves each this share of all deals, a little above the 8% that
# fresh deals should give. Where a hint leaves few candidates, it is the better part of them.
_SHARE = 0.089
_MOST_OF_CANDIDATES = 0.55

_FEWEST_IN_A_LEVEL = 2
_LEAST_SHARE = 0.012
_NEAR_MEDIUM = 25


def fit_bands(rows: Sequence[Row], redeals: int) -> tuple[Band, ...]:
    """`rows` are graded, and those in one of the widest bands have had their whole trial."""
    easy, medium_won, medium_lost, hard = WIDEST_BANDS
    bands = (
        _strictest(easy, rows),
        *_balanced(medium_won, medium_lost, rows),
        _strictest(hard, rows),
    )
    for level in dict.fromkeys(band.level for band in bands):
        clear = sum(len(_clear(band, rows)) for band in bands if band.level == level)
        if clear < max(_FEWEST_IN_A_LEVEL, _LEAST_SHARE * len(rows)):
            raise CheckError(
                f"{len(rows):,} deals with {redeals} redeals do not fill three levels: "
                f"{level} would get {clear:,}. {_cause(rows)}"
            )
    return bands


def _cause(rows: Sequence[Row]) -> str:
    rate = sum(row["hint_won"] for row in rows) / len(rows)
    if 0.15 <= rate <= 0.8:
        return "Try more --deals."
    strength = "weak" if rate < 0.5 else "strong"
    return (
        f"The hint is too {strength} for three levels under these rules: it wins {percent(rate)} "
        "of the deals, and from about 15% to 80% is needed."
    )


def _admitted(band: Band, rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if band.admits(row["hint_won"], row["difficulty"])]


def _clear(band: Band, rows: Sequence[Row]) -> list[Row]:
    return [row for row in _admitted(band, rows) if band.trial_at(row["difficulty"]).passed(row)]


def _strictest(band: Band, rows: Sequence[Row]) -> Band:
    candidates = _admitted(band, rows)
    wanted = min(_SHARE * len(rows), _MOST_OF_CANDIDATES * len(candidates))
    tenths = range(-10 * band.games, 10 * band.games + 1)
    looser = [
        band.model_copy(update={"bar": bar / 10})
        for bar in (tenths if band.is_to_be_lost else reversed(tenths))
    ]
    return looser[bisect_left(looser, wanted, key=lambda each: len(_clear(each, candidates)))]


def _balanced(won: Band, lost: Band, rows: Sequence[Row]) -> list[Band]:
    """Trim whichever half of Medium is too large, from both ends, to the promised hint rate."""
    rate = sum(PROMISES[MEDIUM].hint_rate) / 2
    # The hint's rate changes evenly with difficulty, so the deals around the band tell it too.
    middle = (won.low + won.high) / 2
    near = [row["hint_won"] for row in rows if abs(row["difficulty"] - middle) <= _NEAR_MEDIUM]
    sizes = [
        near.count(band.hint_won) * len(_clear(band, rows)) / max(len(_admitted(band, rows)), 1)
        for band in (won, lost)
    ]
    rooms = [sizes[0] / rate, sizes[1] / (1 - rate)]
    inside = sorted(row["difficulty"] for band in (won, lost) for row in _admitted(band, rows))
    return [
        band if room == min(rooms) else _trimmed(band, inside, min(rooms) / room)
        for band, room in zip((won, lost), rooms, strict=True)
    ]


def _trimmed(band: Band, difficulties: list[float], kept: float) -> Band:
    cut = min(round(len(difficulties) * (1 - kept) / 2), len(difficulties) - 1)
    low, high = round(difficulties[cut], 2), round(difficulties[-1 - cut], 2)
    return band.model_copy(update={"low": low, "high": high})
