"""A report's and a comparison's headline figures, for the terminal."""

from pipeline._phrases import counted, percent

from .labels import COMPARED, COMPARED_FOOTNOTE, GROUPS, NIGHTS_SHOWN, interval
from .samples import Estimate
from .schema import ComparisonFigures, Summary

_STANDINGS = {"held": "held", "broken": "BROKEN", "unsure": "too few deals to tell"}


def describe_report(summary: Summary) -> str:
    coverage = summary["coverage"]
    deals = f"{counted(coverage['deals'], 'deal')}, {coverage['random_deals']:,} of them random"
    if coverage["packs_only"]:
        lines = [f"There are no shards, so the report covers the packs only: {deals}."]
    elif missing := coverage["sources_without_shards"]:
        lines = [f"The report covers {deals}; for {counted(missing, 'source')}, the packs only."]
    else:
        lines = [f"The report covers {deals}."]
    for pack, promise in summary["promises"].items():
        wins = f"hints win {promise['hint_wins']:,} of {counted(promise['deals'], 'deal')}"
        outcome = _STANDINGS[promise["standing"]]
        lines.append(
            f"  {GROUPS[pack]:<8}" + (f"{outcome}, {wins}" if promise["deals"] else "empty")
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
    rows = [("", "3 redeals", "4 redeals", "Gain, in points")]
    for name, label in COMPARED.items():
        rates = figures["rates"][name]
        rows.append(
            (label, _rate(rates["redeals_3"]), _rate(rates["redeals_4"]), _gain(rates["gain"]))
        )
    return "\n".join(
        [
            f"Share won of the same {counted(figures['deals'], 'deal')}, with 95% intervals",
            "",
            *("{:<15}{:<21}{:<21}{}".format(*row) for row in rows),
            "",
            f"{COMPARED_FOOTNOTE}, which hides part of the gain.",
            "The players are simulated. The winnable share lies between Solver and Upper bound,",
            "which counts every deal that was not proved unwinnable.",
        ]
    )


def _rate(rate: Estimate | None) -> str:
    return f"{percent(rate['value']):>6} ({interval(rate, '-')})" if rate else ""


def _gain(gain: Estimate | None) -> str:
    return f"{100 * gain['value']:+5.1f} ({interval(gain, ' to ')})" if gain else ""
