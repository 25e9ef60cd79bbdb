"""Writing a data folder's deals out for a game."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from crescent_core.errors import InputError
from pipeline._grading.deals import Row
from pipeline._store.atomic import real_path

from . import kinds
from .kinds import Flag
from .settings import Config, command, site_settings

if TYPE_CHECKING:
    from pipeline._export.exports import Request

_LINEUP_OPTIONS = ("order", "calendar", "week", "daily")


@command
def export(
    data: kinds.Folder = "data",
    out: kinds.File = None,
    *,
    format: kinds.AnyFormat = None,
    pack: kinds.Packs = None,
    collection: kinds.Names = None,
    limit: kinds.Count = None,
    order: kinds.AnyOrder = None,
    calendar: kinds.FirstDay = None,
    week: kinds.Week = None,
    daily: kinds.Label = None,
    no_solutions: Flag = False,
    results_url: kinds.ResultsUrl = None,
    renumber: Flag = False,
    config: Config = None,
    verbose: bool = False,
) -> Row:
    """Write packs and collections, as `crescent export` does. `deals` counts the rows written."""
    from pipeline._export import exports

    if out is None or format is None:
        raise InputError("export needs --out and --format, given or under [export] in its settings")
    if results_url is not None and format != "web":
        raise InputError("--results-url is for the game: it needs --format web")
    lineup = {"order": order, "calendar": calendar, "week": week, "daily": daily}
    request = export_request(
        format, pack, collection, limit, no_solutions, results_url, renumber, **lineup
    )
    site = site_settings(config)
    if "out" in site and real_path(site["out"]) != real_path(Path(out)):
        usual = site.get("pack"), site.get("collection"), site.get("limit")
        request = request._replace(is_aside=usual != (pack, collection, limit))
    return {"out": str(out), "deals": exports.export(Path(data), Path(out), request)}


def export_request(
    format: str | None = None,
    pack: Any = None,
    collection: Any = None,
    limit: int | None = None,
    no_solutions: bool = False,
    results_url: str | None = None,
    renumber: bool = False,
    **others: Any,
) -> "Request":
    """Of `export`'s options, as their readers left them. Of `others` it takes the lineup's."""
    from pipeline._export.exports import Request
    from pipeline._export.selection import Contents

    lineup = {name: others[name] for name in _LINEUP_OPTIONS if others.get(name) is not None}
    for name, value in lineup.items():
        # An unset variable in a script must not decide a site's dates.
        if not (value or renumber):
            raise InputError(f"--{name} is empty. To clear it, give `export` --renumber too")
    contents = Contents(pack, collection, limit, no_solutions)
    return Request(format, contents, lineup, results_url, renumber)
