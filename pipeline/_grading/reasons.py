"""Grader 2's bands, and a deal's place among them, in plain words."""

from pipeline._messages import percent

from .bands import Band
from .columns import Row
from .levels import PROMISES
from .trials import DETOUR_MOVES

_TRIALS = {
    "detour": ("hints", f"games begun with {DETOUR_MOVES} plain moves"),
    "twin": ("the player with a few undos", "twins of it"),
}


def describe_band(bands: list[Band]) -> str:
    """One level's bands, which share a trial."""
    spans = ", or ".join(
        f"hints {'win' if band.hint_won else 'lose'} and the difficulty is {_span(band)}"
        for band in bands
    )
    player, games = _TRIALS[bands[0].trial]
    wins = f"{player} must win {_wins_needed(bands[0], bands[0].low, bands[0].high)} {games}"
    return f"{PROMISES[bands[0].level].title}: {spans}; {wins}."


def explain_level(row: Row, band: Band) -> str:
    title, (player, games) = PROMISES[band.level].title, _TRIALS[band.trial]
    facts = (
        f"A crowd of simulated players won {row['crowd_wins']:,} of {row['crowd_games']:,} games "
        f"({percent(row['crowd_wins'] / row['crowd_games'])}), which makes it harder than "
        f"{percent(row['difficulty'] / 100)} of all deals. "
        f"Hints alone {'win' if row['hint_won'] else 'lose'} it."
    )
    unclear = f"It counts as {title}, but is not a clear example, so that pack does not take it"
    if not band.admits(row["hint_won"], row["difficulty"]):
        return f"{facts} {unclear}: it lies outside the band of {_span(band)}."
    trial = f"{player} won {row[f'{band.trial}_wins']} of {row[f'{band.trial}_games']} {games}"
    if row["clear"]:
        return f"{facts} It is clearly {title}: it lies in the band of {_span(band)}, and {trial}."
    needed = _wins_needed(band, row["difficulty"])
    return f"{facts} {unclear}: {trial}, and must win {needed}."


def _span(band: Band) -> str:
    return f"{band.low:g} to {band.high:g}"


def _wins_needed(band: Band, *difficulties: float) -> str:
    bars = {band.trial_at(each).wins[-1 if band.is_to_be_lost else 0] for each in difficulties}
    bar = " to ".join(map(str, sorted(bars)))
    return f"at {'most' if band.is_to_be_lost else 'least'} {bar} of {band.games}"
