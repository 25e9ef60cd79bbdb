"""Runs the commands of docs/recipes.md as they are printed."""

import json
import re
import shlex
from pathlib import Path

from tests.cli.running import crescent
from tests.report.synthetic import build, row, write_store

ROOT = Path(__file__).parents[1]
COMMANDS = re.findall(
    r"^crescent .*",
    re.sub(r"\\\n", "", (ROOT / "docs/recipes.md").read_text("utf-8")),
    re.MULTILINE,
)


def collected(name, column):
    return [row[column] for row in crescent("collect", name, "--list", "--json").rows]


def test_the_recipes_run(tmp_path, monkeypatch):
    levels = ["easy"] * 400 + ["medium"] * 200 + ["hard"] * 400
    rows = [row(level, difficulty=index / 10) for index, level in enumerate(levels)]
    write_store(tmp_path / "data", build(rows))
    monkeypatch.chdir(tmp_path)
    for line in COMMANDS:
        arguments = shlex.split(line)[1:]
        if arguments[-2] == ">":
            Path(arguments[-1]).write_text(crescent(*arguments[:-2]).out)
        else:
            crescent(*arguments)

    assert collected("expert", "difficulty") == [tenth / 10 for tenth in range(990, 1000)]
    steps = collected("campaign", "difficulty")
    assert (len(steps), steps) == (50, sorted(steps))
    assert (steps[0], steps[-1]) == (0, 99.9)
    index = json.loads(Path("site/data/index.json").read_bytes())
    assert [each["title_ru"] for each in index["collections"]] == ["Кампания", "Эксперт"]
    short = json.loads(Path("short.json").read_bytes())["deals"]
    assert [deal["number"] for deal in short][:30] == list(range(1, 31))
    assert Path("hard-283.png").exists()
    assert [row["position"] for row in crescent("find", "--where", "withdrawn", "--json").rows] == [
        283
    ]
