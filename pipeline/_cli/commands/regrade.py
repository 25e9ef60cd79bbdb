"""`crescent regrade`."""

from pipeline._cli.hint_option import HintCommand, chosen_hint
from pipeline._cli.long_runs import (
    FolderGrader,
    Scheduler,
    existing,
    working_in,
)
from pipeline._cli.options import DEFAULT_DATA, DEFAULT_REPORTS, Data, Jobs, Reports, Site
from pipeline._cli.report_folder import require_report_folder
from pipeline._cli.run_summary import report_and_print_summary
from pipeline._drawing.links import LOCAL_SITE


def regrade(
    data: Data = DEFAULT_DATA,
    reports: Reports = DEFAULT_REPORTS,
    site: Site = LOCAL_SITE,
    grader: FolderGrader = None,
    hint_command: HintCommand = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Sort the stored deals into a new edition of the packs, without solving.

    It applies the current calibration, or with --grader plays what that grader lacks.
    It moves the folder to the --hint-command given, or without one to Crescent's hint.
    Levels and positions may change; the old edition is kept.
    """
    require_report_folder(reports)
    with working_in(existing(data), jobs, scheduler, hint=chosen_hint(hint_command)) as folder:
        from pipeline._factory import editions
        from pipeline._ratings.kept import tell_of_stale_ratings

        if editions.regrade(folder, grader):
            report_and_print_summary(data, reports, site)
            tell_of_stale_ratings(folder.store())
