"""`crescent collect`."""

from typing import Annotated

import typer

from crescent_core.errors import InputError, quoted
from pipeline._catalog.lineup import Lineup
from pipeline._catalog.resolver import Resolver
from pipeline._cli.inputs import DealingOrder, TopFirst, load_deals
from pipeline._cli.options import DEFAULT_DATA, Data, Json, NumberOrder
from pipeline._input import CardOrder
from pipeline._messages import counted, tell


def collect(
    name: Annotated[str | None, typer.Argument(metavar="NAME", show_default=False)] = None,
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE...",
            help="Stored deals, as from find --json, or ids and places; - is standard input.",
        ),
    ] = None,
    data: Data = DEFAULT_DATA,
    title: Annotated[
        str | None,
        typer.Option("--title", "--title-en", help="In English.", show_default="the name"),
    ] = None,
    title_ru: Annotated[
        str | None, typer.Option(help="In Russian.", show_default="the English one")
    ] = None,
    append: Annotated[
        bool, typer.Option("--append", help="Add the deals at its end; no step moves.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Put the deals in place of those that it holds.")
    ] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the collection.")] = False,
    listing: Annotated[
        bool, typer.Option("--list", help="List its deals, or without NAME the collections.")
    ] = False,
    order: NumberOrder = None,
    top_first: TopFirst = False,
    dealing_order: DealingOrder = False,
    as_json: Json = False,
) -> None:
    """Keep stored deals as a named, ordered collection, or list collections."""
    titled = title is not None or title_ru is not None
    changes = bool(files) or titled or append or replace
    if listing + remove + changes > 1 or (append and replace):
        raise InputError("do one thing at a time: list, remove, append or replace")
    if (name is None and (changes or remove)) or ((append or replace) and not files):
        raise InputError("give the collection's NAME" + ("" if remove else ", then a FILE"))
    from pipeline._catalog.collections import Labels, Mode, keep_collection, remove_collection
    from pipeline._cli.text.found_deals import print_collection, print_collections
    from pipeline._store.publisher import holding
    from pipeline._store.store import Store

    if name is None:
        print_collections(Store(data), as_json)
    elif remove:
        with holding(data) as folder:
            removed = remove_collection(folder, name)
        tell(f"Removed the collection {quoted(removed.name, 100)}.")
    elif changes:
        labels = Labels(name, title, title_ru)
        cards, resolve = CardOrder(top_first, dealing_order), Resolver(data, Lineup(order=order))
        deals = [
            deal for file in files or () for deal in load_deals(file, False, cards, resolve=resolve)
        ]
        with holding(data) as folder:
            mode: Mode = "replace" if replace else "new" if files and not append else "append"
            kept = keep_collection(folder, labels, deals, mode)
        tell(f"The collection {quoted(kept.name, 100)} holds {counted(kept.count, 'deal')}.")
        if as_json:
            print_collection(Store(data), name, as_json)
    else:
        print_collection(Store(data), name, as_json)
