"""`crescent report`."""

from pipeline._cli.options import (
    DEFAULT_DATA,
    DEFAULT_REPORTS,
    Data,
    Json,
    Reports,
    Site,
)
from pipeline._cli.output import print_json
from pipeline._cli.report_folder import require_report_folder
from pipeline._drawing.links import LOCAL_SITE
from pipeline._messages import printable


def report(
    data: Data = DEFAULT_DATA,
    reports: Reports = DEFAULT_REPORTS,
    site: Site = LOCAL_SITE,
    as_json: Json = False,
) -> None:
    """Rebuild the difficulty report from stored deals."""
    from pipeline._report import write_report
    from pipeline._report.files import PAGE_FILE
    from pipeline._report.headlines import describe_report

    require_report_folder(reports)
    summary = write_report(data, reports, site)
    if as_json:
        print_json(summary)
    else:
        print(describe_report(summary))
        print(f"Report: {printable(str(reports / PAGE_FILE))}")
