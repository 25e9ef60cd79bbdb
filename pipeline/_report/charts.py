"""The report's charts, each drawn from the summary. They are narrow, to stay legible on a phone."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter, MaxNLocator, NullLocator, PercentFormatter

from pipeline._drawing.images import INK, MUTED, house_style, render
from pipeline._grading.levels import ANY, EASY, HARD, LEVELS
from pipeline._grading.measurements import PLAYERS
from pipeline._messages import counted, percent

from .distributions import SCALE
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
    PEOPLE_TITLES,
    collection_file,
    yardstick,
)
from .people import PEOPLE, TENTH
from .samples import Estimate
from .schema import CollectionFigures, ComparisonFigures, Difficulty, People, Rates, Summary

# In inches. Fixed margins cost half the time of Matplotlib's layout engines.
_WIDTH, _RIGHT, _EDGE = 4.3, 0.16, 0.06
_BELOW, _TITLES, _LEGEND = 0.52, 0.66, 0.24

_DRIFT_SHADE = "#fbe3e0"

_UNCLEAR, _GAP_SHADE, _PEOPLE_COLOUR = "#c5cbc7", "#f0f1ec", "#3a74ad"
_MOST_DOTS = 100


class Chart:
    """One pair of axes under a title, a subtitle and, if there is a key, a legend."""

    def __init__(
        self,
        titles: tuple[str, str],
        key: Mapping[str, str] | None = None,
        *,
        height: float = 3.3,
        left: float = 0.55,
    ) -> None:
        self.figure = Figure((_WIDTH, height))
        inches = self.figure.dpi_scale_trans
        title, subtitle = titles
        self.figure.text(_EDGE, height - 0.22, title, transform=inches, size=12, weight="bold")
        self.figure.text(_EDGE, height - 0.43, subtitle, transform=inches, size=9, color=MUTED)
        above = _TITLES + (_LEGEND if key else 0)
        width, tall = _WIDTH - left - _RIGHT, height - _BELOW - above
        self.axes = self.figure.add_axes(
            (left / _WIDTH, _BELOW / height, width / _WIDTH, tall / height)
        )
        if key:
            self.figure.legend(
                handles=[Patch(color=colour, label=label) for label, colour in key.items()],
                ncols=len(key),
                loc="upper left",
                bbox_to_anchor=(0, 1 - 0.48 / height),
                borderaxespad=0.1,
            )

    def shares_upward(self, top: float = 1.0) -> None:
        self.axes.set_ylim(0, top)
        self.axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        self.axes.grid(axis="y")

    def draw_rate_line(self, rates: Mapping[float, Estimate], colour: str) -> None:
        """A line through rates, each with its interval."""
        places = list(rates)
        lows, highs = (
            [rate["low"] for rate in rates.values()],
            [rate["high"] for rate in rates.values()],
        )
        values = [rate["value"] for rate in rates.values()]
        self.axes.vlines(places, lows, highs, color=colour, lw=1, alpha=0.6)
        self.axes.plot(places, values, "-o", color=colour, lw=1, ms=3.5)

    def say_empty(self) -> None:
        self.axes.text(0.5, 0.5, "No deals to show", transform=self.axes.transAxes, ha="center")


def draw_rate_bars(axes: Axes, rows: Mapping[str, Rates], colours: Mapping[str, str]) -> None:
    """A group of bars for each row, one bar for each colour, with its interval and its figure."""
    pitch = len(colours) + 0.8
    for index, (series, colour) in enumerate(colours.items()):
        for row, rates in enumerate(rows.values()):
            place = row * pitch + index
            if (rate := rates[series]) is None:
                axes.text(0.015, place, "no deals", va="center", size=9, color=MUTED)
                continue
            axes.barh(place, rate["value"], height=0.86, color=colour)
            axes.plot([rate["low"], rate["high"]], [place, place], "-|", c=INK, lw=0.9, ms=4)
            axes.text(
                rate["high"] + 0.02, place, percent(rate["value"]), va="center_baseline", size=9
            )
    middle = (len(colours) - 1) / 2
    axes.set_yticks([row * pitch + middle for row in range(len(rows))], list(rows), color=INK)
    axes.set_ylim(len(rows) * pitch - 1, -0.8)
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1])
    axes.set_xlim(0, 1.18)
    axes.spines["bottom"].set_bounds(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("Games won, with 95% intervals")
    axes.grid(axis="x")


def draw_charts(summary: Summary) -> dict[str, bytes]:
    """Each chart's file name and content."""
    with house_style():
        win_rates = _win_rates(summary)
        figures = {
            "win-rates.svg": win_rates,
            "win-rates.png": win_rates,
            "difficulty.svg": draw_spread(summary, aimed=False),
            "solution-length.svg": _solution_length(summary),
            "redeals-used.svg": _redeals_used(summary),
            "budget.svg": _budget(summary),
        }
        if summary["coverage"]["aimed_deals"]:
            figures["aimed.svg"] = draw_spread(summary, aimed=True)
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
    deals = counted(summary["coverage"]["random_deals"], "plain deal")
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
        (title, "Of a night's plain deals, with 95% intervals"),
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


def draw_spread(summary: Summary, *, aimed: bool) -> Figure:
    spread, coverage = summary["difficulty"], summary["coverage"]
    if aimed:
        deals, kind = coverage["aimed_deals"], "aimed"
        whole = coloured = spread["aimed_histogram"]
    else:
        deals = coverage["deals"] - coverage["aimed_deals"]
        kind = "plain" if deals == coverage["random_deals"] else "selected"
        whole, coloured = spread["histogram"], spread["clear_histogram"]
    subtitle = f"The won ones of {counted(deals, kind + ' deal')}, stacked"
    key = LEVEL_KEY | ({"Unclear": _UNCLEAR} if whole != coloured else {})
    chart = Chart(("Spread of difficulty", subtitle), key, left=0.68)
    axes = chart.axes
    edges = range(0, 101, spread["bin_width"])
    floor = [0] * (len(edges) - 1)
    for level in LEVELS:
        roof = [sum(pair) for pair in zip(floor, coloured[level], strict=True)]
        axes.stairs(roof, edges, baseline=floor, fill=True, color=COLOURS[level], lw=0)
        floor = roof
    every = [sum(counts) for counts in zip(*whole.values(), strict=True)]
    if every != floor:
        axes.stairs(every, edges, baseline=floor, fill=True, color=_UNCLEAR, lw=0)
    top = 1.25 * max(*every, 1)
    (_mark_bands if spread["gaps"] else _mark_thresholds)(chart, spread, top)
    axes.set(xlim=SCALE, ylim=(0, top), xlabel="Difficulty")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    axes.grid(axis="y")
    if not any(every):
        chart.say_empty()
    return chart.figure


def draw_collection(collection: CollectionFigures) -> Figure:
    """The title is a designer's text, so it stands in the page and not in the picture."""
    subtitle = counted(collection["deals"], "deal")
    if collection["stride"] > 1:
        subtitle += f", of which one in {collection['stride']:,} is drawn"
    steps, difficulty = collection["steps"], collection["difficulty"]
    dotted = len(steps) <= _MOST_DOTS
    chart = Chart(("Difficulty step by step", subtitle), LEVEL_KEY if dotted else None, height=2.9)
    axes = chart.axes
    axes.plot(steps, difficulty, color=MUTED, lw=0.8)
    for level in LEVELS if dotted else ():
        ats = [at for at, each in enumerate(collection["levels"]) if each == level]
        points = [steps[at] for at in ats], [difficulty[at] for at in ats]
        axes.plot(*points, "o", color=COLOURS[level], ms=4, mew=0, clip_on=False)
    axes.set(ylim=SCALE, xlabel="Step")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.grid(axis="y")
    if not steps:
        chart.say_empty()
    return chart.figure


def draw_people(people: People) -> Figure:
    simulated = yardstick(people["win_rates"][ANY])
    titles = {PEOPLE: PEOPLE_TITLES[PEOPLE], simulated: PLAYERS[simulated].title}
    colours = {PEOPLE: _PEOPLE_COLOUR, simulated: COLOURS[ANY]}
    chart = Chart(
        ("Games won against difficulty", "The same deals, with 95% intervals"),
        {titles[name]: colour for name, colour in colours.items()},
    )
    for side, (name, colour) in enumerate(colours.items()):
        rates = {
            (at + 0.4 + 0.2 * side) * TENTH: rate
            for at, rates in enumerate(people["by_difficulty"])
            if (rate := rates[name])
        }
        chart.draw_rate_line(rates, colour)
    chart.shares_upward(min(1.0, chart.axes.get_ylim()[1] + 0.05))
    chart.axes.set(xlim=SCALE, xlabel="Difficulty")
    return chart.figure


def _mark_bands(chart: Chart, spread: Difficulty, top: float) -> None:
    for level, (low, high) in spread["bands"].items():
        chart.axes.hlines(0.87 * top, low, high, color=COLOURS[level], lw=3)
        label = f"≥{low:.3g}" if high == SCALE[1] else f"{low:.3g}–{high:.3g}"
        chart.axes.text(min((low + high) / 2, 95), 0.91 * top, label, ha="center", size=9)
    for low, high in spread["gaps"]:
        chart.axes.axvspan(low, high, color=_GAP_SHADE, lw=0, zorder=0)


def _mark_thresholds(chart: Chart, spread: Difficulty, top: float) -> None:
    # A label lies on its level's side of the line, where there is room for it.
    for label, threshold, height, leftward in (
        (f"{GROUPS[EASY]} <", spread["easy_below"], 0.94, spread["easy_below"] > 27),
        (f"{GROUPS[HARD]} ≥", spread["hard_from"], 0.85, spread["hard_from"] > 73),
    ):
        chart.axes.axvline(threshold, color=INK, lw=0.9, ls="--")
        side, shift = ("right", -1.2) if leftward else ("left", 1.2)
        backing = {"color": "white", "pad": 0.5}
        text = f"{label} {threshold:g}"
        chart.axes.text(threshold + shift, height * top, text, ha=side, size=9, bbox=backing)
