"""Do a site's SIMULATED players win new deals as often as `calibrate --win` was asked?

Each site logs 10,000 games, keeps the ratings, asks for two rates and runs a night. Then the same
players, each as often as in the log, try the new deals.

Run `python -m benchmarks.win_rates`.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np

import pipeline
from benchmarks.simulated_sites import built, levels_of, with_chances
from tests.support.simulated_logs import as_log, choose_deals, kind_of, play_as

_GAMES, _GAMES_A_PLAYER = 10_000, 10
# Each site's players in equal parts, the weakest first, and the percentages that it asks for.
_SITES = {
    "weak": (("beginner", "beginner", "digger"), {"medium": 35, "hard": 5}),
    "strong": (("digger", "planner", "planner"), {"medium": 65, "hard": 15}),
    "mixed": (("beginner", "digger", "planner"), {"medium": 50, "hard": 10}),
    "others": (("random", "noisy", "undo"), {"medium": 60, "hard": 15}),
}
_AMBITIONS = {"at random": 0.0, "the strong choose Hard": 0.7}


def won_rates(source: Path, site: str, ambition: float, new: int, seed: int) -> dict[str, float]:
    players, asked = _SITES[site]
    deals = with_chances(levels_of(source), set(players))
    random = np.random.default_rng([seed, *site.encode()])
    choices = choose_deals(
        deals["difficulty"].to_numpy(), _GAMES, _GAMES_A_PLAYER, random, ambition
    )
    won = play_as(choices, np.column_stack([deals[player] for player in players]), random)
    shares = np.bincount(kind_of(choices, len(players))) / _GAMES
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        data = shutil.copytree(source, scratch / "data")
        pipeline.rate(as_log(choices, deals["id"], won), data=data, keep=True)
        pipeline.calibrate(data, win=asked, jobs=1)
        sizes = {level: len(deals.filter(pack=level)) + new for level in asked}
        pipeline.nightly(data, scratch / "reports", date="2027-01-05", per_level=sizes, jobs=1)
        later = with_chances(levels_of(data).join(deals, on="id", how="anti"), set(players))
    rates = {}
    for level in asked:
        means = [later.filter(pack=level)[player].mean() for player in players]
        rates[level] = 100 * float(shares @ np.array(means))
    return rates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--per-level", type=int, default=600)
    parser.add_argument("--new", type=int, default=120, help="new deals of each level")
    parser.add_argument("--seed", type=int, default=4111)
    parser.add_argument("--sites", nargs="+", choices=_SITES, default=list(_SITES))
    options = parser.parse_args()
    source = built(options.seed, options.per_level)
    print("| players | deals are chosen | Medium: asked, won | Hard: asked, won |")
    for site in options.sites:
        for title, ambition in _AMBITIONS.items():
            rates = won_rates(source, site, ambition, options.new, options.seed)
            cells = [f"{_SITES[site][1][level]}%, {rate:.1f}%" for level, rate in rates.items()]
            print(f"| {site} | {title} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
