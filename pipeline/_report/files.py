"""Writes the report's files."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from pipeline._drawing.links import LOCAL_SITE
from pipeline._store.atomic import write_bytes
from pipeline._store.folder import Folder
from pipeline._store.guard import bears, require_own_files

from .page import deal_lists
from .schema import ComparisonFigures, Summary
from .summary import summarise

PAGE_FILE = "index.html"
REPORT_MARKS = {
    "summary.json": b'"crescent-report"',
    PAGE_FILE: b"<title>Crescent difficulty report",
}
COMPARISON_MARKS = {"compare.json": b'"crescent-comparison"'}
# Any chart of ours bears these. They count only beside a file that bears one of those above.
_CHART_MARKS = {".svg": b'id="figure_1"', ".png": b"PNG"}
_OCCASIONAL_CHART = re.compile(r"(aimed|nights|people|collection-c[0-9a-f]{12})\.svg")

# Matplotlib is imported on first use, since `status` needs this package for its drift alone.


def write_report(folder: Folder, reports: Path, site: str = LOCAL_SITE) -> Summary:
    from .charts import draw_charts
    from .page import render_page

    summary, lists = summarise(folder, site), deal_lists(folder, site)
    charts = draw_charts(summary)
    page = render_page(summary, charts, lists, site)
    files = {"summary.json": _json_bytes(summary), **charts, PAGE_FILE: page}
    was_ours = _write_files(reports, files, REPORT_MARKS)
    for path in reports.iterdir():
        is_stale = _OCCASIONAL_CHART.fullmatch(path.name) and path.name not in charts
        if is_stale and was_ours and bears(path, _CHART_MARKS[".svg"]):
            path.unlink(missing_ok=True)
    return summary


def write_comparison(figures: ComparisonFigures, reports: Path) -> list[Path]:
    from .charts import draw_comparison

    files = {"compare.json": _json_bytes(figures), **draw_comparison(figures)}
    _write_files(reports, files, COMPARISON_MARKS)
    return [reports / name for name in files]


def _write_files(folder: Path, files: Mapping[str, bytes], marks: Mapping[str, bytes]) -> bool:
    """A marked file comes first, in case of a kill. Returns whether the folder had one before."""
    was_ours = any(bears(folder / name, mark) for name, mark in marks.items())
    charts = {name: _CHART_MARKS.get(Path(name).suffix) if was_ours else None for name in files}
    require_own_files(folder, {**charts, **marks}, "--reports")
    for name, content in files.items():
        write_bytes(folder / name, content)
    return was_ours


def _json_bytes(figures: Mapping[str, object]) -> bytes:
    return (json.dumps(figures, indent=1) + "\n").encode()
