import json
from collections import Counter


def withdraw(on_data, *deals):
    return on_data("withdraw --json", *deals).rows


def test_a_stand_in_is_a_won_any_deal_of_the_same_level_while_there_is_one(on_data, exported):
    deals, days = exported()
    left = Counter(deal["level"] for deal in deals.values() if deal["pack"] == "any")
    kept = {}
    for day in list(days)[: left.total()]:
        level = deals[days[day]]["level"]
        (row,) = withdraw(on_data, days[day])
        later, later_days = exported()
        stand_in = later[later_days[day]]
        assert (stand_in["id"], stand_in["date"]) == (row["stand_in"], day)
        assert (stand_in["pack"], stand_in["verdict"]) == ("any", "won")
        assert (stand_in["level"] == level) == (left[level] > 0)
        left[stand_in["level"]] -= 1
        kept[day] = stand_in["id"]
        assert later_days == days | kept
    assert len(set(kept.values())) == 6


def test_a_withdrawn_stand_in_is_replaced_for_good(on_data, exported):
    (first,) = withdraw(on_data, "easy:1")
    withdraw(on_data, first["stand_in"])
    _, days = exported()
    assert days["2027-02-01"] not in (first["id"], first["stand_in"])
    on_data("withdraw --undo", first["stand_in"])
    assert exported()[1] == days


def test_an_export_without_the_any_pack_still_has_its_stand_in(on_data, exported):
    (row,) = withdraw(on_data, "easy:1")
    deals, days = exported("--pack easy")
    assert days["2027-02-01"] == row["stand_in"]
    assert [key for key in deals if deals[key]["pack"] == "any"] == [row["stand_in"]]


def test_an_empty_day_is_filled_by_a_later_night_and_then_stays(on_data, exported):
    withdraw(on_data, *(f"any:{position}" for position in range(1, 7)))
    assert "no stand-in left for 1 deal" in on_data("withdraw hard:1").err
    assert "2027-02-03" not in exported()[1]
    assert on_data("status --calendar 2999-02-01 --json").rows[0]["calendar"]["days_left"] == 2
    on_data("nightly --date 2027-01-06 --deals 4")
    days = exported()[1]
    assert "2027-02-03" in days
    on_data("withdraw --undo", *(f"any:{position}" for position in range(1, 7)))
    assert exported()[1] == days


def test_withdrawals_and_stand_ins_survive_a_new_edition(on_data, exported, data):
    (row,) = withdraw(on_data, "easy:1")
    calibration = json.loads((data / "packs" / "manifest.json").read_text())["calibration"]
    (data / "calibration").mkdir()
    changed = calibration | {"hard": [96.4, 100]}
    (data / "calibration" / "redeals-4-grader-3.json").write_text(json.dumps(changed))
    assert "edition 2" in on_data("regrade").err
    deals, days = exported()
    assert row["id"] not in deals
    assert days["2027-02-01"] == row["stand_in"]
