"""The report's charts, each drawn from the summary."""

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, NullLocator

from pipeline._drawing.images import INK, house_style, render
from pipeline._grading.levels import ANY, LEVELS
from pipeline._grading.roster import PLAYERS
from pipeline._phrases import counted, percent

from .chart_style import Chart, draw_rate_bars
from .difficulty_charts import draw_collection, draw_people, draw_spread
from .labels import (
    BY_CONSTRUCTION,
    COLLECTIONS_SHOWN,
    COLOURS,
    COMPARED,
    COMPARED_FOOTNOTE,
    GROUPS,
    LEVEL_KEY,
    LIMITS,
    NIGHTS_SHOWN,
    collection_file,
)
from .schema import ComparisonFigures, Summary

_DRIFT_SHADE = "#fbe3e0"


def draw_charts(summary: Summary) -> dict[str, bytes]:
    """Each chart's file name and content."""
    with house_style():
        win_rates = _win_rates(summary)
        figures = {
            "win-rates.svg": win_rates,
            "win-rates.png": win_rates,
            "difficulty.svg": draw_spread(summary),
            "solution-length.svg": _solution_length(summary),
            "redeals-used.svg": _redeals_used(summary),
            "budget.svg": _budget(summary),
        }
        if len(summary["sources"]) > 1:
            figures["nights.svg"] = _nights(summary)
        if summary["people"]:
            figures["people.svg"] = draw_people(summary["people"])
        for collection in summary["collections"][:COLLECTIONS_SHOWN]:
            figures[collection_file(collection)] = draw_collection(collection)
        return {name: render(figure, name[-3:]) for name, figure in figures.items()}


def draw_comparison(figures: ComparisonFigures) -> dict[str, bytes]:
    deals = counted(figures["deals"], "deal")
    colours = {"redeals_3": "#a9c4de", "redeals_4": "#3a74ad"}
    with house_style():
        chart = Chart(
            (f"The same {deals}, played twice", COMPARED_FOOTNOTE),
            dict(zip(LIMITS.values(), colours.values(), strict=True)),
            height=1.7 + 0.45 * len(figures["rates"]),
            left=1.1,
        )
        rows = {COMPARED[name]: rates for name, rates in figures["rates"].items()}
        draw_rate_bars(chart.axes, rows, colours)
        return {f"compare.{kind}": render(chart.figure, kind) for kind in ("svg", "png")}


def _win_rates(summary: Summary) -> Figure:
    rules = counted(summary["redeals"], "redeal")
    chart = Chart(
        (
            "Win rate by level",
            f"Simulated, {rules}. {BY_CONSTRUCTION} The steps are there by construction.",
        ),
        {GROUPS[group]: COLOURS[group] for group in GROUPS},
        height=1.5 + 0.75 * len(summary["win_rates"][ANY]),
        left=1.1,
    )
    rows = {
        PLAYERS[name].title + BY_CONSTRUCTION * (name in summary["by_construction"]): {
            group: summary["win_rates"][group][name] for group in GROUPS
        }
        for name in summary["win_rates"][ANY]
    }
    draw_rate_bars(chart.axes, rows, COLOURS)
    return chart.figure


def _solution_length(summary: Summary) -> Figure:
    chart = Chart(("Solution length", "Median, middle half and full range"), left=0.75)
    axes = chart.axes
    for row, level in enumerate(LEVELS):
        if moves := summary["solutions"][level]["moves"]:
            half = moves["upper_quartile"] - moves["lower_quartile"]
            axes.plot([moves["shortest"], moves["longest"]], [row, row], "-|", c=COLOURS[level])
            axes.barh(row, half, 0.36, moves["lower_quartile"], color=COLOURS[level])
            axes.plot([moves["median"]] * 2, [row - 0.18, row + 0.18], color=INK)
            axes.text(moves["median"], row - 0.26, str(moves["median"]), ha="center")
    axes.set_yticks(range(len(LEVELS)), list(LEVEL_KEY), color=INK)
    axes.set(ylim=(len(LEVELS) - 0.5, -0.6), xlabel="Moves in the stored solution")
    axes.use_sticky_edges = False
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    axes.grid(axis="x")
    if not axes.lines:
        chart.say_empty()
    return chart.figure


def _redeals_used(summary: Summary) -> Figure:
    chart = Chart(("Redeals used", "Share of each level's stored solutions"), LEVEL_KEY)
    for offset, level in enumerate(LEVELS, -1):
        counts = summary["solutions"][level]["redeals_used"]
        if solutions := sum(counts):
            places = [used + 0.27 * offset for used in range(len(counts))]
            shares = [count / solutions for count in counts]
            chart.axes.bar(places, shares, 0.25, color=COLOURS[level])
    chart.shares_upward()
    chart.axes.set_xticks(range(summary["redeals"] + 1))
    chart.axes.set_xlabel("Redeals")
    if not chart.axes.patches:
        chart.say_empty()
    return chart.figure


def _budget(summary: Summary) -> Figure:
    deals = counted(summary["coverage"]["random_deals"], "random deal")
    chart = Chart(("Share won against budget", f"{deals}, with the 95% interval"))
    axes = chart.axes
    axes.set(xscale="log", xlabel="Nodes that the solver tried, at most")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.xaxis.set_minor_locator(NullLocator())
    chart.shares_upward(1.04)
    if points := summary["budget"]:
        nodes = [point["nodes"] for point in points]
        rates = [point["won"] for point in points]
        lows, highs = [rate["low"] for rate in rates], [rate["high"] for rate in rates]
        axes.fill_between(nodes, lows, highs, color=COLOURS[ANY], alpha=0.3, lw=0)
        axes.plot(nodes, [rate["value"] for rate in rates], "-o", c=INK, ms=4, markevery=[-1])
        last = rates[-1]["value"]
        shift = -16 if last > 0.2 else 8
        axes.annotate(
            percent(last), (nodes[-1], last), (4, shift), textcoords="offset points", ha="right"
        )
    else:
        chart.say_empty()
    return chart.figure


def _nights(summary: Summary) -> Figure:
    nights = summary["sources"][-NIGHTS_SHOWN:]
    title = "Each level's clear deals" if summary["difficulty"]["gaps"] else "Each level's share"
    chart = Chart(
        (title, "Of a night's random deals, with 95% intervals"),
        LEVEL_KEY | {"Drift": _DRIFT_SHADE},
    )
    axes = chart.axes
    for offset, level in enumerate(LEVELS, -1):
        rates = {
            place + 0.16 * offset: rate
            for place, night in enumerate(nights)
            if (rate := night["rates"][level])
        }
        chart.draw_rate_line(rates, COLOURS[level])
    for place, night in enumerate(nights):
        if night["drifted"]:
            axes.axvspan(place - 0.5, place + 0.5, color=_DRIFT_SHADE, lw=0, zorder=0)
    chart.shares_upward(min(1.0, axes.get_ylim()[1] + 0.05))
    named = range(len(nights) - 1, -1, -(1 + (len(nights) - 1) // 6))
    axes.set_xticks(named, [nights[place]["name"].replace("-", "\n", 1) for place in named], size=9)
    axes.set_xlim(-0.5, len(nights) - 0.5)
    return chart.figure
