"""The deals that the page shows one by one."""

import polars as pl

from pipeline._drawing.links import game_link
from pipeline._grading.deals import GradedDeal, Row
from pipeline._grading.levels import PACKS
from pipeline._store.folder import Folder

from .labels import TITLES

MOST_ROWS = 6000
"""More would fit the file, but a phone is slow to lay them out."""

_MOST_COLLECTIONS = 60
_MOST_WITHDRAWALS = 50

_PLACE = "pack", "position", "number"
_LISTED = (
    *_PLACE,
    *("date", "withdrawn", "board", "redeals", "verdict", "level", "difficulty"),
    *("grader_version", "hint_won", "solution_moves"),
)


def deal_lists(folder: Folder, site: str) -> list[Row]:
    """The packs, then the collections. A list has so many `deals`, and its first ones as `rows`."""
    collections = list(folder.collections.values())[:_MOST_COLLECTIONS]
    lists: list[Row] = [
        {"title": TITLES[pack], "collection": None, "deals": folder.sizes[pack] - lost, "rows": []}
        for pack, lost in folder.withdrawn_counts.items()
    ]
    members = []
    for index, each in enumerate(collections, len(lists)):
        standing = [
            (deal, index, step)
            for step, deal in enumerate(each.ids, 1)
            if deal not in folder.withdrawals
        ]
        members += standing[:MOST_ROWS]
        title = each.titles["title_en"]
        lists.append({"title": title, "collection": each.name, "deals": len(standing), "rows": []})
    for row in _first_rows(folder, members):
        owner = lists[row["list"]]
        row["link"] = game_link(site, row, owner["collection"], row["step"])
        owner["rows"].append(row)
    return lists


def _first_rows(folder: Folder, members: list[tuple[str, int, int]]) -> list[Row]:
    """The lists take turns for the room, so short ones are whole and long ones share the rest."""
    early = folder.deals.filter(pl.col("position") <= MOST_ROWS + len(folder.withdrawals))
    of_packs = early.select(
        "id",
        *_LISTED,
        list=pl.col("pack").cast(pl.Enum(PACKS)).to_physical().cast(int),
        step=pl.coalesce("number", "position"),
    )
    steps = pl.DataFrame(members, {"id": str, "list": int, "step": int}, orient="row")
    collected = folder.with_ids(steps["id"].unique().to_list(), *_LISTED).join(steps, on="id")
    rows = pl.concat([of_packs, collected.lazy()]).filter(withdrawn=False)
    turn = pl.col("step").rank().over("list")
    first = rows.sort(turn, "list").head(MOST_ROWS).sort("list", "step")
    return folder.with_ratings(first).collect(engine="streaming").to_dicts()


def examples(folder: Folder, lists: list[Row]) -> list[Row]:
    """The first deal of each pack, explained by the bands that it was published under."""
    ids = [each["rows"][0]["id"] for each in lists[: len(PACKS)] if each["rows"]]
    return [
        row | {"reason": folder.graded_under[row["release"]].explain(GradedDeal.of_row(row))}
        for row in folder.with_ids(ids).to_dicts()
    ]


def latest_withdrawals(folder: Folder) -> list[Row]:
    ids = list(reversed(folder.withdrawals))[:_MOST_WITHDRAWALS]
    deals = folder.with_ids(ids, *_PLACE).to_dicts()
    return [deal | dict(folder.withdrawals[deal["id"]]) for deal in deals]
