"""Brings stored rows up to other settings, playing only what they lack.

What was played is kept in a scratch database until the new edition is published, so a stopped
`regrade` goes on where it was.
"""

import hashlib
import json
import sqlite3
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property

from pipeline._errors import CheckError
from pipeline._factory.run import Run
from pipeline._factory.stream import deep_budget, without_place
from pipeline._factory.tasks import Task
from pipeline._grading.columns import Row
from pipeline._jobs.progress import Progress
from pipeline._store.manifest import Manifest, Release, Settings

_SECONDS_BETWEEN_SAVES = 2


class Replays:
    def __init__(self, run: Run, old: Manifest, new: Settings) -> None:
        self._run, self._settings, self._grader = run, new, new.calibration
        self._forgotten = self._grader.forgets(old.calibration)
        self._calibration = hashlib.sha256(self._grader.model_dump_json().encode()).digest()
        self._deep: dict[str, list[Release]] = defaultdict(list)
        for release in old.releases:
            if release.deep_nodes:
                self._deep[release.source].append(release)

    def play_missing(self, stored: Callable[[], Iterable[Row]]) -> None:
        """`stored` gives every row that `regraded` will be asked for."""
        total = sum(self._is_open(self._task(row)[1]) for row in stored())
        if not total:
            return
        keys: deque[bytes] = deque()

        def tasks() -> Iterator[Task]:
            for key, task in map(self._task, stored()):
                if self._is_open(task):
                    keys.append(key)
                    yield task

        saved = time.monotonic()
        with (
            Progress("Playing what is missing", total) as progress,
            self._run.complete(self._settings, tasks()) as rows,
        ):
            for row in rows:
                played = keys.popleft(), json.dumps(row)
                self._database.execute("REPLACE INTO played VALUES (?, ?)", played)
                progress.advance()
                if time.monotonic() - saved > _SECONDS_BETWEEN_SAVES:
                    self._database.commit()
                    saved = time.monotonic()
        self._database.commit()

    def regraded(self, row: Row) -> Row:
        return self._grader.grade(self._task(row)[1].row)

    def close(self) -> None:
        if "_database" in vars(self):
            with closing(self._database):
                self._database.commit()

    def _task(self, stored: Row) -> tuple[bytes, Task]:
        """The row with all that was played for it so far, and the key under which that is kept."""
        deep_nodes = deep_budget(self._deep.get(stored["source"], ()), stored["number"])
        task = Task(stored if "order" in stored else stored | self._forgotten, deep_nodes)
        if not self._is_open(task):
            return b"", task
        task = task._replace(row=without_place(task.row))
        key = hashlib.sha256(self._calibration + json.dumps(task, sort_keys=True).encode()).digest()
        found = self._database.execute("SELECT row FROM played WHERE key = ?", [key]).fetchone()
        return key, Task(json.loads(found[0])) if found else task

    def _is_open(self, task: Task) -> bool:
        return task.needs_search or task.needs_games(self._grader)

    @cached_property
    def _database(self) -> sqlite3.Connection:
        # joblib draws tasks in a thread of its own.
        database = sqlite3.connect(self._run.layout.replays, check_same_thread=False)
        database.execute("CREATE TABLE IF NOT EXISTS played (key BLOB PRIMARY KEY, row TEXT)")
        return database


@contextmanager
def replaying(run: Run, old: Manifest, new: Settings) -> Iterator[Replays]:
    try:
        with closing(Replays(run, old, new)) as replays:
            yield replays
    except sqlite3.Error as error:
        raise CheckError(
            f"{run.layout.replays}: {error}. Make room on the disk, or delete that file if it is "
            "damaged, and run the same command again."
        ) from None
