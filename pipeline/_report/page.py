"""The report as one HTML page that needs no other file."""

import shlex
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline._catalog.collections import collection_deals
from pipeline._drawing.cards import pile_faces
from pipeline._drawing.links import LOCAL_SITE, game_link
from pipeline._grading.deals import Row
from pipeline._grading.levels import (
    ANY,
    FEWEST_TO_TELL,
    LEVELS,
    PROMISES,
    RATE_CONFIDENCE,
    rate_interval,
)
from pipeline._grading.measurements import PLAYERS
from pipeline._messages import counted, percent
from pipeline._store.folder import Folder

from . import labels
from .drift import FALSE_ALARM_RATE
from .labels import COLLECTIONS_SHOWN
from .schema import Summary
from .scores import clear_level

MOST_BYTES = 4_500_000

MOST_ROWS = 6000
"""More would fit the file, but a phone is slow to lay them out."""


class DealList(NamedTuple):
    """`deals` counts all that are not withdrawn. `rows` may hold only the first of them."""

    title: str
    deals: int
    rows: list[Row]

    @property
    def is_whole(self) -> bool:
        return len(self.rows) == self.deals


def render_page(
    summary: Summary, charts: Mapping[str, bytes], lists: Sequence[DealList], site: str
) -> bytes:
    """The table of deals gives up rows until the page is small enough."""
    embedded = {name: b64encode(content).decode() for name, content in charts.items()}
    environment = _environment()
    environment.globals["charts"] = embedded
    template = environment.get_template("report.html")
    aims = True
    while True:
        page = template.render(summary, lists=lists, site=site, aims=aims).encode()
        rows = sum(len(each.rows) for each in lists)
        if len(page) <= MOST_BYTES or not rows:
            return page
        lists = shortened(lists, int(0.95 * rows * MOST_BYTES / len(page)))


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        percent=percent,
        interval=labels.interval,
        counted=counted,
        grouped="{:,}".format,
        night_measure=labels.NIGHT_MEASURES.get,
        shell_words=shlex.join,
        pile_faces=pile_faces,
    )
    environment.globals.update(
        labels=labels,
        LEVELS=LEVELS,
        rate_interval=rate_interval,
        ANY=ANY,
        PROMISES=PROMISES,
        PLAYERS=PLAYERS,
        RATE_CONFIDENCE=RATE_CONFIDENCE,
        FALSE_ALARM_RATE=FALSE_ALARM_RATE,
        FEWEST_TO_TELL=FEWEST_TO_TELL,
        LOCAL_SITE=LOCAL_SITE,
        game_link=game_link,
    )
    return environment


def deal_lists(store: Folder, site: str) -> list[DealList]:
    found = list(_lists(store))
    shares = fair_shares([deals for _, _, deals, _ in found], MOST_ROWS)
    lists = []
    for (title, name, deals, scan), share in zip(found, shares, strict=True):
        rows = scan.drop("solution").with_columns(clear_level(store)).head(share).collect()
        linked = [
            row | {"link": game_link(site, row, name, row["step"])} for row in rows.to_dicts()
        ]
        lists.append(DealList(title, deals, linked))
    return lists


def shortened(lists: Sequence[DealList], rows: int) -> list[DealList]:
    shares = fair_shares([len(each.rows) for each in lists], rows)
    return [
        each._replace(rows=each.rows[:share]) for each, share in zip(lists, shares, strict=True)
    ]


def fair_shares(sizes: Sequence[int], room: int) -> list[int]:
    """Short lists are whole, and the long ones share what room is left alike."""
    shares = [0] * len(sizes)
    for served, at in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        shares[at] = min(sizes[at], room // (len(sizes) - served))
        room -= shares[at]
    return shares


def _lists(store: Folder) -> Iterator[tuple[str, str | None, int, pl.LazyFrame]]:
    """Each list's title, its name if it is a collection, and its deals: counted, and unread."""
    stands = ~pl.col("withdrawn")
    for pack, withdrawn in store.withdrawn_counts.items():
        first = store.pack(pack).head(MOST_ROWS + withdrawn).filter(stands)
        deals = store.sizes[pack] - withdrawn
        yield PROMISES[pack].title, None, deals, first.with_columns(step="position")
    for collection in list(store.collections.values())[:COLLECTIONS_SHOWN]:
        rows = collection_deals(store, collection).filter(stands)
        yield collection.titles["title_en"], collection.name, len(rows), rows.head(MOST_ROWS).lazy()
