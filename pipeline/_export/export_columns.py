"""The columns of an export: a choice of the stored ones, and those that an export adds."""

from pipeline._catalog.rating_columns import RATING_COLUMNS
from pipeline._grading.columns import columns_of

_ADDED: dict[str, type] = {"number": int, "date": str, "collection": str}
_IN_ORDER = (
    *("id", "pack", "position", "number", "board", "redeals", "verdict", "level", "difficulty"),
    *("solution", "hint_won", "random_games", "random_wins", "name", "date", "collection"),
    *("solution_moves", "redeals_used", "puzzle", "crowd_games", "crowd_wins", "clear"),
)


def export_columns(grader_version: int, *, rated: bool) -> dict[str, type]:
    """Each column's type. A grader's folders export only the columns that it has."""
    types = {column.name: column.type for column in columns_of(grader_version)} | _ADDED
    chosen = {name: types[name] for name in _IN_ORDER if name in types}
    return chosen | RATING_COLUMNS if rated else chosen
