"""The commands with which a site is put out and looked after."""

import datetime
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

import pipeline
from pipeline._dates import describe_age
from pipeline._drawing.links import DEFAULT_PORT, LOOPBACK
from pipeline._errors import CheckError
from pipeline._grading.deals import Row
from pipeline._grading.levels import PACKS
from pipeline._interface import export_request
from pipeline._messages import counted, printable, tell
from pipeline._options import DEFAULT_DATA

from .options import A_DEAL
from .output import CHECK_FAILED, answer, place_of, print_json

_FAULTS_SHOWN = 100
_SERVED = "A web export or a data folder; else --data."
_EACH = f"Each is {A_DEAL}."


def export(as_json: bool = False, **options: Any) -> None:
    """Write packs and collections for a game frontend."""
    result = pipeline.export(**options, verbose=True)
    if as_json:
        print_json(result)


def serve(
    folder: Annotated[Path | None, typer.Argument(metavar="FOLDER", help=_SERVED)] = None,
    *,
    data: Path = DEFAULT_DATA,
    pack: Any = None,
    collection: Any = None,
    limit: int | None = None,
    order: Any = None,
    calendar: Any = None,
    week: Any = None,
    daily: str | None = None,
    no_solutions: bool = False,
    port: int = DEFAULT_PORT,
) -> None:
    """Serve the web game to this machine.

    A data folder is exported on the spot, by default with all its packs and collections.
    """
    from pipeline._export.server import game_server

    if not (pack or collection):
        pack, collection = PACKS, ("all",)
    request = export_request(locals() | {"format": "web"})
    with game_server(folder or data, port, request) as server, suppress(KeyboardInterrupt):
        print(f"http://{LOOPBACK}:{server.server_port}/", flush=True)
        tell("Open that address to play. Ctrl-C stops the server.")
        server.serve_forever()


def status(as_json: bool = False, **options: Any) -> None:
    """Say how a data folder is doing: exit 0 if all is well, else 1.

    It fails for a damaged file, an unfinished run that nobody is at work on, a withdrawn deal that
    the site still shows, and a missed limit. The calendar's options are those of `export`.
    """
    state = pipeline.status(**options, verbose=True)
    facts = [f"{label and label + ':':<14}{text}" for label, text in _facts(state)]
    verdict = [f"Problem: {problem}" for problem in state["problems"]] or ["All is well."]
    answer(state, "\n".join(map(printable, [*facts, "", *verdict])), as_json)
    if not state["ok"]:
        raise typer.Exit(CHECK_FAILED)


def verify(as_json: bool = False, **options: Any) -> None:
    """Check the files, replay every solution and play every promise again."""
    found = pipeline.verify(**options, verbose=True)
    data, faults = found["data"], found["problems"]
    if as_json:
        print_json(found)
    if found["in_packs"] is None:  # too damaged to be checked
        raise CheckError(faults[0])
    for fault in faults[:_FAULTS_SHOWN]:
        tell(fault)
    if faults:
        shown = f"; the first {_FAULTS_SHOWN} are above" if len(faults) > _FAULTS_SHOWN else ""
        advice = "" if options.get("repair") else " `crescent verify --repair` mends damaged files."
        raise CheckError(f"{data} has {counted(len(faults), 'fault')}{shown}.{advice}")
    held = f"{counted(found['in_shards'], 'deal')}, {found['in_packs']:,} of them in packs"
    (tell if as_json else print)(printable(f"Verified {data}: {held}. {found['promises']}"))


def withdraw(
    deals: Annotated[list[str] | None, typer.Argument(metavar="DEAL", help=_EACH)] = None,
    *,
    night: Sequence[datetime.date] = (),
    data: Path = DEFAULT_DATA,
    reason: str = "",
    undo: bool = False,
    hint_command: str | None = None,
    as_json: bool = False,
) -> None:
    """Take deals out of every later export. No other deal's number or date moves.

    A withdrawn deal of the day gets a new deal of its level as a stand-in.
    """
    options = {"data": data, "night": night, "reason": reason, "hint_command": hint_command}
    rows = pipeline.withdraw(deals or (), **options, undo=undo, verbose=True)  # type: ignore[arg-type]
    for row in rows:
        answer(row, (_night_line if "night" in row else _deal_line)(row, undo), as_json)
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
    night = f"Night of {row['night']} ({row['published']:,} published)"
    done = f"{night}: {row['changed']:,} of {counted(row['deals'], 'deal')}"
    if undo:
        left = f"; {row['withdrawn']:,} withdrawn one by one stay out" if row["withdrawn"] else ""
        return f"{done} brought back{left}"
    earlier = row["withdrawn"] - row["changed"]
    return f"{done} withdrawn, {earlier:,} earlier" if earlier else f"{done} withdrawn"
