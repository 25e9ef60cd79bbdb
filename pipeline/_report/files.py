"""Writes the report's files."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from pipeline._drawing.links import LOCAL_SITE
from pipeline._store.atomic import write_bytes
from pipeline._store.store import read_whole

from .page import deal_lists
from .schema import ComparisonFigures, Summary
from .summary import summarise

PAGE_FILE = "index.html"
_OCCASIONAL_CHART = re.compile(r"(nights|people|collection-c[0-9a-f]{12})\.svg")

# Matplotlib is imported on first use, since `status` needs this package for its drift alone.


def write_report(data: Path, reports: Path, site: str = LOCAL_SITE) -> Summary:
    from .charts import draw_charts
    from .page import render_page

    summary, lists = read_whole(
        data, lambda store: (summarise(store, site), deal_lists(store, site))
    )
    charts = draw_charts(summary)
    page = render_page(summary, charts, lists, site)
    _write_files(reports, charts | {"summary.json": _json_bytes(summary), PAGE_FILE: page})
    for path in reports.iterdir():
        if _OCCASIONAL_CHART.fullmatch(path.name) and path.name not in charts:
            path.unlink(missing_ok=True)
    return summary


def write_comparison(figures: ComparisonFigures, reports: Path) -> list[Path]:
    from .charts import draw_comparison

    files = draw_comparison(figures) | {"compare.json": _json_bytes(figures)}
    _write_files(reports, files)
    return [reports / name for name in files]


def _write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        write_bytes(folder / name, content)


def _json_bytes(figures: Mapping[str, object]) -> bytes:
    return (json.dumps(figures, indent=1) + "\n").encode()
