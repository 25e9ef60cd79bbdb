"""The Python interface. The commands of the same names call it, and add only their wording.

Heavy libraries are imported on first use: every command and worker imports this module.
"""

import datetime
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import fields
from functools import partial, wraps
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, cast

from crescent_core.errors import InputError, require_whole_number, shown
from crescent_core.hints import play_hints
from crescent_core.rules import DEFAULT_REDEALS, Position
from crescent_core.solver import DEFAULT_NODES, MAX_NODES
from pipeline import _dates
from pipeline._config import OPTIONS, TABLES, Config
from pipeline._drawing.links import LOCAL_SITE
from pipeline._errors import own_errors, reading_errors, require_posix
from pipeline._grading.deals import COLUMNS, PLACE_COLUMNS, Row
from pipeline._grading.levels import PACKS
from pipeline._grading.measurements import Hint
from pipeline._jobs.workload import Workload
from pipeline._messages import tell, telling
from pipeline._options import KINDS, Format, Names, Order, kind_of, named_budget, node_budget
from pipeline._site_hint.identity import fingerprint_of
from pipeline._store.guard import require_own_files

if TYPE_CHECKING:
    import polars as pl

    from pipeline._export.exports import Request
    from pipeline._factory.builds import Size
    from pipeline._factory.run import Run
    from pipeline._grading.grader import Grader
    from pipeline._store.folder import Folder

AnyPath = str | os.PathLike[str]
Sizes = int | str | Mapping[str, int]
Options = ParamSpec("Options")
Result = TypeVar("Result")

# What a settings file may say in each table: any option, for a command that Python does not run.
_OPTIONS_OF = dict.fromkeys(TABLES, OPTIONS)


def _as_a_command(function: Callable[Options, Result]) -> Callable[Options, Result]:
    """Applies `config`, checks the options, keeps quiet unless `verbose`, and words failures."""

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Result:
        command, declared, given = function.__name__, signature(function), {}
        for name, value in declared.bind(*arguments, **keywords).arguments.items():
            if name not in KINDS:
                given[name] = value
            elif value is not None or declared.parameters[name].default is not None:
                given[name] = kind_of(command, name).read(name, value)
        with own_errors(), telling(given.get("verbose", False)):
            require_posix()
            if "config" in given:
                settings = Config(given["config"], True, _OPTIONS_OF.__getitem__)
                given = settings.beside(command, given)
            given.pop("as_json", None)
            return function(**given)  # type: ignore[call-arg]

    _OPTIONS_OF[function.__name__] = {"as_json", *signature(function).parameters} & OPTIONS
    return call


def grade(
    board: str,
    *,
    redeals: int = DEFAULT_REDEALS,
    nodes: int = DEFAULT_NODES,
    data: AnyPath | None = None,
) -> Row:
    """Solve, play and grade a board. The bands of the folder `data` replace the usual ones."""
    start = Position.start(board, redeals)
    require_whole_number("nodes", nodes, 1, MAX_NODES)
    with reading_errors():
        grader = grader_for(None if data is None else _folder(data), start.redeals_left)
    return graded(start.board, grader, nodes)


@_as_a_command
def grade_many(
    boards: Iterable[str],
    *,
    jobs: int | None = None,
    redeals: int = DEFAULT_REDEALS,
    nodes: int | None = None,
    deep: bool = False,
    data: AnyPath | None = None,
    hint_command: str | None = None,
    verbose: bool = False,
) -> "pl.DataFrame":
    """`grade`'s row for each board, in order. A wrong board is refused before any is graded."""
    import polars as pl

    if isinstance(boards, str) or not isinstance(boards, Iterable):
        raise InputError(f"boards must be a list of boards, not {shown(boards)}")
    boards = list(boards)
    for index, board in enumerate(boards):
        try:
            Position.start(board, redeals)
        except InputError as error:
            raise type(error)(f"boards[{index}]: {error}") from None
    hint, budget = chosen_hint(hint_command), node_budget(nodes, deep)
    folder = None if data is None else _folder(data)
    chosen = grader_for(folder, redeals, hint)
    workload = Workload("Grading", jobs, nodes=budget)
    question = partial(graded, grader=chosen, nodes=budget, hint=hint)
    rows = list(workload.map(question, boards, len(boards)))
    return pl.DataFrame(
        rows, {name: kind for name, kind in COLUMNS.items() if name not in PLACE_COLUMNS}
    )


def read_pack(pack: str, data: AnyPath = "data") -> Iterator[Row]:
    """The rows of a pack by position, or of a collection by step, once checksums are checked."""
    from pipeline._catalog.collections import collection_deals
    from pipeline._store.folder import PACK_COLUMNS, open_folder

    with reading_errors():
        folder = open_folder(_folder(data))
        if isinstance(pack, str) and pack in PACKS:
            parts = folder.pack(pack).select(PACK_COLUMNS).collect_batches()
            return (row for part in parts for row in part.iter_rows(named=True))
        if isinstance(pack, str) and (collection := folder.collection(pack)):
            return collection_deals(folder, collection).iter_rows(named=True)
    names = ", ".join([*PACKS, *(each.name for each in folder.collections.values())])
    raise InputError(f"{shown(pack)} is not a pack or a collection: choose from {names}")


def scan(data: AnyPath = "data") -> "pl.LazyFrame":
    """Every stored deal, withdrawn ones too, once each and with the columns of `crescent find`."""
    from pipeline._catalog.search import searched_deals
    from pipeline._store.folder import open_folder

    with reading_errors():
        return searched_deals(open_folder(_folder(data)))


@_as_a_command
def build(
    data: AnyPath = "data",
    reports: AnyPath = "reports",
    *,
    seed: int | None = None,
    deals: int | None = None,
    per_level: Sizes | None = None,
    redeals: int | None = None,
    plain: bool | None = None,
    regenerate: bool = False,
    nodes: int | None = None,
    deep: bool = False,
    hint_command: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    site: str = LOCAL_SITE,
    export_settings: Mapping[str, Any] | None = None,
    config: AnyPath | None = None,
    verbose: bool = False,
) -> Row:
    """Deal, solve and grade, then write the packs and the report, as `crescent build` does."""
    size = _size(deals, per_level)
    require_report_folder(Path(reports), Path(data))
    from pipeline._factory import builds, editions
    from pipeline._factory.calibrating import Rules

    named = Rules(redeals, named_budget(nodes, deep), plain)
    with working_in(Path(data), hint_command, jobs, scheduler) as run:
        before = None if regenerate else run.folder
        if regenerate:
            editions.regenerate(run, seed, size, named)
        else:
            with _keeping_lineup(run, export_settings):
                builds.build(run, seed, size, named)
    return _close_run(run.folder, before, Path(reports), site, finished=True)


@_as_a_command
def nightly(
    data: AnyPath = "data",
    reports: AnyPath = "reports",
    *,
    date: datetime.date | str | None = None,
    deals: int | None = None,
    per_level: Sizes | None = None,
    daily: str | None = None,
    minutes: float | None = None,
    redeals: int | None = None,
    nodes: int | None = None,
    deep: bool = False,
    hint_command: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    site: str = LOCAL_SITE,
    export_settings: Mapping[str, Any] | None = None,
    config: AnyPath | None = None,
    verbose: bool = False,
) -> Row:
    """Add one date's deals to the packs, as `crescent nightly` does."""
    deadline = None if minutes is None else time.monotonic() + 60 * minutes
    night = cast(datetime.date, date or _dates.today())
    size = _size(deals, per_level)
    require_report_folder(Path(reports), Path(data))
    from pipeline._catalog.collections import collection_name
    from pipeline._factory import builds
    from pipeline._factory.calibrating import Rules

    daily = daily and collection_name(daily)
    named = Rules(redeals, named_budget(nodes, deep))
    with working_in(Path(data), hint_command, jobs, scheduler, deadline) as run:
        before = run.folder
        if not before.releases:
            tell(f"Starting a new data folder: {Path(data).absolute()} holds no packs.")
        with _keeping_lineup(run, export_settings):
            finished = builds.nightly(run, night, size, named, daily)
    return _close_run(run.folder, before, Path(reports), site, finished)


@_as_a_command
def verify(
    data: AnyPath = "data",
    *,
    repair: bool = False,
    hint_command: str | None = None,
    jobs: int | None = None,
    config: AnyPath | None = None,
    verbose: bool = False,
) -> Row:
    """Check the files, and play every solution and promise again. `ok` says if all is well."""
    from pipeline._health import verification
    from pipeline._jobs.workers import Workers

    return verification.verify(Path(data), repair, Workers(jobs), chosen_hint(hint_command))


@_as_a_command
def status(
    data: AnyPath = "data",
    *,
    max_age: int | None = None,
    no_drift: bool = False,
    min_days_left: int | None = None,
    out: AnyPath | None = None,
    config: AnyPath | None = None,
    verbose: bool = False,
) -> Row:
    """How a data folder is doing, as `crescent status` tells it. `ok` says if all is well."""
    from pipeline._health import status as checks

    limits = checks.Limits(max_age, min_days_left, no_drift)
    return checks.status(Path(data), limits, None if out is None else Path(out))


@_as_a_command
def export(
    data: AnyPath = "data",
    out: AnyPath | None = None,
    *,
    format: Format | None = None,
    pack: Names | None = None,
    collection: Names | None = None,
    limit: int | None = None,
    order: Order | None = None,
    calendar: datetime.date | str | None = None,
    week: Names | None = None,
    daily: str | None = None,
    no_solutions: bool = False,
    results_url: str | None = None,
    renumber: bool = False,
    config: AnyPath | None = None,
    verbose: bool = False,
) -> Row:
    """Write packs and collections, as `crescent export` does. `deals` counts the rows written."""
    if out is None or format is None:
        raise InputError("export needs --out and --format, given or under [export] in its settings")
    if results_url is not None and format != "web":
        raise InputError("--results-url is for the game: it needs --format web")
    request = export_request(locals())
    from pipeline._export import exports

    deals = exports.export(Path(data), Path(out), request)
    return {"out": str(out), "deals": deals}


@_as_a_command
def withdraw(
    deals: Iterable[str] = (),
    *,
    data: AnyPath = "data",
    night: Iterable[datetime.date | str] = (),
    reason: str | None = None,
    undo: bool = False,
    hint_command: str | None = None,
    config: AnyPath | None = None,
    verbose: bool = False,
) -> list[Row]:
    """Take deals and whole nights out of every later export, or with `undo` bring them back."""
    if not deals and not night:
        raise InputError("name the deals, such as hard:283, or a whole --night")
    from pipeline._catalog.lookup import Names as DealNames
    from pipeline._factory import withdrawals
    from pipeline._input.references import read_reference

    with working_in(Path(data), hint_command, 1, None, create=False) as run:
        before = run.folder
        names = DealNames(before, strict=True)
        ids = list(dict.fromkeys(names.id_of(read_reference(text), planned=undo) for text in deals))
        for unknown in set(ids) - set(before.with_ids(ids, "pack")["id"]) - set(before.withdrawals):
            raise names.unknown(unknown)
        nights = withdrawals.deals_of_nights(before, cast(list[datetime.date], night))
        withdrawals.withdraw(run, ids, nights, (reason or "").strip() or None, undo)
    return list(withdrawals.outcome(before, run.folder, ids, nights))


@_as_a_command
def rate(
    log: "AnyPath | pl.DataFrame | None" = None,
    *,
    data: AnyPath = "data",
    keep: bool = False,
    forget: bool = False,
    column: Iterable[str] = (),
    skip_bad: bool = False,
    config: AnyPath | None = None,
    verbose: bool = False,
) -> "pl.DataFrame":
    """Rate deals by the games that people played on them, the most surprising first."""
    import polars as pl

    from pipeline._catalog import rating

    if log is None and forget and not keep:
        rating.forget_ratings(Path(data))
        return pl.DataFrame()
    if log is None or (forget and not keep):
        raise InputError("give either a LOG or --forget, or else both together with --keep")
    table, summary = rating.ratings_from(cast(Any, log), Path(data), list(column), skip_bad)
    if keep:
        rating.keep_ratings(Path(data), table, summary, forget)
    else:
        tell("Nothing is stored without --keep.")
    return table


# The steps that other commands share with these.


def graded(board: str, grader: "Grader", nodes: int, hint: Hint = play_hints) -> Row:
    row = vars(grader.grade_board(board, nodes, hint))
    return {name: value for name, value in row.items() if name not in PLACE_COLUMNS}


def grader_for(data: Path | None, redeals: int, hint: Hint = play_hints) -> "Grader":
    """A difficulty needs no calibration. A level goes by the folder's bands, or the usual ones."""
    from pipeline._grading.grader import Grader
    from pipeline._store.guard import is_data_folder

    if data is None or not is_data_folder(data):
        return Grader(redeals=redeals)
    from pipeline._factory.calibrating import nearest_grader
    from pipeline._store.folder import open_log

    _, folder = open_log(data, may_be_empty=True)
    return nearest_grader(folder, redeals, folder.grader.plain, fingerprint_of(hint))


def export_request(options: Mapping[str, Any]) -> "Request":
    """Of `export`'s options, as their readers have left them."""
    from pipeline._export.exports import Request
    from pipeline._export.selection import Contents

    given = {name: value for name, value in options.items() if value is not None}
    contents = Contents(**{f.name: given[f.name] for f in fields(Contents) if f.name in given})
    lineup = {name: given[name] for name in ("order", "calendar", "week", "daily") if name in given}
    renumber = given.get("renumber", False)
    return Request(given.get("format"), contents, lineup, given.get("results_url"), renumber)


def chosen_hint(command: str | None, *, fingerprinted: bool = True) -> Hint:
    """Whatever touches a folder or a calibration needs the fingerprint."""
    if not command:
        return play_hints
    from pipeline._site_hint.hint import SiteHint

    hint = SiteHint.of(command)
    if not fingerprinted:
        return hint
    tell("Trying your hint on fixed deals, for its fingerprint.")
    return hint.fingerprinted()


def working_in(
    data: Path,
    hint_command: str | None,
    jobs: int | None,
    scheduler: str | None,
    deadline: float | None = None,
    *,
    create: bool = True,
) -> AbstractContextManager["Run"]:
    from pipeline._factory.run import running
    from pipeline._jobs.workers import Workers

    hint = None if hint_command is None else chosen_hint(hint_command)
    return running(data, Workers(jobs, scheduler), hint, deadline, create=create)


def require_report_folder(reports: Path, data: Path) -> None:
    """Before the work, so that a mistyped path costs none."""
    from pipeline._report.files import REPORT_MARKS

    require_own_files(reports, REPORT_MARKS, "--reports", data)


def renew_report(folder: "Folder", reports: Path, site: str) -> list[str]:
    """Write the folder's report, and return the nights that it flags for drift."""
    from pipeline._report import write_report
    from pipeline._report.drift import flags_in
    from pipeline._report.headlines import drift_lines

    figures = write_report(folder, reports, site)
    for line in drift_lines(figures):
        tell(line)
    return list(flags_in(figures["sources"]))


def _size(deals: int | None, per_level: Any) -> "Size":
    if deals and per_level:
        raise InputError("give --deals or --per-level, not both")
    from pipeline._factory.builds import Size

    return Size(deals, per_level)


@contextmanager
def _keeping_lineup(run: "Run", export_settings: Mapping[str, Any] | None) -> Iterator[None]:
    """A settings file's [export] table fixes the lineup. One that would move it stops the run."""
    from pipeline._export.exports import record_lineup

    request = (
        None if export_settings is None else export_request({**export_settings, "renumber": False})
    )
    if request and run.folder.lineup:
        request.change_to(run.folder)
    yield
    if request and run.folder.releases:
        record_lineup(run.writer, request)


def _close_run(
    folder: "Folder", before: "Folder | None", reports: Path, site: str, finished: bool
) -> Row:
    """`before` is what the run built on. Out of time, it may still have published an older date."""
    from pipeline._report.files import PAGE_FILE
    from pipeline._store.writer import unfinished_jobs

    new = folder.releases[len(before.releases) if before else 0 :]
    has_report = bool(folder.releases and (finished or new))
    withdrawn = folder.withdrawn_counts
    return {
        "finished": finished,
        "data": str(folder.data),
        "new_folder": not (before and before.releases),
        "edition": folder.edition if folder.releases else None,
        "released": [release.source for release in new],
        "unfinished": next((job.source for job in unfinished_jobs(folder)), None),
        "added": {pack: sum(release.added.get(pack, 0) for release in new) for pack in PACKS},
        "packs": {pack: folder.sizes[pack] - withdrawn[pack] for pack in PACKS},
        "withdrawn": withdrawn,
        "drift": renew_report(folder, reports, site) if has_report else [],
        "report": str(reports / PAGE_FILE) if has_report else None,
    }


def _folder(data: AnyPath) -> Path:
    # Unlike Path.is_dir, this raises nothing for a name that is too long or cannot be reached.
    if not isinstance(data, str | os.PathLike) or not os.path.isdir(data):  # noqa: PTH112
        raise InputError(f"data must name a folder, and {shown(data)} does not")
    return Path(os.fsdecode(data))
