"""The commands that look at a folder's deals: one by one, as lists, and as people played them."""

import shlex
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

import pipeline
from crescent_core.errors import InputError, quoted
from crescent_core.rules import Position
from pipeline._catalog.resolver import Resolver
from pipeline._drawing.links import LOCAL_SITE
from pipeline._grading.deals import Row
from pipeline._grading.levels import HARD
from pipeline._input.references import read_reference
from pipeline._messages import counted, percent, printable, tell
from pipeline._options import DEFAULT_DATA
from pipeline._store.guard import replacing_output

from .inputs import Reader
from .options import A_DEAL
from .output import place_of, print_json

_STORED = "Stored deals, as from find --json, or ids and places; - is standard input."
_LOG = (
    "A game a row, with the columns player, deal and won: CSV, JSON Lines, Parquet, SQLite or a "
    "workbook; - is standard input."
)
_WIDTH = 80
_NO_CROWD = "This crowd had no part in the grade."


def find(
    data: Path = DEFAULT_DATA,
    where: str | None = None,
    order: str | None = None,
    limit: int | None = None,
    ramp: int | None = None,
    withdrawn: bool = False,
    as_json: bool = False,
) -> None:
    """List the stored deals that fit a condition, published or not.

    aim is the difficulty that a deal's shuffle was weighted towards, and null for a plain one.
    solution_moves and redeals_used count the moves and redeals of the stored solution. They are
    not the fewest possible: `crescent solve --best` looks for that.
    """
    from pipeline._catalog.search import Query

    from .listings import print_found

    print_found(data, Query(where, order, limit, ramp, withdrawn), as_json)


def show(
    text: Annotated[str, typer.Argument(metavar="DEAL", help=f"It is {A_DEAL}.")],
    *,
    data: Path = DEFAULT_DATA,
    picture: Path | None = None,
    site: str = LOCAL_SITE,
    as_json: bool = False,
) -> None:
    """Show a deal: its table, its level, why it is hard, and a solution."""
    kind = picture.suffix.lower().removeprefix(".") if picture else "png"
    if kind not in ("png", "svg"):
        raise InputError(f"--picture {picture}: the name must end in .png or .svg")
    reference = read_reference(text)
    from pipeline._catalog.portrait import marked_cards, portrait
    from pipeline._store.folder import open_folder

    deal = portrait(open_folder(data), reference, site)
    if picture:
        from pipeline._drawing.picture import draw_picture

        position = Position.start(deal["board"], deal["redeals"]).after(reference.moves)
        caption, marked = f"{deal['id']}: {_describe_grade(deal)}", marked_cards(deal)
        if reference.moves:
            played = counted(len(reference.moves.split()), "move")
            left = counted(position.redeals_left, "redeal")
            caption, marked = f"{caption}; after {played}, with {left} left", []
        drawn = draw_picture(position, caption, kind, marked)
        with replacing_output(picture, kind, data) as temporary:
            temporary.write_bytes(drawn)
        tell(f"Wrote {picture}")
    if as_json:
        print_json(deal)
    else:
        _print_stored(deal, data)


def collect(
    name: Annotated[str | None, typer.Argument(metavar="NAME")] = None,
    files: Annotated[list[str] | None, typer.Argument(metavar="FILE...", help=_STORED)] = None,
    *,
    data: Path = DEFAULT_DATA,
    title: str | None = None,
    title_ru: str | None = None,
    append: bool = False,
    replace: bool = False,
    remove: bool = False,
    listing: bool = False,
    reader: Reader,
    as_json: bool = False,
) -> None:
    """Keep stored deals as a named, ordered collection, or list collections."""
    titled = title is not None or title_ru is not None
    changes = bool(files) or titled or append or replace
    if listing + remove + changes > 1 or (append and replace):
        raise InputError("do one thing at a time: list, remove, append or replace")
    if (name is None and (changes or remove)) or ((append or replace) and not files):
        raise InputError("give the collection's NAME" + ("" if remove else ", then a FILE"))
    from pipeline._catalog.collections import (
        Mode,
        keep_collection,
        remove_collection,
        require_collection,
    )
    from pipeline._store.folder import open_folder
    from pipeline._store.writer import holding

    from .listings import print_collection, print_collections

    if name is None:
        print_collections(open_folder(data), as_json)
    elif remove:
        with holding(data) as folder:
            removed = remove_collection(folder, name)
        tell(f"Removed the collection {quoted(removed.name, 100)}.")
    elif changes:
        resolve = Resolver(data)
        deals = [deal for file in files or () for deal in reader.load(file, resolve=resolve)]
        with holding(data) as folder:
            mode: Mode = "replace" if replace else "new" if files and not append else "append"
            keep_collection(folder, name, deals, mode, title_en=title, title_ru=title_ru)
        kept = require_collection(folder.folder, name)
        tell(f"The collection {quoted(kept.name, 100)} holds {counted(len(kept.ids), 'deal')}.")
        if as_json:
            print_collection(open_folder(data), name, as_json)
    else:
        print_collection(open_folder(data), name, as_json)


def rate(
    log: Annotated[str | None, typer.Argument(metavar="LOG", help=_LOG)] = None,
    data: Path = DEFAULT_DATA,
    keep: bool = False,
    forget: bool = False,
    column: Sequence[str] = (),
    skip_bad: bool = False,
    as_json: bool = False,
) -> None:
    """Rate deals by the games that people played on them."""
    from .listings import print_ratings

    options = {"keep": keep, "forget": forget, "column": column, "skip_bad": skip_bad}
    print_ratings(pipeline.rate(log, data=data, verbose=True, **options), as_json)  # type: ignore[arg-type]


def _describe_grade(deal: Row) -> str:
    rules = counted(deal["redeals"], "redeal")
    if deal["level"] is None:
        return f"{deal['verdict']}, no level, {rules}"
    return f"{deal['level']}, difficulty {deal['difficulty']:g}, {rules}"


def _print_stored(deal: Row, data: Path) -> None:
    from rich.console import Console

    from pipeline._catalog.portrait import marked_cards
    from pipeline._drawing.cards import draw_table

    print(f"Deal {deal['id']}: {_describe_grade(deal)}")
    print("\n".join(map(printable, _whereabouts(deal))), end="\n\n")
    console = Console(soft_wrap=True)
    symbols = console.encoding.startswith("utf")
    console.print(draw_table(deal["board"], marked_cards(deal), symbols=symbols))
    for paragraph in _findings(deal):
        print(f"\n{textwrap.fill(paragraph, _WIDTH, break_on_hyphens=False)}")
    print("\nWhy it is hard" if deal["level"] == HARD else "\nWhat stands in the way")
    for sentence in deal["why"]["sentences"]:
        print(textwrap.fill(sentence, _WIDTH, initial_indent="- ", subsequent_indent="  "))
    if deal["rounds"]:
        moves, used = counted(deal["solution_moves"], "move"), deal["redeals_used"]
        print(f"\nSolution in {moves} and {counted(used, 'redeal')}")
        print("These count the stored solution, and are not the fewest possible.")
        for round_number, played in enumerate(deal["rounds"], 1):
            left = played["cards_left"]
            ending = f"leaving {counted(left, 'card')}" if left else "winning"
            print(f"Round {round_number}, {ending}:")
            print(textwrap.indent(textwrap.fill(played["moves"], _WIDTH - 2), "  "))
    print(f"\nBoard: {deal['board']}")
    serving = f"run `crescent serve --data {printable(shlex.quote(str(data)))}` and "
    print(f"\nTo play it, {serving if deal['link'].startswith(LOCAL_SITE) else ''}open")
    print(deal["link"])


def _whereabouts(deal: Row) -> Iterator[str]:
    if deal["name"] is not None:
        yield f"Imported as: {deal['name']}"
    if deal.get("aim") is not None:
        yield f"Aimed: its shuffle was weighted towards difficulty {deal['aim']:g}"
    elif "aim" in deal and not deal["source"].startswith("import-"):
        yield "Plain: a uniform shuffle"
    if deal["pack"]:
        yield f"Pack {place_of(deal)}"
    else:
        yield "In no pack"
    if deal.get("date"):
        yield f"Deal of the day on {deal['date']}"
    for name, step in deal["collections"].items():
        yield f"Collection {name}, number {step}"
    if deal["withdrawn"]:
        yield f"Withdrawn: {deal['withdrawal_reason'] or 'no reason was given'}"


def _findings(deal: Row) -> Iterator[str]:
    yield deal["reason"]
    yield (
        "Those games were played when it was graded. For what follows, the simulated crowd has "
        f"just played more games, and won {percent(deal['why']['win_rate'])}. "
        + ("The two rates differ only by chance." if deal["grader_version"] == 3 else _NO_CROWD)
    )
    if deal.get("rating") is not None:
        yield (
            f"Real players won {deal['wins']:,} of {counted(deal['plays'], 'first game')}. Its "
            f"rating is {deal['rating']:.1f} (95% interval {deal['low']:.1f} to "
            f"{deal['high']:.1f}), on the scale of difficulty."
        )
    if game := deal["game"]:
        yield (
            f"The link's game has {counted(game['cards_left'], 'card')} and "
            f"{counted(game['redeals_left'], 'redeal')} left after "
            f"{counted(len(game['moves'].split()), 'move')}. `crescent solve` with the same link "
            "tells whether it can still be won."
        )
