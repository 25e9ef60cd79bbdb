"""What players see: the id at each number, such as hard:3, and on each date."""

from pathlib import Path

import pipeline
from tests.export.exported import read_json, read_rows


def published(site="site"):
    """Of a web export, read as the game reads it."""
    data = Path(site, "data")
    index = read_json(data / "index.json")
    names = {pack: pack for pack in index["packs"]}
    names |= {each["key"]: each["name"] for each in index.get("collections", ())}
    at = {
        (chunk.parent.name, deal["number"]): deal["id"]
        for chunk in data.glob("packs/*/*.json")
        for deal in read_json(chunk)["deals"]
    }
    dates = {}
    for month in sorted(data.glob("calendar/*")):
        dates |= read_json(month)["days"]
    for deal in dates.values():
        key, number = read_json(data / f"ids/{deal[: 1 + index['id_digits']]}.json")["deals"][deal]
        assert at[key, number] == deal
    return {f"{names[key]}:{n}": deal for (key, n), deal in at.items() if key in names}, dates


def exported(out, form):
    """Numbers and dates together, of an export in any format."""
    if form == "web":
        numbers, dates = published(out)
        assert dates == dates_in(read_rows(out, form))
        return numbers | dates
    rows = read_rows(out, form)
    if form == "json":
        assert (read_json(out)["calendar"] or {}) == dates_in(rows)
    numbered = [row for row in rows if row["collection"] != "stand-ins"]
    numbers = {f"{row['collection'] or row['pack']}:{row['number']}": row["id"] for row in numbered}
    return numbers | dates_in(rows)


def lineup(data):
    """The folder's own numbers in its packs, and its dates, without the withdrawn deals."""
    return seen_in(pipeline.scan(data).collect().to_dicts())


def seen_in(rows):
    rows = [row for row in rows if not row["withdrawn"]]
    numbers = {f"{row['pack']}:{row['number']}": row["id"] for row in rows if row["number"]}
    return numbers | dates_in(rows)


def dates_in(rows):
    dated = [(row["date"], row["id"]) for row in rows if row["date"]]
    assert len(dict(dated)) == len(dated)
    return dict(sorted(dated))


def days_of(seen):
    return {name: deal for name, deal in seen.items() if ":" not in name}
