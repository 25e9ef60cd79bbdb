"""A run's, a report's and a comparison's headline figures, for the terminal."""

from collections.abc import Iterator
from pathlib import Path

from pydantic_core import from_json

from crescent_core.solver import VERDICTS
from pipeline._grading.deals import Row
from pipeline._grading.grader import span
from pipeline._grading.levels import ANY
from pipeline._messages import counted, percent

from .comparison import COMPARED, FOOTNOTE, LIMITS
from .drift import flags_in
from .files import SUMMARY_FILE
from .labels import NIGHTS_SHOWN, TITLES, interval

_PACK_ROW = "{:<8}{:>11}{:>11}{:>11}{:>19}"
_COMPARISON_ROW = "{:<15}{:<21}{:<21}{}"
_STANDINGS = {"held": "held", "broken": "BROKEN", "unsure": "too few deals to tell"}


def describe_report(summary: Row) -> str:
    coverage = summary["coverage"]
    lines = [
        f"The report covers {counted(coverage['deals'], 'deal')}: "
        f"{coverage['random_deals']:,} unselected and {coverage['aimed_deals']:,} aimed."
    ]
    if summary["hint_fingerprint"]:
        lines.append("The promises are for the site's own hint.")
    for pack, promise in summary["promises"].items():
        outcome = "unfiltered" if pack == ANY else _STANDINGS[promise["standing"]]
        wins = f"hints win {promise['hint_wins']:,} of {counted(promise['deals'], 'deal')}"
        lines.append(f"  {TITLES[pack]:<8}{outcome}, {wins}")
    if coverage["withdrawn"]:
        lines.append(f"These leave out {counted(coverage['withdrawn'], 'withdrawn deal')}.")
    lines.append(f"Are the levels right? {summary['answer']['headline']}")
    return "\n".join(lines + drift_lines(summary))


def drift_lines(summary: Row) -> list[str]:
    """One line if a night on the page is flagged, else none."""
    nights = list(flags_in(summary["sources"][-NIGHTS_SHOWN:]))
    if not nights:
        return []
    return [f"The report flags drift on {counted(len(nights), 'night')}, last on {nights[-1]}."]


def describe_comparison(figures: Row) -> str:
    lines = [
        f"Share won of the same {counted(figures['deals'], 'deal')}, with 95% intervals",
        *_table(figures["rates"], COMPARED),
        f"{FOOTNOTE}, which hides part of the gain.",
        "The players are simulated. The winnable share lies between Solver and Upper bound,\n"
        "which counts every deal that was not proved unwinnable.\n\n"
        "Share of deals that are a clear example of each level",
        *_table(figures["clear"], TITLES),
    ]
    for limit, scale in figures["difficulty"].items():
        bands = ", ".join(f"{TITLES[level]} {span(band)}" for level, band in scale["bands"].items())
        lines.append(f"Difficulty with {LIMITS[limit]}: {bands}.")
    return "\n".join([*lines, "A deal's grade holds under one limit only."])


def _table(rates: Row, titles: dict[str, str]) -> Iterator[str]:
    yield ""
    yield _COMPARISON_ROW.format("", *LIMITS.values(), "Gain, in points")
    for name, row in rates.items():
        cells = [f"{percent(row[key]['value']):>6} ({interval(row[key], '-')})" for key in LIMITS]
        gain = f"{100 * row['gain']['value']:+5.1f} ({interval(row['gain'], ' to ')})"
        yield _COMPARISON_ROW.format(titles[name], *cells, gain)
    yield ""


def run_lines(result: Row) -> Iterator[str]:
    """The folder as a run has left it, by the summary that the run has just written."""
    summary = from_json(Path(result["report"]).with_name(SUMMARY_FILE).read_bytes())
    yield _PACK_ROW.format("Pack", "Deals", "Solved", "Hints win", "Random player wins")
    for pack, own in summary["promises"].items():
        deals, random = own["deals"], summary["win_rates"][pack]["random"]
        shares = [percent(own[key] / deals) if deals else "-" for key in ("won", "hint_wins")]
        shares.append(percent(random["value"]) if random else "-")
        yield _PACK_ROW.format(pack, f"{deals:,}", *shares)
    stored = summary["coverage"]
    by_verdict = ", ".join(f"{stored[verdict]:,} {verdict}" for verdict in VERDICTS)
    rules = "--redeals {redeals}, edition {edition}".format(**summary)
    yield ""
    yield f"Stored:  {stored['deals']:,} in all: {by_verdict} ({rules})"
    if stored["withdrawn"]:
        yield f"         {stored['withdrawn']:,} withdrawn, which the table does not count"
    yield f"Packs:   {Path(result['data'], 'packs')}"
    yield f"Report:  {result['report']}"
