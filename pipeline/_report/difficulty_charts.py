"""The charts that have difficulty on an axis."""

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from pipeline._drawing.images import INK, MUTED
from pipeline._grading.levels import ANY, EASY, HARD, LEVELS
from pipeline._grading.roster import PLAYERS
from pipeline._phrases import counted

from .chart_style import Chart
from .labels import COLOURS, GROUPS, LEVEL_KEY, PEOPLE_TITLES, yardstick
from .level_ranges import SCALE
from .people import PEOPLE, TENTH
from .schema import CollectionFigures, Difficulty, People, Summary

_UNCLEAR, _GAP_SHADE, _PEOPLE_COLOUR = "#c5cbc7", "#f0f1ec", "#3a74ad"
_MOST_DOTS = 100


def draw_spread(summary: Summary) -> Figure:
    spread, coverage = summary["difficulty"], summary["coverage"]
    kind = "random" if coverage["deals"] == coverage["random_deals"] else "selected"
    subtitle = f"The won ones of {counted(coverage['deals'], kind + ' deal')}, stacked"
    key = LEVEL_KEY | ({"Unclear": _UNCLEAR} if spread["gaps"] else {})
    chart = Chart(("Spread of difficulty", subtitle), key, left=0.68)
    axes = chart.axes
    edges = range(0, 101, spread["bin_width"])
    floor = [0] * (len(edges) - 1)
    for level in LEVELS:
        roof = [sum(pair) for pair in zip(floor, spread["clear_histogram"][level], strict=True)]
        axes.stairs(roof, edges, baseline=floor, fill=True, color=COLOURS[level], lw=0)
        floor = roof
    every = [sum(counts) for counts in zip(*spread["histogram"].values(), strict=True)]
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
        chart.axes.text((low + high) / 2, 0.91 * top, f"{low:.0f}–{high:.0f}", ha="center", size=9)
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
