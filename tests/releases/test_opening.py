"""Every earlier release's folder opens whole, before its upgrade and after it."""

import json

import pytest

import pipeline
from tests.factory.stores import NIGHT, clone_of, copy_over, file_bytes, manifest, seen
from tests.releases.cases import KILLED, NAMES, SITES, WHOLE, Case, export_as, rows_of

EXPORTS = [
    (name, export) for name in NAMES for export in Case.named(name).expected["exports"] or ()
]


def stored(data, columns=("id", "source", "serial", "name", "verdict", "level", "difficulty")):
    return sorted(map(list, pipeline.scan(data).select(columns).collect().rows()))


def first_in_play(data):
    return next(row["id"] for row in seen(data) if not row["withdrawn"])


def withdrawn(data):
    return {row["id"] for row in seen(data) if row["withdrawn"]}


@pytest.mark.parametrize("name", WHOLE)
def test_every_deal_and_withdrawal_is_there_and_stays_through_the_upgrade(crescent, data, name):
    case = Case.named(name)
    case.copy_to(data)
    deals = sorted(case.expected["stored"]["rows"])
    if name == "format-1/deepened":  # Of a deal's two rows, the published one counts.
        next(row for row in deals if row[2] == 4)[4:] = "unknown", None, None
    out = {row["id"] for row in rows_of(case.expected["withdrawals"])} & {row[0] for row in deals}
    assert (stored(data), withdrawn(data)) == (deals, out)
    before, editions = seen(data), file_bytes(data / "editions")
    assert "Upgrading" in crescent("collect mine", first_in_play(data)).err
    assert manifest(data)["format_version"] == 4
    assert seen(data) == seen(clone_of(data)) == before
    assert file_bytes(data / "editions") == editions
    if not case.hint:  # Starting a site's hint takes seconds.
        crescent("verify")


@pytest.mark.parametrize(("name", "export"), EXPORTS)
def test_every_export_is_the_one_that_the_release_gave(crescent, data, name, export):
    case = Case.named(name)
    recorded = case.expected["exports"][export]
    assert export_as(recorded, crescent, case.copy_to(data)) == recorded


@pytest.mark.parametrize("name", SITES)
def test_an_upgrade_before_the_first_export_changes_nothing_in_it(crescent, data, name):
    case = Case.named(name)
    crescent("collect mine", first_in_play(case.copy_to(data)))
    recorded = case.expected["exports"][case.expected["usual"]]
    assert export_as(recorded, crescent, data) == recorded
    assert export_as(recorded | {"options": []}, crescent, data)["rows"] == recorded["rows"]


@pytest.mark.parametrize("name", [*SITES, "format-3/killed-publishing"])
def test_a_command_that_only_looks_changes_no_file(crescent, data, tmp_path, name):
    Case.named(name).copy_to(data)
    before = file_bytes(data), sorted(data.rglob("*"))
    for line in ("find", "show hard:1", "verify", "status --no-drift"):
        crescent(line, status=None if "killed" in name else 0)
    crescent("export --format csv --out", tmp_path / "deals.csv")
    assert list(pipeline.read_pack("easy", data))
    assert (file_bytes(data), sorted(data.rglob("*"))) == before


@pytest.mark.parametrize("name", SITES[1:])
def test_reasons_and_ratings_survive(crescent, data, name):
    case = Case.named(name)
    case.copy_to(data)
    crescent(NIGHT)
    lines = crescent("find --withdrawn --json").out.splitlines()
    found = {row["id"]: row for row in map(json.loads, lines)}
    rated = [row for row in rows_of(case.expected["exports"]["default"]) if row["rating"]]
    assert rated
    assert [found[row["id"]]["rating"] for row in rated] == [row["rating"] for row in rated]
    for row in rows_of(case.expected["withdrawals"]):
        if row["reason"] and not row["night"]:
            assert row["reason"] in crescent("show", row["id"]).out
    out = withdrawn(data)
    crescent("withdraw --undo --night 2026-12-02")
    by_night = {row["id"] for row in rows_of(case.expected["withdrawals"]) if row["night"]}
    assert out - withdrawn(data) == by_night


@pytest.mark.parametrize("name", KILLED)
def test_a_killed_run_is_finished_by_the_same_command(crescent, data, name):
    case = Case.named(name)
    case.copy_to(data)
    finished = case.expected["finished"]
    is_exact = name.startswith("format-3") or name.endswith("publishing")
    smaller = ["--deals", 8] if name.endswith("grading") and not is_exact else []
    crescent(case.expected["killed"], *smaller)
    crescent("verify")
    if is_exact:
        assert stored(data) == sorted(finished["stored"]["rows"])
        for recorded in finished["exports"].values():
            assert export_as(recorded, crescent, data) == recorded
    else:  # Their graders are gone, so the levels get other deals. Any is the same shuffles.
        (recorded,) = finished["exports"].values()
        any_pack = [row["id"] for row in rows_of(recorded) if row["pack"] == "any"]
        assert [row["id"] for row in pipeline.read_pack("any", data)] == any_pack[
            : 4 if smaller else 2
        ]
        assert manifest(data)["calibration"]["plain"]


@pytest.mark.parametrize("name", ["format-1/killed-first-build", "format-3/killed-grading"])
def test_or_by_the_next_night(crescent, data, name):
    Case.named(name).copy_to(data)
    *_, last_but_one, last = crescent(f"{NIGHT} --json").json["released"]
    assert (last_but_one, last) in [
        (source, "night-2027-01-05") for source in ("seed-7", "night-2026-12-01")
    ]


@pytest.mark.parametrize("name", ["format-1/killed-regenerating", "format-3/killed-regenerating"])
def test_no_night_finishes_a_killed_regeneration(crescent, data, name):
    before = stored(Case.named(name).copy_to(data))
    assert crescent(f"{NIGHT} --json").json["released"] == ["night-2027-01-05"]
    assert all(row in stored(data) for row in before)


@pytest.mark.parametrize("name", SITES)
def test_a_backup_from_before_the_upgrade_needs_no_repair(crescent, data, name):
    case = Case.named(name)
    case.copy_to(data)
    crescent(NIGHT)
    deals, packs = seen(data), file_bytes(data / "packs")
    for backup in ("data", "earlier"):
        copy_over(case.path / backup, data)
        assert seen(data) == deals
        crescent("verify")
        assert "already published" in crescent(NIGHT).err
        assert file_bytes(data / "packs") == packs


@pytest.mark.parametrize("name", SITES[1:])
def test_nor_does_one_that_came_before_the_upgrade(crescent, data, name):
    case = Case.named(name)
    deals = seen(case.copy_to(data))
    copy_over(case.path / "earlier", data)
    assert seen(data) == deals
    crescent(NIGHT)
    assert [row for row in seen(data) if row["source"] != "night-2027-01-05"] == deals


@pytest.mark.parametrize("name", SITES)
@pytest.mark.parametrize("both_upgrade", [True, False])
def test_a_clone_that_upgrades_agrees_with_its_origin_and_costs_it_no_deal(
    crescent, data, name, both_upgrade
):
    clone = clone_of(Case.named(name).copy_to(data))
    deals = {row["id"] for row in seen(data)}
    for folder in [clone, data] if both_upgrade else [clone]:
        crescent(NIGHT, data=folder)
    copy_over(clone / "packs", data / "packs")
    assert "already published" in crescent(NIGHT).err
    assert deals < {row["id"] for row in seen(data)}
    copy_over(data / "packs", clone / "packs")
    assert seen(clone) == seen(data)
    crescent("verify", data=clone)


@pytest.mark.parametrize("name", SITES)
def test_a_state_that_the_upgrade_never_saw_is_refused(crescent, data, name):
    case = Case.named(name)
    copy_over(case.path / "earlier", data)
    crescent(NIGHT)
    copy_over(case.path / "data" / "packs", data / "packs")
    before = file_bytes(data)
    for line in (NIGHT, "verify --repair", "find"):
        refusal = crescent(line, status=1)
        assert "two histories" in refusal.err
        assert "night-2026-12-03" in refusal.err
    assert file_bytes(data) == before


def test_a_reader_keeps_its_rows_while_the_folder_is_upgraded(crescent, data):
    before = pipeline.scan(Case.named("format-3/site").copy_to(data))
    rows = before.collect()
    crescent(NIGHT)
    assert before.collect().equals(rows)
