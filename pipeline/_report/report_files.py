"""Writes the report's files."""

import json
from collections.abc import Mapping
from pathlib import Path

from pipeline._store.atomic import write_bytes
from pipeline._store.store import Store

from .schema import ComparisonFigures, Summary
from .summary import summarise

PAGE_FILE = "index.html"

# Matplotlib is imported on first use, since `status` needs this package for its drift alone.


def write_report(data: Path, reports: Path) -> Summary:
    from .charts import NIGHTS_FILE, draw_charts
    from .page import render_page

    summary = summarise(Store(data))
    charts = draw_charts(summary)
    page = render_page(summary, charts)
    _write_files(reports, charts | {"summary.json": _json_bytes(summary), PAGE_FILE: page.encode()})
    if NIGHTS_FILE not in charts:
        (reports / NIGHTS_FILE).unlink(missing_ok=True)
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
