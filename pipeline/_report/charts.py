"""The report's charts, each drawn from the summary."""

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, NullLocator

from pipeline._drawing.images import INK, house_style, render
from pipeline._grading.levels import ANY, LEVELS
from pipeline._grading.roster import PLAYERS
from pipeline._phrases import counted, percent

from .chart_style import Chart, draw_rate_bars
from .labels import COLOURS, COMPARED, COMPARED_FOOTNOTE, GROUPS, NIGHTS_SHOWN
from .schema import ComparisonFigures, Summary

NIGHTS_FILE = "nights.svg"
_LEVEL_KEY = {GROUPS[level]: COLOURS[level] for level in LEVELS}
_DRIFT_SHADE = "#fbe3e0"


def draw_charts(summary: Summary) -> dict[str, bytes]:
    """Each chart's file name and content."""
    with house_style():
        win_rates = _win_rates(summary)
        figures = {
            "win-rates.svg": win_rates,
            "win-rates.png": win_rates,
            "difficulty.svg": _difficulty(summary),
            "solution-length.svg": _solution_length(summary),
            "redeals-used.svg": _redeals_used(summary),
            "budget.svg": _budget(summary),
        }
        if len(summary["sources"]) > 1:
            figures[NIGHTS_FILE] = _nights(summary)
        return {name: render(figure, name[-3:]) for name, figure in figures.items()}


def draw_comparison(figures: ComparisonFigures) -> dict[str, bytes]:
    deals = counted(figures["deals"], "deal")
    colours = {"redeals_3": "#a9c4de", "redeals_4": "#3a74ad"}
    with house_style():
        chart = Chart(
            (f"The same {deals}, played twice", COMPARED_FOOTNOTE),
            dict(zip(("3 redeals", "4 redeals"), colours.values(), strict=True)),
            height=4.4,
            left=1.1,
        )
        rows = {label: figures["rates"][name] for name, label in COMPARED.items()}
        draw_rate_bars(chart.axes, rows, colours)
        return {f"compare.{kind}": render(chart.figure, kind) for kind in ("svg", "png")}


def _win_rates(summary: Summary) -> Figure:
    rules = counted(summary["redeals"], "redeal")
    chart = Chart(
        ("Win rate by level", f"Simulated players, {rules}. Any is a random deal."),
        {GROUPS[group]: COLOURS[group] for group in GROUPS},
        height=4.5,
        left=1.1,
    )
    rows = {
        PLAYERS[name].title: {group: summary["win_rates"][group][name] for group in GROUPS}
        for name in summary["win_rates"][ANY]
    }
    draw_rate_bars(chart.axes, rows, COLOURS)
    return chart.figure


def _difficulty(summary: Summary) -> Figure:
    spread = summary["difficulty"]
    coverage = summary["coverage"]
    kind = "random" if coverage["deals"] == coverage["random_deals"] else "selected"
    subtitle = f"The won ones of {counted(coverage['deals'], kind + ' deal')}, stacked"
    chart = Chart(("Spread of difficulty", subtitle), _LEVEL_KEY, left=0.68)
    axes = chart.axes
    edges = range(0, 101, spread["bin_width"])
    floor = [0] * (len(edges) - 1)
    for level in LEVELS:
        roof = [sum(pair) for pair in zip(floor, spread["histogram"][level], strict=True)]
        axes.stairs(roof, edges, baseline=floor, fill=True, color=COLOURS[level], lw=0)
        floor = roof
    top = 1.25 * max(*floor, 1)
    # A label lies on its level's side of the line, where there is room for it.
    for label, threshold, height, leftward in (
        ("Easy <", spread["easy_below"], 0.94, spread["easy_below"] > 27),
        ("Hard ≥", spread["hard_from"], 0.85, spread["hard_from"] > 73),
    ):
        axes.axvline(threshold, color=INK, lw=0.9, ls="--")
        side, shift = ("right", -1.2) if leftward else ("left", 1.2)
        backing = {"color": "white", "pad": 0.5}
        text = f"{label} {threshold:g}"
        axes.text(threshold + shift, height * top, text, ha=side, size=9, bbox=backing)
    axes.set(xlim=(0, 100), ylim=(0, top), xlabel="Difficulty")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    axes.grid(axis="y")
    if not any(floor):
        chart.say_empty()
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
    axes.set_yticks(range(len(LEVELS)), list(_LEVEL_KEY), color=INK)
    axes.set(ylim=(len(LEVELS) - 0.5, -0.6), xlabel="Moves in the stored solution")
    axes.use_sticky_edges = False
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    axes.grid(axis="x")
    if not axes.lines:
        chart.say_empty()
    return chart.figure


def _redeals_used(summary: Summary) -> Figure:
    chart = Chart(("Redeals used", "Share of each level's stored solutions"), _LEVEL_KEY)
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
    chart = Chart(
        ("Each level's share", "Of a night's random deals, with 95% intervals"),
        _LEVEL_KEY | {"Drift": _DRIFT_SHADE},
    )
    axes = chart.axes
    for offset, level in enumerate(LEVELS, -1):
        rates = {
            place + 0.16 * offset: rate
            for place, night in enumerate(nights)
            if (rate := night["rates"][level])
        }
        lows = [rate["low"] for rate in rates.values()]
        highs = [rate["high"] for rate in rates.values()]
        values = [rate["value"] for rate in rates.values()]
        axes.vlines(list(rates), lows, highs, color=COLOURS[level], lw=1, alpha=0.6)
        axes.plot(list(rates), values, "-o", color=COLOURS[level], lw=1, ms=3.5)
    for place, night in enumerate(nights):
        if night["drifted"]:
            axes.axvspan(place - 0.5, place + 0.5, color=_DRIFT_SHADE, lw=0, zorder=0)
    chart.shares_upward(min(1.0, axes.get_ylim()[1] + 0.05))
    named = range(len(nights) - 1, -1, -(1 + (len(nights) - 1) // 6))
    axes.set_xticks(named, [nights[place]["name"].replace("-", "\n", 1) for place in named], size=9)
    axes.set_xlim(-0.5, len(nights) - 0.5)
    return chart.figure
