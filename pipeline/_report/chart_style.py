"""The frame and the marks that the charts share. Charts are narrow, to stay legible on a phone."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from pipeline._drawing.images import INK, MUTED
from pipeline._phrases import percent

from .samples import Estimate
from .schema import Rates

# In inches. Fixed margins cost half the time of Matplotlib's layout engines.
_WIDTH, _RIGHT, _EDGE = 4.3, 0.16, 0.06
_BELOW, _TITLES, _LEGEND = 0.52, 0.66, 0.24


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
