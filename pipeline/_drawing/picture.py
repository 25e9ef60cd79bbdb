"""A picture of a position: the piles in a crescent, with the foundations in its hollow."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from crescent_core.cards import PILE_SIZE, PILES, RANKS
from crescent_core.rules import Position

from .cards import STARTING_FOUNDATIONS, Face, face_of
from .images import INK, house_style, render

_FELT, _CHALK, _RED = "#1d5c45", "#d5e8de", "#c2262e"
_GOLD = "#ffd75e"

# In card widths, with y growing downward.
_CARD_HEIGHT = 1.42
_PITCH = 1.14
_FAN = 0.5
_SAG = 2.3
_MARGIN = 0.6
_WIDTH = 2 * _MARGIN + (PILES - 1) * _PITCH + 1
_HEIGHT = 8.7
_INCHES = 0.56


def draw_picture(
    position: Position, caption: str, kind: str, marked: Sequence[tuple[int, int]] = ()
) -> bytes:
    """A marked card is given by its pile, from 1, and the number of cards on top of it."""
    lower = _FAN * max(0, *(len(pile) - PILE_SIZE for pile in position.piles))
    height = _HEIGHT + lower
    with house_style():
        figure = Figure((_WIDTH * _INCHES, height * _INCHES), facecolor=_FELT)
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, _WIDTH), ylim=(height, 0))
        axes.set_axis_off()
        for index, pile in enumerate(position.piles):
            marks = {depth: mark for mark, (at, depth) in enumerate(marked, 1) if at == index + 1}
            _draw_pile(axes, index, list(map(face_of, pile)), marks)
        first_left = (_WIDTH - len(STARTING_FOUNDATIONS) * _PITCH + _PITCH - 1) / 2
        for index, start in enumerate(STARTING_FOUNDATIONS):
            face = face_of(RANKS[position.foundations[start] - 1] + start[1])
            _draw_card(axes, face, (first_left + index * _PITCH, 6.1 + lower), uncovered=True)
        axes.text(_WIDTH / 2, height - 0.45, caption, color=_CHALK, ha="center", size=11)
        if marked:
            legend = "In gold: the cards that block lost games, the worst first"
            axes.text(_WIDTH / 2, 5.55, legend, color=_GOLD, ha="center", size=10)
        return render(figure, kind)


def _draw_pile(axes: Axes, index: int, pile: list[Face], marks: dict[int, int]) -> None:
    left = _MARGIN + index * _PITCH
    top = 0.9 + _SAG * (2 * index / (PILES - 1) - 1) ** 2
    axes.text(left + 0.5, top - 0.18, str(index + 1), color=_CHALK, ha="center", size=9)
    for height, face in enumerate(pile):
        depth = len(pile) - 1 - height
        corner = (left, top + height * _FAN)
        _draw_card(axes, face, corner, uncovered=not depth, mark=marks.get(depth))


def _draw_card(
    axes: Axes, face: Face, corner: tuple[float, float], *, uncovered: bool, mark: int | None = None
) -> None:
    left, top = corner
    shape = "round,pad=0,rounding_size=0.1"
    axes.add_artist(
        FancyBboxPatch(
            corner, 1, _CARD_HEIGHT, shape, fc=_GOLD if mark else "white", ec="#8a968f", lw=0.6
        )
    )
    colour = _RED if face.red else INK
    axes.text(left + 0.08, top + 0.38, face.rank, color=colour, size=12, weight="bold")
    axes.text(left + 0.95, top + 0.38, face.symbol, color=colour, size=14, ha="right")
    if mark:
        badge = {"boxstyle": "circle,pad=0.15", "fc": INK, "ec": _GOLD, "lw": 0.8}
        centre = {"ha": "center", "va": "center"}
        axes.text(left - 0.04, top + 0.02, str(mark), centre, color=_GOLD, size=7, bbox=badge)
    if uncovered:
        axes.text(left + 0.5, top + 1.17, face.symbol, color=colour, size=28, ha="center")
