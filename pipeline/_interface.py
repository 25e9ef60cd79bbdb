"""The Python interface. The commands of the same names call it, and add only their wording.

Heavy libraries are imported on first use: every command and worker imports this module.
"""

import datetime
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import fields
from functools import partial, wraps
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, cast

from crescent_core.errors import InputError, shown
from crescent_core.hints import play_hints
from crescent_core.rules import DEFAULT_REDEALS, Position
from crescent_core.solver import DEFAULT_NODES
from pipeline import _dates, _options
from pipeline._catalog.lineup import Contents, Lineup, Order
from pipeline._config import OPTIONS, TABLES, Config
from pipeline._drawing.links import LOCAL_SITE
from pipeline._errors import own_errors, reading_errors, require_posix
from pipeline._grading.columns import Row
from pipeline._grading.levels import PACKS
from pipeline._grading.measurements import Hint
from pipeline._jobs.workload import Workload
from pipeline._messages import tell, telling
from pipeline._options import KINDS, Format, Names, kind_of, named_budget, node_budget
from pipeline._site_hint.identity import fingerprint_of
from pipeline._store.guard import require_own_files

if TYPE_CHECKING:
    import polars as pl

    from pipeline._factory.packer import Size
    from pipeline._factory.run import Run
    from pipeline._grading.grader import Grader
    from pipeline._store.manifest import Manifest

AnyPath = str | os.PathLike[str]
Sizes = int | str | Mapping[str, int]
Options = ParamSpec("Options")
Result = TypeVar("Result")
Group = TypeVar("Group", bound=Lineup)

# The columns that only a stored deal has.
_PLACES = ("pack", "position", "source", "number", "name")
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
    grader: int | None = None,
) -> Row:
    """Solve, play and grade a board. A calibration in `data` replaces the shipped one."""
    from pipeline._grading.calibration import load_grader

    start = Position.start(board, redeals)
    with reading_errors():
        chosen = load_grader(start.redeals_left, None if data is None else _folder(data), grader)
    return graded(board, chosen, nodes)


@_as_a_command
def grade_many(
    boards: Iterable[str],
    *,
    jobs: int | None = None,
    redeals: int = DEFAULT_REDEALS,
    nodes: int | None = None,
    deep: bool = False,
    data: AnyPath | None = None,
    grader: int | None = None,
    hint_command: str | None = None,
    verbose: bool = False,
) -> "pl.DataFrame":
    """`grade`'s row for each board, in order. A wrong board is refused before any is graded."""
    import polars as pl

    from pipeline._grading.calibration import load_or_borrow_grader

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
    chosen = load_or_borrow_grader(redeals, folder, grader, fingerprint_of(hint))
    workload = Workload("Grading", jobs, nodes=budget)
    question = partial(graded, grader=chosen, nodes=budget, hint=hint)
    rows = list(workload.map(question, boards, len(boards)))
    return pl.DataFrame(
        rows, {name: kind for name, kind in chosen.columns.items() if name not in _PLACES}
    )


def read_pack(pack: str, data: AnyPath = "data") -> Iterator[Row]:
    """The rows of a pack by position, or of a collection by step, once checksums are checked."""
    from pipeline._catalog.collections import collection_deals, collections_of, find_collection
    from pipeline._store.store import Store

    with reading_errors():
        store = Store(_folder(data))
        if isinstance(pack, str) and pack in PACKS:
            return _guarded(store.pack_rows(pack))
        if isinstance(pack, str) and (collection := find_collection(store, pack)):
            return collection_deals(store, collection).iter_rows(named=True)
    names = ", ".join([*PACKS, *(each.name for each in collections_of(store))])
    raise InputError(f"{shown(pack)} is not a pack or a collection: choose from {names}")


def scan(data: AnyPath = "data") -> "pl.LazyFrame":
    """Every stored deal, withdrawn ones too, once each and with the columns of `crescent find`."""
    from pipeline._catalog.stored_deals import StoredDeals
    from pipeline._store.store import read_whole

    with reading_errors():
        return read_whole(_folder(data), lambda store: StoredDeals(store).once_each())


@_as_a_command
def build(
    data: AnyPath = "data",
    reports: AnyPath = "reports",
    *,
    seed: int = _options.DEFAULT_SEED,
    deals: int | None = None,
    per_level: Sizes | None = None,
    redeals: int = DEFAULT_REDEALS,
    regenerate: bool = False,
    nodes: int | None = None,
    deep: bool = False,
    grader: int | None = None,
    hint_command: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    site: str = LOCAL_SITE,
    config: AnyPath | None = None,
    verbose: bool = False,
) -> Row:
    """Deal, solve and grade, then write the packs and the report, as `crescent build` does."""
    size = _size(deals, per_level) if deals or per_level else None
    require_report_folder(Path(reports), Path(data))
    from pipeline._factory import builds
    from pipeline._factory.settings import NamedSettings

    default = _size(_options.BUILD_DEALS, None)
    named = NamedSettings(redeals, node_budget(nodes, deep), grader)
    with working_in(Path(data), hint_command, jobs, scheduler) as run:
        before = None if regenerate else run.read_manifest()
        if regenerate:
            builds.regenerate(run, seed, size or default, named)
        else:
            builds.build(run, seed, size, named, default)
        return _close_run(run, before, Path(reports), site, finished=True)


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
    grader: int | None = None,
    hint_command: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    site: str = LOCAL_SITE,
    config: AnyPath | None = None,
    verbose: bool = False,
) -> Row:
    """Add one date's deals to the packs, as `crescent nightly` does."""
    deadline = None if minutes is None else time.monotonic() + 60 * minutes
    night = cast(datetime.date, date or _dates.today())
    size = _size(deals if deals or per_level else _options.NIGHT_DEALS, per_level)
    require_report_folder(Path(reports), Path(data))
    from pipeline._catalog.collections import collection_name, stored_name
    from pipeline._factory import builds
    from pipeline._factory.settings import NamedSettings

    daily = daily and collection_name(daily)
    named = NamedSettings(redeals, named_budget(nodes, deep), grader)
    with working_in(Path(data), hint_command, jobs, scheduler, deadline) as run:
        before = run.read_manifest()
        finished = builds.nightly(run, night, size, named, daily and stored_name(before, daily))
        return _close_run(run, before, Path(reports), site, finished)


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
    from pipeline._recovery import verification

    return verification.verify(Path(data), repair=repair, jobs=jobs, hint=chosen_hint(hint_command))


@_as_a_command
def status(
    data: AnyPath = "data",
    *,
    max_age: int | None = None,
    no_drift: bool = False,
    min_days_left: int | None = None,
    out: AnyPath | None = None,
    pack: Names | None = None,
    limit: int | None = None,
    order: Order | None = None,
    calendar: datetime.date | str | None = None,
    week: Names | None = None,
    daily: str | None = None,
    config: AnyPath | None = None,
    verbose: bool = False,
) -> Row:
    """How a data folder is doing, as `crescent status` tells it. `ok` says if all is well."""
    if min_days_left is not None and calendar is None and out is None:
        raise InputError("--min-days-left needs --calendar, the first day that you export")
    lineup = _gathered(Lineup, locals())
    from pipeline._recovery import status as checks

    limits = checks.Limits(max_age, min_days_left, no_drift)
    return checks.status(Path(data), lineup, limits, None if out is None else Path(out))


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
    renumber: bool | None = None,
    config: AnyPath | None = None,
    verbose: bool = False,
) -> Row:
    """Write packs and collections, as `crescent export` does. `deals` counts the rows written.

    `renumber=False`, which `config` implies, refuses to change a site's numbers and dates.
    """
    if out is None or format is None:
        raise InputError("export needs --out and --format, given or under [export] in its settings")
    if results_url is not None and format != "web":
        raise InputError("--results-url is for the game: it needs --format web")
    contents = _gathered(Contents, locals())
    from pipeline._export import exports

    deals = exports.export(Path(data), Path(out), format, contents, results_url, renumber)
    return {"out": str(out), "deals": deals}


# The steps that other commands share with these.


def graded(board: str, grader: "Grader", nodes: int, hint: Hint = play_hints) -> Row:
    return grader.grade(grader.measure(Position.start(board, grader.redeals), nodes, hint=hint))


def chosen_hint(command: str | None, *, fingerprinted: bool = True) -> Hint:
    """Whatever touches a folder or a calibration needs the fingerprint."""
    if command is None:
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
    from pipeline._recovery.repairs import repair

    return running(
        data, Workers(jobs, scheduler), repair, deadline, chosen_hint(hint_command), create
    )


def require_report_folder(reports: Path, data: Path) -> None:
    """Before the work, so that a mistyped path costs none."""
    from pipeline._report.files import REPORT_MARKS

    require_own_files(reports, REPORT_MARKS, "--reports", data)


def renew_report(run: "Run", reports: Path, site: str) -> list[str]:
    """Write the report of a held folder, and return the nights that it flags for drift."""
    from pipeline._report import write_report
    from pipeline._report.drift import flags_in, keep_drift_flags
    from pipeline._report.headlines import drift_lines

    figures = write_report(run.layout.root, reports, site)
    keep_drift_flags(run.store(check=False), figures["sources"])
    for line in drift_lines(figures):
        tell(line)
    return list(flags_in(figures["sources"]))


def _size(deals: int | None, per_level: Any) -> "Size":
    if deals and per_level:
        raise InputError("give --deals or --per-level, not both")
    from pipeline._factory.packer import Size

    return Size(deals, per_level)


def _gathered(group: type[Group], options: dict[str, Any]) -> Group:
    """The options are as their readers have left them."""
    return group(**{field.name: options[field.name] for field in fields(group)})


def _close_run(
    run: "Run", before: "Manifest | None", reports: Path, site: str, finished: bool
) -> Row:
    """`before` is what the run built on. Out of time, it may still have published an older date."""
    from pipeline._catalog.withdrawals import count_withdrawn
    from pipeline._report.files import PAGE_FILE

    manifest, journal = run.read_manifest(), run.read_journal()
    page, drift = None, []
    if finished or manifest != before:
        page = reports / PAGE_FILE
        # A fresh clone's report covers deals that the clone lacks: rebuilding it would lose them.
        if run.store(check=False).has_shards or not page.exists():
            drift = renew_report(run, reports, site)
    new = manifest.releases[len(before.releases) if before else 0 :] if manifest else ()
    withdrawn = count_withdrawn(run.store(check=False)) if manifest else dict.fromkeys(PACKS, 0)
    return {
        "finished": finished,
        "data": str(run.layout.root),
        "new_folder": before is None,
        "edition": manifest.edition if manifest else None,
        "released": [release.source for release in new],
        "unfinished": journal.unfinished.source if journal and journal.unfinished else None,
        "added": {pack: sum(release.packs[pack].count for release in new) for pack in PACKS},
        "packs": {
            pack: manifest.packs[pack].count - withdrawn[pack] if manifest else 0 for pack in PACKS
        },
        "withdrawn": withdrawn,
        "drift": drift,
        "report": str(page) if page else None,
    }


def _guarded(rows: Iterator[Row]) -> Iterator[Row]:
    with reading_errors():
        yield from rows


def _folder(data: AnyPath) -> Path:
    # Unlike Path.is_dir, this raises nothing for a name that is too long or cannot be reached.
    if not isinstance(data, str | os.PathLike) or not os.path.isdir(data):  # noqa: PTH112
        raise InputError(f"data must name a folder, and {shown(data)} does not")
    return Path(os.fsdecode(data))
