"""The commands that look at a folder's deals: one by one, as lists, and as people played them."""

import shlex
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import pipeline
from crescent_core.errors import InputError
from crescent_core.rules import Position
from pipeline._drawing.links import LOCAL_SITE
from pipeline._grading.deals import GRADER_VERSION, Row
from pipeline._grading.levels import HARD
from pipeline._input.references import read_reference
from pipeline._interface import kinds
from pipeline._interface.kinds import Count, Flag, Text
from pipeline._messages import counted, percent, printable, tell
from pipeline._store.guard import replacing_output

from .options import A_DEAL, DATA, Data, DealingOrder, Json, Site, SkipBad, TopFirst
from .output import place_of, print_json, print_json_frame, print_lines, print_table

Files = Annotated[
    list[str] | None,
    Argument(
        metavar="FILE...",
        help="Stored deals, as from find --json, or ids and numbers; - is standard input.",
    ),
]

_WIDTH = 80
_TABLE_ROWS = 1000
_NO_CROWD = "This crowd had no part in the grade."


def find(
    data: Data = DATA,
    where: Annotated[
        Text, Option(help="A condition, like: level = 'hard' AND difficulty > 95", metavar="SQL")
    ] = None,
    order: Annotated[
        Text,
        Option(
            help="Lowest first; -COLUMN or 'COLUMN desc' for highest first; commas for several.",
            show_default="as graded",
            metavar="COLUMN",
        ),
    ] = None,
    limit: Annotated[Count, Option(help="Only the first so many.")] = None,
    ramp: Annotated[
        Count, Option(help="So many won deals of those found, with difficulty rising evenly.")
    ] = None,
    withdrawn: Annotated[
        Flag, Option("--withdrawn", help="Do not leave withdrawn deals out.")
    ] = False,
    json: Json = False,
) -> None:
    """List the stored deals that fit a condition, published or not.

    aim is the difficulty that a deal's shuffle was weighted towards, and null for a plain one.
    solution_moves and redeals_used count the moves and redeals of the stored solution. They are
    not the fewest possible: `crescent solve --best` looks for that.
    """
    from pipeline._catalog.search import Query, Search
    from pipeline._store.folder import open_folder

    query = Query(where, order, limit, ramp, withdrawn)
    search = Search(open_folder(data), query, None if json else _TABLE_ROWS)
    if json:
        for part in search.parts():
            print_json_frame(part)
    elif len(search.ids):
        deals = [deal for part in search.parts() for deal in part.to_dicts()]
        _print_deals(deals, search.named)
        more = "" if ramp else " Give --limit or --json for more."
        listed = f", of which {len(deals):,} listed.{more}" if len(deals) < search.matches else "."
        if search.matches != limit:
            tell(f"Found {counted(search.matches, 'deal')}{listed}")
    for note in search.notes():
        tell(note)


def show(
    text: Annotated[str, Argument(metavar="DEAL", help=f"It is {A_DEAL}.")],
    data: Data = DATA,
    picture: Annotated[
        Path | None,
        kinds.path,
        Option(help="Also draw it, or a link's position: .png or .svg.", dir_okay=False),
    ] = None,
    site: Site = LOCAL_SITE,
    json: Json = False,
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
    if json:
        print_json(deal)
    else:
        _print_stored(deal, data)


def collect(
    ctx: Context,
    name: Annotated[str | None, Argument(metavar="NAME")] = None,
    files: Files = None,
    data: Data = DATA,
    title: Annotated[
        Text, Option("--title", "--title-en", help="In English.", show_default="the name")
    ] = None,
    title_ru: Annotated[Text, Option(help="In Russian.", show_default="the English one")] = None,
    append: Annotated[
        Flag, Option("--append", help="Add the deals at its end; no number moves.")
    ] = False,
    replace: Annotated[
        Flag, Option("--replace", help="Put the deals in place of those that it holds.")
    ] = False,
    remove: Annotated[Flag, Option("--remove", help="Remove the collection.")] = False,
    list: Annotated[
        Flag, Option("--list", help="List its deals, or without NAME the collections.")
    ] = False,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    json: Json = False,
) -> None:
    """Keep stored deals as a named, ordered collection, or list collections."""
    changes = files or title or title_ru or remove
    if list and changes:
        raise InputError("do one thing at a time: --list changes nothing")
    rows = pipeline.collect(
        name,
        files,
        data=data,
        title=title,
        title_ru=title_ru,
        append=append,
        replace=replace,
        remove=remove,
        top_first=top_first,
        dealing_order=dealing_order,
        config=ctx.obj,
        verbose=True,
    )
    if not (name or rows):
        tell(f"{data} has no collections.")
    elif json:
        print_json(*rows)
    elif not name:
        print_table(rows, rows[0])
    elif rows and not changes:
        _print_deals(rows)


def rate(
    log: Annotated[
        str | None,
        Argument(
            metavar="LOG",
            help="A game a row, with the columns player, deal and won: CSV, JSON Lines, Parquet, "
            "SQLite or a workbook; - is standard input.",
        ),
    ] = None,
    data: Data = DATA,
    keep: Annotated[
        Flag, Option("--keep", help="Keep the ratings in the folder, in place of earlier ones.")
    ] = False,
    forget: Annotated[
        Flag,
        Option(
            "--forget", help="Remove the kept ratings. With --keep, let a shorter log replace them."
        ),
    ] = False,
    column: Annotated[
        list[str] | None,
        kinds.labels,
        Option(
            help="Your log's name for a field such as player, deal, won or time. "
            "With no NAME, that column is not used.",
            metavar="FIELD=NAME",
        ),
    ] = None,
    skip_bad: SkipBad = False,
    json: Json = False,
) -> None:
    """Rate deals by the games that people played on them."""
    table = pipeline.rate(
        log, data=data, keep=keep, forget=forget, column=column, skip_bad=skip_bad, verbose=True
    )
    if json:
        print_json_frame(table)
    elif len(table):
        is_mixed = table["grader_version"].n_unique() > 1
        print_table(table.to_dicts(), (table if is_mixed else table.drop("grader_version")).columns)


def _print_deals(deals: list[Row], named: Iterable[str] = ()) -> None:
    """`named` are the columns that the user has asked about."""
    has_numbers = any(deal["number"] for deal in deals)
    names = ["step", "id", "pack", *(["number", "date"] if has_numbers else ["position"])]
    names += ["level", "difficulty", "solution_moves", "hint_won", "aim", "rating", *named]
    if len({deal["grader_version"] for deal in deals}) > 1:
        names.append("grader_version")
    if any(deal["withdrawn"] for deal in deals):
        names.append("withdrawn")
    print_table(deals, [name for name in dict.fromkeys(names) if name in deals[0]])


def _describe_grade(deal: Row) -> str:
    rules = counted(deal["redeals"], "redeal")
    if deal["level"] is None:
        return f"{deal['verdict']}, no level, {rules}"
    return f"{deal['level']}, difficulty {deal['difficulty']:.1f}, {rules}"


def _print_stored(deal: Row, data: Path) -> None:
    from rich.console import Console

    from pipeline._catalog.portrait import marked_cards
    from pipeline._drawing.cards import draw_table

    print(f"Deal {deal['id']}: {_describe_grade(deal)}")
    print_lines([*_whereabouts(deal), ""])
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
    if deal["aim"] is not None:
        yield f"Aimed: its shuffle was weighted towards difficulty {deal['aim']:g}"
    elif not deal["source"].startswith("import-"):
        yield "Plain: a uniform shuffle"
    if deal["pack"]:
        yield f"Pack {place_of(deal)}"
    else:
        yield "In no pack"
    if deal["date"]:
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
        + (
            "The two rates differ only by chance."
            if deal["grader_version"] == GRADER_VERSION
            else _NO_CROWD
        )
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
