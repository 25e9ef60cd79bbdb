"""Matplotlib figures as bytes that are the same on every run."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

import matplotlib.style
from matplotlib.figure import Figure

INK = "#22302b"
MUTED = "#5d6b65"
RULE = "#e1e5e0"

_FONT = "DejaVu Sans"
_STYLE = {
    "font.family": _FONT,
    "font.size": 10,
    "text.color": INK,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": MUTED,
    "axes.axisbelow": True,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.color": RULE,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "ytick.left": False,
    "legend.frameon": False,
    "legend.handlelength": 1.0,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.2,
    "savefig.dpi": 160,
    "svg.fonttype": "none",
    # Without a salt the ids inside an SVG file are random.
    "svg.hashsalt": "crescent",
}
_ONE_STYLE_A_PROCESS = threading.RLock()
_UNSTAMPED = {"svg": {"Date": None, "Creator": None}, "png": {"Software": None}}


@contextmanager
def house_style() -> Iterator[None]:
    """Draw and render inside this. It also keeps the user's own Matplotlib settings out."""
    with _ONE_STYLE_A_PROCESS, matplotlib.style.context(["default", _STYLE]):
        yield


def render(figure: Figure, kind: str) -> bytes:
    """The figure as `svg` or `png`."""
    buffer = BytesIO()
    figure.savefig(buffer, format=kind, metadata=_UNSTAMPED[kind])
    if kind == "svg":
        # Few readers have Matplotlib's font. It is a wide one, so theirs fits in its place.
        return buffer.getvalue().replace(f"'{_FONT}'".encode(), b"system-ui, sans-serif")
    return buffer.getvalue()
