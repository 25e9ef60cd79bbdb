"""Sets the levels up for a limit of redeals, a hint and a site's bands, and tries them out."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from statistics import quantiles

from pydantic import ValidationError

from crescent_core.deals import deal as plain_board
from crescent_core.errors import InputError
from pipeline._errors import UnpublishableError

from .aiming import Sample, fit_dealer
from .candidates import MOST_CANDIDATES, find_deal, why_unfilled
from .deals import GradedDeal
from .grader import Band, Grader, difficulty_from
from .levels import EASY, LEVELS
from .measurements import PAR_NODES, Hint, crowd_games

_DETOURS = (6, 3, 1, 0)
_PLAIN_DEALS = 400
_STEPS_BACK = (0.003, 0.01, 0.03, 0.1, 0.25, 0.5, 0.75, 1)
# A level fills if most of these deals are found, each among a part of its candidates. Hints must
# win three of Medium's nine, so two of those must be found too.
_TRIED_DEALS, _FEWEST_FOUND = 9, 8
_AIMED_CANDIDATES, _PLAIN_CANDIDATES = MOST_CANDIDATES // 10, MOST_CANDIDATES // 5


class BandError(InputError):
    """Bands overlap, or are no bands."""


def with_bands(grader: Grader, bands: Mapping[str, Band]) -> Grader:
    further = {name: band for name, band in bands.items() if name not in LEVELS}
    try:
        return Grader(**dict(grader) | dict(bands) | {"further": grader.further | further})  # type: ignore[arg-type]
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise BandError(f"--band: {cause}.") from None


def fitted(grader: Grader, sample: Sample) -> Grader:
    """With what a new limit of redeals needs: bands for plain deals, or weights to aim by."""
    if not grader.plain:
        return grader.model_copy(update={"dealer": fit_dealer(grader.redeals, sample)})
    count = sample.deals or _PLAIN_DEALS
    boards = [plain_board(sample.seed, number) for number in range(1, max(count, 100) + 1)]
    found = list(sample.map(partial(_difficulty, grader.redeals), boards, len(boards)))
    # About these shares of plain deals lie in the shipped bands.
    percentile = [0, *quantiles(found, n=100, method="inclusive")]
    easy, medium = (0, percentile[8]), (percentile[35], percentile[65])
    bands = {"easy": easy, "medium": medium, "hard": (percentile[94], 100)}
    rounded = {name: (round(low, 2), round(high, 2)) for name, (low, high) in bands.items()}
    return with_bands(grader, rounded)


def tried_out(grader: Grader, sample: Sample, hint: Hint) -> Grader:
    """The grader, if each of its levels can be filled. A weak hint is set fewer detours."""

    def fills(grader: Grader, level: str) -> bool:
        task = partial(_is_found, grader, level, sample.seed, hint)
        return sum(sample.map(task, range(_TRIED_DEALS), _TRIED_DEALS)) >= _FEWEST_FOUND

    def refusal(level: str) -> UnpublishableError:
        return UnpublishableError(
            f"deals with {grader.redeals} redeals do not fill the levels: "
            f"{why_unfilled(grader, level)}. Try another --band for {level}."
        )

    for level in reversed(grader.all_bands):
        if level != EASY and not fills(grader, level):
            raise refusal(level)
    for detours in (0,) if grader.plain else _DETOURS:
        lenient = grader.model_copy(update={"detours": detours, "provisional": False})
        if fills(lenient, EASY):
            return lenient
    raise refusal(EASY)


def nearest_bands(grader: Grader, asked: Mapping[str, Band], seed: int, hint: Hint) -> str:
    """As options, the first bands that fill, on the way from those asked to the present ones."""
    for share in _STEPS_BACK:
        bands = {}
        for level, (low, high) in asked.items():
            old_low, old_high = grader.all_bands.get(level, (0, 100))
            ends = low + share * (old_low - low), high + share * (old_high - high)
            bands[level] = round(ends[0], 1), round(ends[1], 1)
        with suppress(BandError):
            trial = with_bands(grader, bands)
            if all(band_fills(trial, seed, hint, *each) for each in bands.items()):
                return " ".join(
                    f"--band {name}={low:g}..{high:g}" for name, (low, high) in bands.items()
                )
    return ""


def band_fills(grader: Grader, seed: int, hint: Hint, level: str, band: Band) -> bool:
    """Whether one level would pass `tried_out` in this band, wherever the others come to lie."""
    bands: dict[str, object] = {"further": {level: band}}
    if level in LEVELS:
        below = LEVELS[: LEVELS.index(level)]
        bands = {each: (0, band[0]) if each in below else (band[1], 100) for each in LEVELS}
        bands[level] = band
    trial = grader.model_copy(update=bands)
    misses = 0
    for turn in range(_TRIED_DEALS):
        misses += not _is_found(trial, level, seed, hint, turn)
        if misses > _TRIED_DEALS - _FEWEST_FOUND:
            return False
    return True


def _difficulty(redeals: int, board: str) -> float:
    crowd = crowd_games(GradedDeal.of_board(board, redeals))
    return difficulty_from(crowd.games, crowd.wins, crowd.cards_left)


def _is_found(grader: Grader, level: str, seed: int, hint: Hint, turn: int) -> bool:
    most = _PLAIN_CANDIDATES if grader.plain else _AIMED_CANDIDATES
    return bool(find_deal(grader, level, seed, turn, turn, PAR_NODES, hint, most))
