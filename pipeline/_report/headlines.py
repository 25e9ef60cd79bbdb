"""A folder's, a report's and a comparison's headline figures, for the terminal."""

from collections.abc import Iterator, Mapping

import polars as pl

from crescent_core.solver import VERDICTS
from pipeline._grading.levels import ANY, PACKS
from pipeline._messages import counted, percent
from pipeline._store.folder import Folder

from .labels import COMPARED, COMPARED_FOOTNOTE, GROUPS, LIMITS, NIGHTS_SHOWN, interval
from .samples import Estimate
from .schema import Bands, ComparisonFigures, Rates, Summary

_COLUMNS = "{:<8}{:>11}{:>11}{:>11}{:>19}"
_STANDINGS = {"held": "held", "broken": "BROKEN", "unsure": "too few deals to tell"}


def describe_report(summary: Summary) -> str:
    coverage = summary["coverage"]
    deals = f"{counted(coverage['deals'], 'deal')}, {coverage['random_deals']:,} of them plain"
    if coverage["aimed_deals"]:
        deals += f" and {coverage['aimed_deals']:,} aimed"
    if coverage["packs_only"]:
        lines = [f"There are no shards, so the report covers the packs only: {deals}."]
    elif missing := coverage["sources_without_shards"]:
        lines = [f"The report covers {deals}; for {counted(missing, 'source')}, the packs only."]
    else:
        lines = [f"The report covers {deals}."]
    if summary["hint_fingerprint"]:
        lines.append("The promises are for the site's own hint.")
    for pack, promise in summary["promises"].items():
        wins = f"hints win {promise['hint_wins']:,} of {counted(promise['deals'], 'deal')}"
        outcome = "unfiltered" if pack == ANY else _STANDINGS[promise["standing"]]
        lines.append(
            f"  {GROUPS[pack]:<8}" + (f"{outcome}, {wins}" if promise["deals"] else "empty")
        )
    if withdrawn := summary["withdrawals"]["deals"]:
        lines.append(f"These leave out {counted(withdrawn, 'withdrawn deal')}.")
    if people := summary["people"]:
        far = counted(people["misplaced_deals"], "published deal")
        lines.append(
            f"In {counted(people['games'], 'game')}, people find {far} far from the level."
        )
    return "\n".join(lines + drift_lines(summary))


def drift_lines(summary: Summary) -> list[str]:
    """One line if a night on the page is flagged, else none."""
    recent = summary["sources"][-NIGHTS_SHOWN:]
    drifted = [source["name"] for source in recent if source["drifted"]]
    if not drifted:
        return []
    return [f"The report flags drift on {counted(len(drifted), 'night')}, last on {drifted[-1]}."]


def describe_comparison(figures: ComparisonFigures) -> str:
    deals = counted(figures["deals"], "deal")
    return "\n".join(
        [
            f"Share won of the same {deals}, with 95% intervals",
            *_table(figures["rates"], COMPARED),
            f"{COMPARED_FOOTNOTE}, which hides part of the gain.",
            "The players are simulated. The winnable share lies between Solver and Upper bound,",
            "which counts every deal that was not proved unwinnable.",
            "",
            f"Share of clear deals in each level, under grader {figures['grader_version']}",
            *_table(figures["clear"], GROUPS),
            *(_bands_line(LIMITS[key], bands) for key, bands in figures["difficulty"].items()),
            "Each limit has its own calibration, and a deal's grade holds under that limit only.",
        ]
    )


def _table(rates: Mapping[str, Rates], titles: Mapping[str, str]) -> list[str]:
    rows = [("", *LIMITS.values(), "Gain, in points")] + [
        (titles[name], *(_rate(each[limit]) for limit in LIMITS), _gain(each["gain"]))
        for name, each in rates.items()
    ]
    return ["", *("{:<15}{:<21}{:<21}{}".format(*row) for row in rows), ""]


def _bands_line(limit: str, figures: Bands) -> str:
    bands = (f"{GROUPS[level]} {low:g}-{high:g}" for level, (low, high) in figures["bands"].items())
    gaps = " and ".join(f"{low:g}-{high:g}" for low, high in figures["gaps"])
    return f"Difficulty with {limit}: {', '.join(bands)}; " + (
        f"gaps {gaps}." if gaps else "no gaps."
    )


def _rate(rate: Estimate | None) -> str:
    return f"{percent(rate['value']):>6} ({interval(rate, '-')})" if rate else ""


def _gain(gain: Estimate | None) -> str:
    return f"{100 * gain['value']:+5.1f} ({interval(gain, ' to ')})" if gain else ""


def folder_lines(store: Folder, page: str | None) -> Iterator[str]:
    yield _COLUMNS.format("Pack", "Deals", "Solved", "Hints win", "Random player wins")
    for pack in PACKS:
        yield _pack_line(store, pack)
    yield ""
    verdicts = dict(store.deals.group_by("verdict").len().collect(engine="streaming").rows())
    deals = sum(verdicts.values())
    counts = ", ".join(f"{verdicts.get(verdict, 0):,} {verdict}" for verdict in VERDICTS)
    rules = f"--redeals {store.grader.redeals}, edition {store.edition}"
    yield f"Stored:  {deals:,} in all: {counts} ({rules})"
    if withdrawn := sum(store.withdrawn_counts.values()):
        yield f"         {withdrawn:,} of those in the packs withdrawn"
    yield f"Packs:   {store.data / 'packs'}"
    if page:
        yield f"Report:  {page}"


def _pack_line(store: Folder, pack: str) -> str:
    solved, hint_wins, random_wins, random_games = (
        store.pack(pack)
        .select(pl.col("verdict").eq("won"), "hint_won", "random_wins", "random_games")
        .sum()
        .collect(engine="streaming")
        .row(0)
    )
    deals = store.sizes[pack]
    rates = [_share(solved, deals), _share(hint_wins, deals), _share(random_wins, random_games)]
    return _COLUMNS.format(pack, f"{deals:,}", *rates)


def _share(wins: int, games: int) -> str:
    return percent(wins / games) if games else "-"
