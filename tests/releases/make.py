"""Makes an earlier release's data folders, and records what that release exports from them.

    python tests/releases/make.py CHECKOUT [CASE ...]

All work is done by the code in CHECKOUT. README.md describes the results.
"""

import argparse
import json
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir, redirect_stdout
from pathlib import Path

HERE = Path(__file__).resolve().parent
CALENDAR = "--calendar 2027-01-04"
NIGHTS = ["2026-12-01", "2026-12-02", "2026-12-03"]
EXPORT_COLUMNS = ["id", "pack", "position", "number", "date", "collection", "level", "difficulty"]
STORED_COLUMNS = ["id", "source", "number", "name", "verdict", "level", "difficulty"]
COMMANDS_WITH_WORKERS = {"build", "nightly", "import", "calibrate", "regrade", "deepen"}

KILLED = 137
KILLER = f"""
import os, sys
from pathlib import Path
from pipeline._cli.app import main

pattern, spared = sys.argv.pop(1), int(sys.argv.pop(1))
replace = os.replace

def replace_or_die(source, target):
    global spared
    if Path(target).match(pattern):
        if spared == 0:
            os._exit({KILLED})
        spared -= 1
    replace(source, target)

os.replace = replace_or_die
main()
"""


class RefusedError(Exception):
    pass


def words_of(command):
    words = shlex.split(command)
    has_workers = words[0] in COMMANDS_WITH_WORKERS or "--keep --seed" in command
    return [*words, "--jobs", "1"] if has_workers else words


def crescent(command):
    """Run a command in this process, which saves its start-up, and return its output."""
    from pipeline._cli.app import main

    print(f"$ crescent {command}", file=sys.stderr)
    sys.argv = ["crescent", *words_of(command)]
    with Path("output").open("w") as output, redirect_stdout(output):
        try:
            main()
        except SystemExit as stop:
            if stop.code:
                raise RefusedError(f"crescent {command}: exit {stop.code}") from None
    return Path("output").read_text()


def json_lines(command):
    return [json.loads(line) for line in crescent(f"{command} --json").splitlines()]


def export(options=""):
    crescent(f"export --format json --out export.json {options}")
    return json.loads(Path("export.json").read_text())


def table(rows, columns):
    return {"columns": columns, "rows": [[row.get(name) for name in columns] for row in rows]}


def reduced_export(options):
    document = export(options)
    rating = ["rating"] if "rating" in document["deals"][0] else []
    return {
        "options": shlex.split(options),
        **table(document["deals"], EXPORT_COLUMNS + rating),
        "calendar": document["calendar"],
        "collections": document.get("collections", []),
    }


def compact_json(value, indent=""):
    """JSON with a line for each row, so that a difference is easy to read."""
    children = value.values() if isinstance(value, dict) else value
    if not isinstance(value, dict | list) or not any(isinstance(c, dict | list) for c in children):
        if value and isinstance(value, list) and all(" " in str(each) for each in value):
            return json.dumps(value, ensure_ascii=False, indent=f"{indent} ")[:-1] + f"{indent}]"
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    inner = f"{indent} "
    if isinstance(value, dict):
        lines = [f'{inner}"{key}": {compact_json(each, inner)}' for key, each in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    lines = [inner + compact_json(each, inner) for each in value]
    return "[\n" + ",\n".join(lines) + f"\n{indent}]"


class Case:
    """One folder in the making. Commands work on `data` in the working directory."""

    def __init__(self, version, name):
        self.version = version
        self.out = HERE / f"format-{version}" / name
        self.commands = []
        self.expected = {"commands": self.commands}

    def run(self, *commands):
        for command in commands:
            crescent(command)
            self.commands.append(command)

    def kill(self, command, before, spared=0):
        """End the command just before it renames a file to a path that matches `before`."""
        killer = [sys.executable, "-c", KILLER, before, str(spared), *words_of(command)]
        if subprocess.run(killer, check=False).returncode != KILLED:
            raise RuntimeError(f"crescent {command} was not killed")
        self.expected["killed"] = command

    def keep(self, source, target=None):
        target = self.out / (target or source)
        shutil.copytree(source, target, ignore=shutil.ignore_patterns(".lock"))

    def stored(self):
        if self.version > 1:
            return json_lines("find --withdrawn")
        from pipeline._store.reading import Store

        return Store(Path("data")).scan_deals().collect().to_dicts()

    def withdrawals(self):
        import polars as pl

        path = Path("data/packs/attached/withdrawals.parquet")
        rows = pl.read_parquet(path).to_dicts() if path.exists() else []
        return table(rows, ["id", "reason", "date", "night", "stand_in"])

    def state(self, option_sets=None):
        option_sets = option_sets or {"sorted-calendar": f"--order difficulty {CALENDAR}"}
        return {
            "exports": {name: reduced_export(options) for name, options in option_sets.items()},
            "stored": table(self.stored(), STORED_COLUMNS),
            "withdrawals": self.withdrawals(),
        }

    def finish(self, option_sets=None, shards=True):
        if not shards:
            shutil.rmtree("data/deals")
        self.keep("data")
        self.expected |= self.state(option_sets)

    def finish_killed(self, option_sets=None):
        """Keep the folder as the kill left it. Then record what running again makes of it."""
        self.keep("data")
        try:
            self.expected["exports"] = {"default": reduced_export("")}
        except RefusedError:
            self.expected["exports"] = None
        crescent(self.expected["killed"])
        self.expected["finished"] = self.state(option_sets)

    def small_build(self, options=""):
        self.run(f"build --seed 7 --per-level 2 {options}".strip())

    def night(self, index, options="--deals 8"):
        self.run(f"nightly --date {NIGHTS[index]} {options}")


def deal_at(pack, position):
    rows = export(f"--pack {pack}")["deals"]
    return next(row["id"] for row in rows if (row["pack"], row["position"]) == (pack, position))


def write_import(name, boards):
    lines = [f"{name} {number},{board}" for number, board in enumerate(boards.splitlines(), 1)]
    Path(f"{name}.csv").write_text("\n".join(["name,board", *lines, ""]))


def write_games():
    """Made-up games on some of the deals, so that others stay unrated."""
    chance = random.Random(1)
    deals = [row for row in export()["deals"] if row["position"] <= 3 and row["difficulty"]]
    lines = ["player,deal,won"]
    for player in range(30):
        for row in deals:
            won = chance.uniform(0, 110) > row["difficulty"]
            lines.append(f"p{player},{row['id']},{'yes' if won else 'no'}")
    Path("games.csv").write_text("\n".join([*lines, ""]))


def code_block(page, start):
    """The fenced block of a manual's page whose text begins with `start`."""
    blocks = (block.partition("\n")[2] for block in page.read_text().split("```")[1::2])
    return next(block for block in blocks if block.startswith(start))


def site_option_sets(version):
    sets = {
        "default": "",
        "sorted": "--order difficulty",
        "calendar": CALENDAR,
        "sorted-calendar": f"--order difficulty {CALENDAR}",
        "limit": f"--limit 4 --order difficulty {CALENDAR}",
        "pack": f"--pack easy --pack hard --order difficulty {CALENDAR}",
    }
    if version >= 2:
        collections = "--collection all"
        if version == 2:
            collections = "--collection best --collection Гости"
        sets["week"] = f"{CALENDAR} --week rising"
        sets["collections"] = f"{collections} --pack all"
    if version == 3:
        sets["daily"] = f"--order difficulty {CALENDAR} --daily days"
        sets["daily-week"] = f"--limit 2 {CALENDAR} --daily days --week rising"
    return sets


def site(case):
    version = case.version
    daily = " --daily days" if version == 3 else ""
    per_level = "--deals 8" if version == 1 else f"--per-level 2{daily}"
    case.run("build --seed 7 --per-level 3", "build --seed 7 --per-level 5")
    case.night(0, per_level)
    write_import("Гость", crescent("deal --seed 21 --count 2"))
    published = {1: "--count 3", 2: "--count 8", 3: "--count 3 --difficulty 25"}[version]
    write_import("Contest", crescent(f"deal --seed 22 {published}"))
    case.run("import Гость.csv", "import Contest.csv --publish")
    if version == 3:
        case.run("deal --data data --keep --seed 11 --difficulty 55 --count 2")
    case.night(1, f"--deals 12{daily}")
    if version >= 2:
        curate(case)
    case.keep("data/packs", "earlier/packs")
    case.expected["earlier"] = {"exports": {"default": reduced_export("")}}
    if version >= 2:
        case.run(f"withdraw {deal_at('easy', 2)} --reason 'after the backup'")
    # This night brings a stand-in that exports choose, and that no withdrawal has recorded.
    case.night(2, "--deals 8" if version == 1 else f"--per-level 1{daily}")
    option_sets = site_option_sets(version)
    case.finish(option_sets)
    keep_guide(case, option_sets)


def curate(case):
    """Collections, ratings, and withdrawals of every kind."""
    best = [deal_at("hard", 2), deal_at("easy", 1), deal_at("medium", 3)]
    best += [row["id"] for row in case.stored() if row["source"].startswith("aim-")]
    case.run(f"collect best {' '.join(best)} --title 'The best' --title-ru 'Лучшие расклады'")
    case.run("collect Гости Гость.csv")
    write_games()
    case.run(
        "rate games.csv --keep",
        f"withdraw {best[0]} --reason 'игроки жалуются: «слишком трудно»'",
        f"withdraw {deal_at('any', 2)}",
        f"withdraw --night {NIGHTS[1]} --reason 'graded on a faulty machine'",
    )
    if case.version == 3:
        day = export(f"{CALENDAR} --daily days")["calendar"]["2027-01-05"]
        case.run(f"withdraw {day} --reason 'a deal of the day'")


def keep_guide(case, option_sets):
    """The guide's cron line and settings, and the site's own export in full."""
    docs = Path("checkout/docs")
    usual = {1: "sorted-calendar", 2: "week", 3: "daily"}[case.version]
    case.expected["usual"] = usual
    export(option_sets[usual])
    shutil.copyfile("export.json", case.out / "export.json")
    crescent(f"export --format web --out site {option_sets[usual]}")
    case.keep("site/data")
    page = docs / ("run-a-site.md" if case.version == 3 else "operations.md")
    start = "0 3 * * *" if case.version == 1 else "PATH="
    (case.out / "crontab").write_text(code_block(page, start))
    if case.version == 3:
        (case.out / "crescent.toml").write_text(code_block(page, "data = "))


def three_redeals(case):
    case.small_build("--redeals 3")
    case.finish(shards=False)


def moved_band(case):
    case.run("calibrate --band hard=90..97")
    case.small_build()
    case.finish(shards=False)


def own_hint(case):
    # Grader 2 measures many more deals, for which the hint in Python is too slow.
    command = "node examples/hint.js" if case.version == 2 else "python examples/hint.py"
    sample = "--deals 200 " if case.version == 2 else ""
    case.run(f"calibrate {sample}--hint-command '{command}'")
    case.small_build(f"--hint-command '{command}'")
    case.expected["hint_command"] = command
    case.finish(shards=False)


def older_grader(case):
    """The rows of the release before, in a folder that uses this release's features."""
    case.small_build(f"--grader {case.version - 1}")
    option_sets = {"sorted-calendar": f"--order difficulty {CALENDAR}"}
    if case.version == 3:
        case.night(0, "--deals 4 --daily days")
        option_sets["daily"] = f"{CALENDAR} --daily days"
    case.run(f"withdraw {deal_at('medium', 1)}")
    case.finish(option_sets, shards=False)


def editions(case):
    case.small_build("--grader 1" if case.version == 2 else "")
    if case.version >= 2:
        case.run(f"withdraw {deal_at('hard', 1)} {deal_at('any', 1)} --reason 'first edition'")
    if case.version == 1:
        case.run("calibrate --deals 200", "regrade")
    elif case.version == 2:
        case.run("regrade --grader 2", "build --seed 7 --per-level 2")
    else:
        case.run("calibrate --band hard=90..97", "regrade")
    case.finish()


def regenerated(case):
    case.small_build()
    case.run(f"withdraw {deal_at('easy', 1)} --reason 'first edition'")
    case.run("build --regenerate --seed 7 --per-level 3")
    case.finish(shards=False)


def deepened(case):
    """Few deals defeat every simulated player and so stay unknown. These were picked for it."""
    case.run("build --seed 25 --per-level 2 --nodes 1")
    number = 590 if case.version == 1 else 8897
    write_import("Stubborn", crescent(f"deal --seed 1 --count {number}").splitlines()[-1])
    case.run("import Stubborn.csv --publish")
    case.run("deepen --nodes 200000")
    case.finish()


def killed_grading(case):
    """A shard holds 100 deals, so this night has written one and lacks its last deals."""
    case.small_build()
    case.kill(f"nightly --date {NIGHTS[0]} --deals 104", "data/deals/night-*/*.parquet", spared=1)
    case.finish_killed()


def killed_publishing(case):
    case.small_build()
    size = "--deals 12" if case.version == 1 else "--per-level 1"
    case.kill(f"nightly --date {NIGHTS[0]} {size}", "data/packs/hard.parquet")
    case.finish_killed()


def killed_first_build(case):
    case.kill("build --seed 7 --per-level 2", "data/.staging/packs/*.parquet")
    case.finish_killed()


def killed_regenerating(case):
    case.small_build()
    case.kill("build --regenerate --seed 8 --per-level 2", ".staging/packs/*.parquet")
    case.finish_killed()


def killed_before_daily(case):
    """The night is published, and the journal has yet to hear of its daily deals."""
    case.small_build()
    night = f"nightly --date {NIGHTS[0]} --per-level 1 --daily days"
    case.kill(night, "data/deals/journal.json", spared=3)
    case.finish_killed({"daily": f"--order difficulty {CALENDAR} --daily days"})


EVERY_RELEASE = [site, editions, killed_grading, killed_publishing, killed_first_build]
CASES = {
    1: [*EVERY_RELEASE, three_redeals, deepened, killed_regenerating],
    2: [*EVERY_RELEASE, three_redeals, deepened, older_grader, regenerated, own_hint],
    3: [
        *EVERY_RELEASE,
        moved_band,
        older_grader,
        regenerated,
        own_hint,
        killed_before_daily,
        killed_regenerating,
    ],
}


def make(checkout, version, name, steps):
    case = Case(version, name)
    shutil.rmtree(case.out, ignore_errors=True)
    with tempfile.TemporaryDirectory() as work, chdir(work):
        Path("checkout").symlink_to(checkout)
        Path("examples").symlink_to(checkout / "examples")
        steps(case)
    (case.out / "expected.json").write_text(compact_json(case.expected) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("cases", nargs="*", help="default: all of that release's")
    arguments = parser.parse_args()
    checkout = arguments.checkout.resolve()
    sys.path.insert(0, str(checkout))
    os.environ["PYTHONPATH"] = str(checkout)
    version = json.loads((checkout / "data/packs/manifest.json").read_text())["format_version"]
    cases = {steps.__name__.replace("_", "-"): steps for steps in CASES[version]}
    for name in arguments.cases or cases:
        make(checkout, version, name, cases[name])


if __name__ == "__main__":
    main()
