"""A folder whose every figure the tests know, and short ways to work on it."""

import json

from tests.report.synthetic import build, night, row, write_folder

ODD_NAME = "[red]Вечер\x1b[2J\x9b"


def write_designed(data):
    """Deal n of the seed has difficulty 101 - n. Then come a short night and two imports."""
    levels = ["hard"] * 30 + ["medium"] * 40 + ["easy"] * 30
    seeded = [
        _won(level, 100.0 - at, solution_moves=100 + at % 7, pack="any" if at % 4 == 3 else level)
        for at, level in enumerate(levels)
    ]
    later = [_won("hard", 99.5), _won("hard", 70.5), row("unknown", pack=None)]
    own = [_won("easy", 0.5, name=ODD_NAME, pack=None), row("unwinnable", pack=None)]
    imported = {"kind": "import", "source": "import-ab", "publish": False}, own
    write_folder(data, build(seeded), night(1, later), imported)
    return data


def _won(level, difficulty, **more):
    return row(level, difficulty=difficulty, solution="R", redeals_used=1, **more)


def rows_of(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def find(crescent, *options):
    return rows_of(crescent("find --json", *options))


def collect(crescent, name, where, *options, status=0):
    found = find(crescent, "--where", where, "--order", "difficulty")
    return crescent("collect", name, *column(found, "id"), *options, status=status)


def column(rows, name):
    return [each[name] for each in rows]
