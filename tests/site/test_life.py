"""Whatever happens to a site, in any order, players keep their numbers and dates."""

import datetime
import json
import random
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import pipeline
from pipeline._grading.levels import PACKS
from tests.export.exported import FORMATS
from tests.site.published import days_of, exported, seen_in
from tests.support.commands import try_few_deals

FIRST_DAY = datetime.date(2027, 1, 4)
CALENDAR = f"--calendar {FIRST_DAY}"
LINEUPS = [
    f"--order difficulty {CALENDAR} --daily days",
    f"{CALENDAR} --week rising",
    f"--order difficulty {CALENDAR} --limit 5 --pack easy,hard",
    "--order difficulty",
]
OPTIONS = [
    *("--order position", "--order difficulty", CALENDAR, "--calendar 2027-01-05"),
    *("--week rising", "--daily days", "--limit 3", "--pack hard", "--collection all"),
]
STEPS = 12


class Site:
    """Its model is all that players were ever shown, and the deals that are withdrawn."""

    def __init__(self, crescent, data, seed):
        self.run, self.data, self.dice = crescent, data, random.Random(seed)
        self.nights = [f"2027-01-{day:02}" for day in range(5 + STEPS, 5, -1)]
        self.numbers, self.holders, self.withdrawn, self.levels = {}, {}, set(), "hard=1"

    def night(self):
        size = self.dice.choice(["--per-level easy=1,any=1", f"--per-level {self.levels}"])
        self.run(f"nightly --date {self.nights.pop()} {size} --daily days")

    def withdraw(self):
        names = self.dice.choice([self.seen, days_of(self.seen) or self.seen])
        name = self.dice.choice(sorted(names))
        assert self.run("withdraw --json", name).json["id"] == self.seen[name]
        self.withdrawn.add(self.seen[name])

    def undo(self):
        for deal in self.dice.sample(sorted(self.withdrawn), bool(self.withdrawn)):
            self.run("withdraw --undo", deal)
            self.withdrawn.remove(deal)

    def collect(self):
        name, deal = self.dice.choice(["days", "picks"]), self.dice.choice([*self.seen.values()])
        if self.run("collect", name, deal, status=None).status:
            self.run("collect", name, deal, "--append")

    def band(self):
        self.run("calibrate --band hard=90..97 --band expert=98..100")
        self.levels = "hard=1,expert=1"

    def export(self):
        form = self.dice.choice(FORMATS)
        options = " ".join(self.dice.sample(OPTIONS, self.dice.randrange(3)))
        if self.run(f"export --format {form} --out {form} {options}", status=None).status == 0:
            self.check()
            for name, deal in exported(Path(form), form).items():
                assert deal not in self.withdrawn
                known = self.seen if name in self.seen else self.numbers
                assert known.setdefault(name, deal) == deal

    def check(self):
        rows = pipeline.scan(self.data).collect().to_dicts()
        self.seen, levels = seen_in(rows), {row["id"]: row["level"] for row in rows}
        assert {row["id"] for row in rows if row["withdrawn"]} == self.withdrawn
        for row in filter(lambda row: row["pack"], rows):
            assert self.numbers.setdefault(f"{row['pack']}:{row['number']}", row["id"]) == row["id"]
        days = days_of(self.seen)
        assert days.keys() >= self.holders.keys()
        for at, (day, deal) in enumerate(days.items()):
            assert day == str(datetime.date.fromisoformat(min(days)) + datetime.timedelta(at))
            # A day belongs to the first of the deals that have had it which is not withdrawn.
            holders = self.holders.setdefault(day, [])
            holders += [deal] * (deal not in holders)
            assert deal == next(each for each in holders if each not in self.withdrawn)
            assert levels[deal] == levels[holders[0]]

    def check_every_reader(self):
        found = [json.loads(line) for line in self.run("find --json").out.splitlines()]
        assert seen_in(found) == self.seen
        read = [row for pack in PACKS for row in pipeline.read_pack(pack, self.data)]
        files = [pq.read_table(self.data / f"packs/{pack}.parquet").to_pylist() for pack in PACKS]
        assert [row for rows in files for row in rows] == read
        assert seen_in(read) == seen_in(row for row in found if row["pack"])
        self.run("export --format web --out site")
        on_site = exported(Path("site"), "web")
        assert {name: on_site[name] for name in on_site if "expert" not in name} == self.seen


@pytest.mark.parametrize("seed", range(len(LINEUPS)))
def test_no_number_or_date_goes_to_another_deal_and_no_day_is_empty(
    crescent, data, monkeypatch, seed
):
    try_few_deals(monkeypatch)
    site = Site(crescent, data, seed)
    crescent(f"export --format web --out site {LINEUPS[seed]}")
    site.check()
    steps = [site.night, site.withdraw, site.export] * 3 + [site.undo, site.collect] * 2
    for step in site.dice.choices([*steps, site.band], k=STEPS):
        step()
        site.check()
        if site.dice.random() < 0.2:
            site.check_every_reader()
    site.check_every_reader()
