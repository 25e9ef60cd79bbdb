"""Real grades and checks, each computed once, for those who run commands by the thousand."""

from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

from pipeline._factory import run
from pipeline._factory.tasks import Effort, Task, complete
from pipeline._grading.deals import Row
from pipeline._grading.grader import Grader
from pipeline._grading.measurements import Hint
from pipeline._recovery import verification
from pipeline._recovery.deal_checks import Finding, StoredDeal, check_deal

_rows: dict[str, Row] = {}
_findings: dict[str, Finding] = {}


@contextmanager
def remembering_grades() -> Iterator[None]:
    def remembered(effort: Effort, task: Task) -> Row:
        if (key := repr((effort, task))) not in _rows:
            _rows[key] = complete(effort, task)
        return dict(_rows[key])

    with patch.object(run, "complete", remembered):
        yield


@contextmanager
def remembering_checks() -> Iterator[None]:
    def remembered(grader: Grader, hint: Hint | None, deal: StoredDeal) -> Finding:
        # A fault names its place, so only the finding of a sound deal holds anywhere.
        key = repr((grader, hint, deal._replace(place="")))
        if key not in _findings or _findings[key].faults:
            _findings[key] = check_deal(grader, hint, deal)
        return _findings[key]

    with patch.object(verification, "check_deal", remembered):
        yield
