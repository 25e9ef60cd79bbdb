"""The commands with which a site is put out and looked after."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option

import pipeline
from pipeline._drawing.links import DEFAULT_PORT, LOOPBACK
from pipeline._errors import CheckError
from pipeline._grading.deals import Row
from pipeline._grading.levels import PACKS
from pipeline._health.dates import describe_age
from pipeline._interface import kinds
from pipeline._interface.exporting import export_request
from pipeline._interface.kinds import DayCount, Flag
from pipeline._messages import counted, printable, tell

from .options import A_DEAL, DATA, Data, HintCommand, Jobs, Json
from .output import CHECK_FAILED, answer, place_of, print_json

_FAULTS_SHOWN = 100

# Which rows go out.
Pack = Annotated[
    list[str] | None,
    kinds.packs,
    Option(
        help="A pack to export: easy, medium, hard, any or all; may be repeated.",
        show_default="all",
        metavar="PACK",
        autocompletion=lambda: list(PACKS),
    ),
]
Collection = Annotated[
    list[str] | None,
    kinds.labels,
    Option(help="One to export, or all; without --pack, no pack goes out.", metavar="NAME"),
]
Limit = Annotated[kinds.Count, Option(help="Deals exported of each pack and collection.")]
NoSolutions = Annotated[Flag, Option("--no-solutions", help="Leave the solutions out.")]

# The lineup's options. One that is left out means the folder's.
Order = Annotated[
    kinds.AnyOrder,
    Option(
        help="How numbers run; difficulty rises within each night of a level.",
        show_default="the folder's, or position",
    ),
]
Calendar = Annotated[
    str | None,
    kinds.first_day,
    Option(help="The first day with a deal of the day.", metavar="YYYY-MM-DD"),
]
Week = Annotated[
    str | None,
    kinds.week,
    Option(
        help=f"The calendar's levels from Monday on, or rising: {', '.join(kinds.RISING_WEEK)}.",
        show_default="the folder's, or the levels in turn",
        metavar="LEVELS",
        autocompletion=lambda: ["rising"],
    ),
]
Daily = Annotated[
    kinds.Label,
    Option(help="The collection that fills the calendar, not the packs.", metavar="NAME"),
]


def export(
    ctx: Context,
    data: Data = DATA,
    out: Annotated[
        Path | None, kinds.path, Option(help="Required: the file to write, or the folder for web.")
    ] = None,
    format: Annotated[
        kinds.AnyFormat,
        Option(
            help="Required. web is a folder with a whole game; schema is the JSON Schema of json.",
            case_sensitive=False,
        ),
    ] = None,
    pack: Pack = None,
    collection: Collection = None,
    limit: Limit = None,
    order: Order = None,
    calendar: Calendar = None,
    week: Week = None,
    daily: Daily = None,
    no_solutions: NoSolutions = False,
    results_url: Annotated[
        kinds.ResultsUrl,
        Option(help='Where the web game sends its players\' results. "" ends that.', metavar="URL"),
    ] = None,
    renumber: Annotated[
        Flag, Option("--renumber", help="Let numbers and dates move, or go out no more.")
    ] = False,
    json: Json = False,
) -> None:
    """Write packs and collections for a game frontend.

    The first export fixes the folder's lineup by --order, --calendar, --week and --daily. Later
    ones need none of these. With --renumber, an empty --week or --daily clears that option.
    """
    result = pipeline.export(
        data,
        out,
        format=format,
        pack=pack,
        collection=collection,
        limit=limit,
        order=order,
        calendar=calendar,
        week=week,
        daily=daily,
        no_solutions=no_solutions,
        results_url=results_url,
        renumber=renumber,
        config=ctx.obj,
        verbose=True,
    )
    if json:
        print_json(result)


def serve(
    folder: Annotated[
        Path | None, Argument(metavar="FOLDER", help="A web export or a data folder; else --data.")
    ] = None,
    data: Data = DATA,
    pack: Pack = None,
    collection: Collection = None,
    limit: Limit = None,
    order: Order = None,
    calendar: Calendar = None,
    week: Week = None,
    daily: Daily = None,
    no_solutions: NoSolutions = False,
    port: Annotated[
        int, kinds.whole(0, 65535), Option(help="0 takes any free port.")
    ] = DEFAULT_PORT,
) -> None:
    """Serve the web game to this machine.

    A data folder is exported on the spot, by default with all its packs and collections. That is
    a preview, and fixes no lineup.
    """
    from pipeline._export.server import game_server

    if not (pack or collection):
        pack, collection = list(PACKS), ["all"]
    request = export_request(
        "web",
        pack,
        collection,
        limit,
        no_solutions,
        order=order,
        calendar=calendar,
        week=week,
        daily=daily,
    )
    with game_server(folder or data, port, request) as server, suppress(KeyboardInterrupt):
        print(f"http://{LOOPBACK}:{server.server_port}/", flush=True)
        tell("Open that address to play. Ctrl-C stops the server.")
        server.serve_forever()


def status(
    data: Data = DATA,
    max_age: Annotated[
        DayCount, Option(help="Fail if the last night is older.", metavar="DAYS")
    ] = None,
    no_drift: Annotated[
        Flag, Option("--no-drift", help="Fail if the last night has drifted.")
    ] = False,
    min_days_left: Annotated[
        DayCount, Option(help="Fail if the calendar has fewer left.", metavar="DAYS")
    ] = None,
    out: Annotated[
        Path | None,
        kinds.path,
        Option(help="The web export to look at too.", exists=True, file_okay=False),
    ] = None,
    json: Json = False,
) -> None:
    """Say how a data folder is doing: exit 0 if all is well, else 1.

    It fails for a damaged file, an unfinished run that nobody is at work on, a calendar with no
    deal for today, a withdrawn deal that the site still shows, and a missed limit.
    """
    state = pipeline.status(
        data, max_age=max_age, no_drift=no_drift, min_days_left=min_days_left, out=out, verbose=True
    )
    facts = [f"{label and label + ':':<14}{text}" for label, text in _facts(state)]
    verdict = [f"Problem: {problem}" for problem in state["problems"]] or ["All is well."]
    answer(state, "\n".join(map(printable, [*facts, "", *verdict])), json)
    if not state["ok"]:
        raise Exit(CHECK_FAILED)


def verify(
    data: Data = DATA,
    repair: Annotated[Flag, Option("--repair", help="First mend damaged and lost files.")] = False,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Check the files, replay every solution and play every promise again."""
    found = pipeline.verify(data, repair=repair, hint_command=hint_command, jobs=jobs, verbose=True)
    faults = found["problems"]
    if json:
        print_json(found)
    if found["in_packs"] is None:  # too damaged to be checked
        raise CheckError(faults[0])
    for fault in faults[:_FAULTS_SHOWN]:
        tell(fault)
    if faults:
        shown = f"; the first {_FAULTS_SHOWN} are above" if len(faults) > _FAULTS_SHOWN else ""
        advice = "" if repair else " `crescent verify --repair` mends damaged files."
        raise CheckError(f"{data} has {counted(len(faults), 'fault')}{shown}.{advice}")
    held = f"{counted(found['in_shards'], 'deal')}, {found['in_packs']:,} of them in packs"
    (tell if json else print)(printable(f"Verified {data}: {held}. {found['promises']}"))


def withdraw(
    deals: Annotated[
        list[str] | None,
        Argument(
            metavar="DEAL",
            help=f"Each is {A_DEAL}. Or a file that lists deals; - is standard input.",
        ),
    ] = None,
    night: Annotated[
        list[str] | None,
        kinds.days,
        Option(help="Every deal of this night; may be repeated.", metavar="YYYY-MM-DD"),
    ] = None,
    data: Data = DATA,
    reason: Annotated[kinds.Label, Option(help="Why; it is kept with them.")] = None,
    undo: Annotated[Flag, Option("--undo", help="Bring them back, to their old places.")] = False,
    hint_command: HintCommand = None,
    json: Json = False,
) -> None:
    """Take deals out of every later export. No other deal's number or date moves.

    A withdrawn deal of the day gets a new deal of its level as a stand-in.
    """
    rows = pipeline.withdraw(
        deals,
        data=data,
        night=night,
        reason=reason,
        undo=undo,
        hint_command=hint_command,
        verbose=True,
    )
    for row in rows:
        answer(row, (_night_line if "night" in row else _deal_line)(row, undo), json)
    if changed := sum(row["changed"] for row in rows):
        done = f"{'Brought back' if undo else 'Withdrew'} {counted(changed, 'deal')}"
        tell(f"{done}. The site changes with the next `crescent export`.")


def _facts(state: Row) -> Iterator[tuple[str, str]]:
    if state["edition"] is None:
        yield "Folder", state["data"]
    else:
        yield "Folder", "{data}, edition {edition}, grader {grader_version}".format(**state)
        yield "Packs", _by_pack(state["packs"])
        lost = {pack: count for pack, count in state["withdrawn"].items() if count}
        yield "Withdrawn", _by_pack(lost) or "none from the packs"
        for each in state["latest_withdrawals"]:
            reason = f": {each['reason']}" if each["reason"] else ""
            yield "", f"{each['what']} on {each['date']}{reason}"
        yield "Last night", _night(state["last_night"]) if state["last_night"] else "none yet"
    if ahead := state["nights_far_ahead"]:
        yield "Far ahead", f"{counted(len(ahead), 'night')}, up to {ahead[-1]}"
    if run := state["unfinished"]:
        of_all = f" of {run['deals']:,}" if run["deals"] else ""
        yield "Unfinished", f"{run['source']}, with {run['graded']:,}{of_all} graded"
    if state["regeneration"]:
        yield "Regeneration", f"{state['regeneration']} is begun; these packs stand until it ends"
    yield "At work", "a run holds the folder" if state["running"] else "no run"
    if state["drift"] is not None:
        yield "Drift", _drift(state["drift"])
    if state["calendar"]:
        yield "Calendar", _days_left(state["calendar"])
    if site := state["site"]:
        shows = f"{counted(site['deals'], 'deal')}, {_days_left(site['calendar'])}"
        yield "Site", f"{site['out']}: {shows if site['deals'] else 'nothing is exported there'}"


def _by_pack(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {pack}" for pack, count in counts.items())


def _night(night: Row) -> str:
    age, added = describe_age(night["age_days"]), counted(night["added"], "deal")
    return f"{night['date']}, {age}; it added {added}"


def _drift(nights: list[Row]) -> str:
    if not nights:
        return "none"
    last = nights[-1]
    return f"{counted(len(nights), 'night')}, last on {last['date']} ({', '.join(last['drifted'])})"


def _days_left(calendar: Row) -> str:
    if calendar["last_day"] is None:
        return "no days left"
    return f"{counted(calendar['days_left'], 'day')} left, to {calendar['last_day']}"


def _deal_line(row: Row, undo: bool) -> str:
    if undo:
        state = "brought back" if row["changed"] else "was not withdrawn"
    else:
        state = "withdrawn" if row["changed"] else "was already withdrawn"
    stand_in = f"; {row['stand_in']} takes its day" if row["stand_in"] else ""
    return f"{row['id']} ({place_of(row)}): {state}{stand_in}"


def _night_line(row: Row, undo: bool) -> str:
    night = f"Night of {row['night']} ({row['published']:,} in packs)"
    done = f"{night}: {row['changed']:,} of {counted(row['deals'], 'deal')}"
    if undo:
        left = f"; {row['withdrawn']:,} withdrawn one by one stay out" if row["withdrawn"] else ""
        return f"{done} brought back{left}"
    earlier = row["withdrawn"] - row["changed"]
    return f"{done} withdrawn, {earlier:,} earlier" if earlier else f"{done} withdrawn"
