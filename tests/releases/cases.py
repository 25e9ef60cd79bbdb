"""The folders that earlier releases made, and what those releases recorded of them."""

import json
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
NAMES = sorted(str(path.parent.relative_to(HERE)) for path in HERE.glob("*/*/expected.json"))
SITES = [name for name in NAMES if name.endswith("/site")]
KILLED = [name for name in NAMES if "/killed-" in name]
WHOLE = [name for name in NAMES if name not in KILLED]


class Case(NamedTuple):
    path: Path
    expected: dict

    @classmethod
    def named(cls, name):
        return cls(HERE / name, json.loads((HERE / name / "expected.json").read_text()))

    def copy_to(self, data):
        return shutil.copytree(self.path / "data", data)

    @property
    def hint(self):
        """The option that the commands which grade need in this folder, if any."""
        if "hint_command" not in self.expected:
            return []
        program, script = self.expected["hint_command"].split()
        return ["--hint-command", shlex.join([program, str(HERE.parents[1] / script)])]


def rows_of(table):
    return [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]


def export_as(recorded, crescent, data):
    """Export with the recorded options, and give the result in the form of the record."""
    out = data.with_name("export.json")
    out.unlink(missing_ok=True)
    crescent("export --format json --out", out, *recorded["options"], data=data)
    document = json.loads(out.read_text())
    return recorded | {
        "rows": [[deal.get(name) for name in recorded["columns"]] for deal in document["deals"]],
        "calendar": document["calendar"],
        "collections": document.get("collections", []),
    }
