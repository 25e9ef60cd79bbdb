"""How a run ends: the report, and a summary for people or as one JSON object."""

from pathlib import Path
from typing import TYPE_CHECKING

from pipeline._messages import printable

from .output import print_json

if TYPE_CHECKING:
    from pipeline._report.schema import Summary
    from pipeline._store.manifest import Manifest
    from pipeline._store.publisher import Publisher


def close_run(
    folder: "Publisher",
    before: "Manifest | None",
    reports: Path,
    site: str,
    as_json: bool,
    finished: bool = True,
) -> None:
    """`before` is what the run built on. Out of time, it may still have published an older date."""
    from pipeline._factory.overview import run_overview
    from pipeline._report.drift import flags_in
    from pipeline._report.files import PAGE_FILE

    data, page, figures = folder.layout.root, None, None
    if finished or folder.read_manifest() != before:
        page = reports / PAGE_FILE
        # A fresh clone's report covers deals that the clone lacks: rebuilding it would lose them.
        if folder.store(check=False).has_shards or not page.exists():
            figures = _write_report(data, reports, site)
    if as_json:
        drift = list(flags_in(figures["sources"])) if figures else []
        report = {"drift": drift, "report": str(page) if page else None}
        print_json({"finished": finished, **run_overview(folder, before), **report})
    elif page:
        print_summary(data, page, figures)


def report_and_print_summary(data: Path, reports: Path, site: str) -> None:
    from pipeline._report.files import PAGE_FILE

    print_summary(data, reports / PAGE_FILE, _write_report(data, reports, site))


def print_summary(data: Path, page: Path | None = None, figures: "Summary | None" = None) -> None:
    from pipeline._factory.overview import summary_lines
    from pipeline._report.headlines import drift_lines
    from pipeline._store.store import Store

    lines = [*summary_lines(Store(data), page), *(drift_lines(figures) if figures else ())]
    print("\n".join(map(printable, lines)))


def _write_report(data: Path, reports: Path, site: str) -> "Summary":
    from pipeline._report import write_report
    from pipeline._report.drift import keep_drift_flags
    from pipeline._store.store import Store

    figures = write_report(data, reports, site)
    keep_drift_flags(Store(data, check=False), figures["sources"])
    return figures
