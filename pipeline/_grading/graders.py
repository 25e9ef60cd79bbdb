"""The one table of graders, by version."""

from typing import Any

from crescent_core.errors import InputError

from .crowd_grader import CrowdGrader
from .grader import Grader
from .ladder_grader import LadderGrader

GRADERS: dict[int, type[Grader]] = {
    grader.version: grader for grader in (LadderGrader, CrowdGrader)
}
NEWEST_GRADER = max(GRADERS)


def grader_class(version: object) -> type[Grader]:
    if type(version) is not int or version not in GRADERS:
        known = " and ".join(map(str, GRADERS))
        raise InputError(f"there is no grader {version!r} in this Crescent, which has {known}")
    return GRADERS[version]


def grader_from_json(stored: Any) -> Grader:
    """The grader that a calibration describes. Whatever is wrong with it is a `ValueError`."""
    if isinstance(stored, Grader):
        return stored
    if not isinstance(stored, dict):
        raise InputError("a calibration must be a JSON object")
    if stored.get("format_version", 1) not in tuple(GRADERS):
        raise InputError(
            f"calibration format {stored['format_version']!r} is not one that this release "
            "reads: upgrade crescent"
        )
    return grader_class(stored.get("grader_version")).model_validate(stored)
