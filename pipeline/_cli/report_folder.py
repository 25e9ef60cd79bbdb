"""Refuses a --reports folder before any work is done for it."""

from pathlib import Path

from crescent_core.errors import InputError
from pipeline._store.atomic import require_writable


def require_report_folder(reports: Path) -> None:
    from pipeline._export.web_folder import is_web_export

    require_writable(reports)
    if is_web_export(reports):
        raise InputError(
            f"{reports} holds a web export, whose page the report would replace: "
            "choose another --reports"
        )
