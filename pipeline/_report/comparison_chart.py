"""The chart of a comparison: for each player, a bar for each limit of redeals."""

from matplotlib.figure import Figure

from pipeline._drawing.images import INK, house_style, render
from pipeline._grading.deals import Row
from pipeline._messages import counted

from .comparison import COMPARED, FOOTNOTE, LIMITS


def draw_comparison(figures: Row) -> dict[str, bytes]:
    """Each file's name and content."""
    with house_style():
        figure = Figure((5, 5), layout="constrained")
        figure.suptitle(f"The same {counted(figures['deals'], 'deal')}, played twice")
        axes = figure.add_subplot(xlabel=f"Share of games won, with 95% intervals\n{FOOTNOTE}")
        for limit, shift, colour in ("redeals_3", -0.2, "#a9c4de"), ("redeals_4", 0.2, "#3a74ad"):
            for row, name in enumerate(COMPARED):
                rate = figures["rates"][name][limit]
                label = None if row else LIMITS[limit]
                axes.barh(row + shift, rate["value"], 0.38, color=colour, label=label)
                axes.hlines(row + shift, rate["low"], rate["high"], INK)
        axes.set_yticks(range(len(COMPARED)), COMPARED.values())
        axes.invert_yaxis()
        axes.xaxis.set_major_formatter("{x:.0%}")
        axes.legend()
        return {f"compare.{kind}": render(figure, kind) for kind in ("svg", "png")}
