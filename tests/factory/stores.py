"""Looking at a data folder from outside, and changing it behind the product's back."""

import json
import shutil

import pipeline
from tests.support.stored_rows import pack_rows

BUILD = "build --deals 8"
NIGHT = "nightly --date 2027-01-05 --deals 4"
NEXT_NIGHT = "nightly --date 2027-01-06 --deals 4"
REGENERATE = "build --regenerate --seed 2 --deals 8"
MOVE_HARD = "calibrate --band hard=90..96"
"""No deal of the usual Hard lies in this band, so `regrade` then makes a new edition."""
LINEUP = "--order difficulty --calendar 2027-01-04"


def manifest(data):
    return json.loads((data / "packs" / "manifest.json").read_text())


def sources(data):
    return [release["source"] for release in manifest(data)["releases"]]


def id_at(data, pack, position):
    return pack_rows(data)[pack][position - 1]["id"]


def seen(data):
    """All that a reader learns of the folder's deals."""
    return pipeline.scan(data).collect().sort("id").to_dicts()


def file_bytes(folder):
    """Without the lock and the unfinished work, on which nothing that is published depends."""
    files = {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}
    return {
        name: path.read_bytes()
        for name, path in files.items()
        if not name.startswith((".lock", "work/"))
    }


def only_appended(before, data):
    after = pack_rows(data)
    return all(after[pack][: len(rows)] == rows for pack, rows in before.items())


def clone_of(data, name="clone"):
    """As Git would give it: `packs` and nothing else."""
    return shutil.copytree(data / "packs", data.with_name(name) / "packs").parent


def copy_over(source, target):
    shutil.copytree(source, target, dirs_exist_ok=True)


def keep_packs_only(data):
    for path in data.iterdir():
        if path.is_dir() and path.name != "packs":
            shutil.rmtree(path)


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def flip_a_bit(path):
    """In a JSON file, that of a letter: the white space has no part in the checksum."""
    content = bytearray(path.read_bytes())
    middle = len(content) // 2
    content[content.index(b"e", middle) if path.suffix == ".json" else middle] ^= 1
    path.write_bytes(content)
