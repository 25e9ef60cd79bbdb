"""A site's folder, which is the working directory: made-up grades, and settings to taste."""

from pathlib import Path

import pytest

from tests.report.synthetic import aimed_row, build, night, write_store

SETTINGS = """
[export]
format = "web"
out = "site"
order = "difficulty"
calendar = 2027-01-04
"""


@pytest.fixture
def settings(tmp_path, monkeypatch):
    """Within each release difficulty falls, so a sorted export turns it round."""

    def rows(count):
        levels = ["easy", "medium", "hard", "hard", "easy", "medium", "hard", "easy"] * count
        return [aimed_row(level, difficulty=99.0 - index) for index, level in enumerate(levels)]

    write_store(tmp_path / "data", build(rows(3)), night(1, rows(2)), grader=3)
    monkeypatch.chdir(tmp_path)
    (path := Path("crescent.toml")).write_text(SETTINGS)
    return path
