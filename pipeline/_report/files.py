"""Writes the report's files, and those of a comparison."""

import re
from pathlib import Path

from pydantic_core import to_json

from pipeline._drawing.links import LOCAL_SITE
from pipeline._grading.deals import Row
from pipeline._store.atomic import write_bytes
from pipeline._store.folder import Folder
from pipeline._store.guard import bears, require_own_files

from .page import render, render_page
from .summary import summarise

PAGE_FILE, SUMMARY_FILE = "index.html", "summary.json"
REPORT_MARKS = {
    SUMMARY_FILE: b'"crescent-report"',
    PAGE_FILE: b"<title>Crescent difficulty report",
}
COMPARISON_MARKS = {"compare.json": b'"crescent-comparison"'}
# Any chart of ours bears this. It counts only beside a file that bears one of the marks above.
_CHART_MARK = rb'class="crescent-chart"|id="figure_1"|\A\x89PNG'

_CHARTS = "win-rates.svg", "difficulty.svg"
# Earlier releases drew these too. Left beside a new report, they would pass for part of it.
_STALE_CHART = re.compile(
    r"(aimed|budget|nights|people|redeals-used|solution-length|collection-c[0-9a-f]{12})\.svg"
    r"|win-rates\.png"
)


def write_report(folder: Folder, reports: Path, site: str = LOCAL_SITE) -> Row:
    """Returns the summary."""
    summary = summarise(folder)
    files = {
        SUMMARY_FILE: to_json(summary, indent=1) + b"\n",
        **{chart: render(chart, summary) for chart in _CHARTS},
        PAGE_FILE: render_page(folder, summary, site),
    }
    if _write_files(reports, files, REPORT_MARKS):
        for path in reports.iterdir():
            if _STALE_CHART.fullmatch(path.name) and bears(path, _CHART_MARK):
                path.unlink(missing_ok=True)
    return summary


def write_comparison(figures: Row, reports: Path) -> list[Path]:
    from .comparison_chart import draw_comparison  # Matplotlib is slow to load.

    files = {"compare.json": to_json(figures, indent=1) + b"\n", **draw_comparison(figures)}
    _write_files(reports, files, COMPARISON_MARKS)
    return [reports / name for name in files]


def _write_files(folder: Path, files: dict[str, bytes], marks: dict[str, bytes]) -> bool:
    """A marked file comes first, in case of a kill. Returns whether the folder had one before."""
    was_ours = any(bears(folder / name, mark) for name, mark in marks.items())
    charts = dict.fromkeys(files, _CHART_MARK if was_ours else None)
    require_own_files(folder, charts | marks, "--reports")
    for name, content in files.items():
        write_bytes(folder / name, content)
    return was_ours
