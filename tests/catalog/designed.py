"""A store whose every figure the tests know, and short ways to work on it."""

from pipeline._catalog.withdrawals import Withdrawal, write_withdrawals
from pipeline._store.publisher import holding
from tests.cli.running import crescent
from tests.report.synthetic import aimed_row, build, imported, night, write_store

ODD_NAME = "[red]Вечер\x1b[2J\x9b"


def write_designed(data):
    """Deal n of the seed has difficulty 101 - n. Then come a short night and two imports."""
    levels = ["hard"] * 30 + ["medium"] * 40 + ["easy"] * 30
    seeded = [
        aimed_row(level, difficulty=100.0 - index, solution_moves=100 + index % 7)
        for index, level in enumerate(levels)
    ]
    later = [
        aimed_row("hard", difficulty=99.5),
        aimed_row("hard", difficulty=70.5),
        aimed_row("unknown"),
    ]
    own = [aimed_row("easy", difficulty=0.5, name=ODD_NAME), aimed_row("unwinnable")]
    return write_store(data, build(seeded), night(1, later), imported(own), grader=3)


def find(data, *options):
    return crescent("find", "--data", data, "--json", *options).rows


def collect(data, name, where, *options, status=0):
    found = crescent("find", "--data", data, "--json", "--where", where, "--order", "difficulty")
    return crescent("collect", name, "-", "--data", data, *options, stdin=found.out, status=status)


def withdraw(data, ids, reason=None):
    with holding(data) as folder:
        write_withdrawals(folder, [Withdrawal(each, reason, "2027-01-01") for each in ids], {})


def column(rows, name):
    return [each[name] for each in rows]
