"""Runs docs/run-a-site.md as it is printed, in an empty folder, but with fewer deals."""

import datetime
import re
import shlex
import subprocess
from pathlib import Path

from tests.cli.running import crescent
from tests.site.published import published

PAGE = (Path(__file__).parents[2] / "docs" / "run-a-site.md").read_text("utf-8")


def blocks(language):
    found = re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
    return re.sub(r"(per-level(?: =)?) \d+", r"\1 2", "".join(found))


def test_the_guide_leads_from_an_empty_folder_to_a_restored_site(graded, monkeypatch):
    def stop(_server):
        raise KeyboardInterrupt

    monkeypatch.setattr("pipeline._health.dates.today", lambda: datetime.date(2027, 1, 4))
    monkeypatch.setattr("socketserver.BaseServer.serve_forever", stop)
    Path("crescent.toml").write_text(f"jobs = 1\nport = 0\n{blocks('toml')}")
    said = ""
    for program, *arguments in map(shlex.split, re.split("\n| && ", blocks("sh").strip())):
        if program == "crescent":
            said += crescent(*arguments).out
        else:
            subprocess.run([program, *arguments], check=True)
    numbers, dates = published()
    assert [place for place in sorted(numbers) if "hard" in place] == ["hard:1", "hard:2", "hard:4"]
    assert len(dates) == 3 and not set(dates.values()) & set(numbers.values())
    assert "Deal of the day on 2027-01-04" in said and "All is well." in said
    assert "https://example.org/crescent/index.html#deal=" in said.partition("For the player")[2]
    assert Path("stuck.png").exists() and Path("data.broken").exists()


def test_the_timers_keep_clear_of_the_hours_in_which_clocks_change():
    hours = re.findall(r"^OnCalendar=(\d+):|^\d+ (\d+) \* \* \*", PAGE, re.MULTILINE)
    assert [int("".join(hour)) >= 4 for hour in hours] == [True, True]
