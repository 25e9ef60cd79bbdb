"""Where the levels lie on the scale of difficulty."""

from itertools import pairwise

from pipeline._grading.grader import Grader
from pipeline._grading.levels import LEVELS

from .schema import Bands

SCALE = (0, 100)


def bands_of(grader: Grader) -> Bands:
    bands = grader.bands()
    steps = pairwise(bands[level] for level in LEVELS)
    return {
        "bands": {level: list(bands[level]) for level in LEVELS},
        "gaps": [[lower[1], upper[0]] for lower, upper in steps if lower[1] < upper[0]],
    }


def reaches(grader: Grader) -> dict[str, tuple[float, float]]:
    """Each level's band with the gaps beside it: beyond these bounds lies another level."""
    bands = [grader.bands()[level] for level in LEVELS]
    found = {}
    for at, (level, band) in enumerate(zip(LEVELS, bands, strict=True)):
        below = bands[at - 1][1] if at else SCALE[0]
        above = bands[at + 1][0] if at + 1 < len(bands) else SCALE[1]
        # Grader 1's Medium spans the whole scale, and belongs between its neighbours.
        low, high = (below, above) if band == SCALE else band
        found[level] = min(low, below), max(high, above)
    return found
