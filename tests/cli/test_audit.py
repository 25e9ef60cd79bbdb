import pytest

from pipeline._grading.audit import judge
from tests.cli.running import crescent


def claims(*pairs):
    return "board,level\n" + "\n".join(f"{row['board']},{level}" for row, level in pairs)


@pytest.mark.parametrize(
    ("level", "verdict", "hint_won", "promise"),
    [
        ("easy", "won", True, "kept"),
        ("easy", "won", False, "broken"),
        ("easy", "unknown", False, "broken"),
        ("medium", "won", True, "kept"),
        ("medium", "won", False, "kept"),
        ("medium", "unwinnable", False, "broken"),
        ("medium", "unknown", False, "unconfirmed"),
        ("hard", "won", False, "kept"),
        ("hard", "won", True, "broken"),
        ("hard", "unwinnable", False, "broken"),
        ("hard", "unknown", False, "unconfirmed"),
        ("any", "unwinnable", False, "kept"),
    ],
)
def test_what_one_deal_owes_its_level(level, verdict, hint_won, promise):
    assert judge(level, verdict, hint_won).promise == promise


def test_only_broken_promises_are_listed(hints_win, hints_lose):
    kept = claims((hints_win, "Лёгкий"), (hints_lose, "HARD"))
    assert crescent("audit", "-", stdin=kept).out == (
        "Promises of 2 deals: 2 kept, 0 broken, 0 unconfirmed.\n"
    )
    broken = claims((hints_win, "easy"), (hints_lose, "easy"), (hints_win, "hard"))
    first, second, _ = crescent("audit", "-", stdin=broken, status=1).out.splitlines()
    assert f"line 3: {hints_lose['id']} is called easy, but hints alone do not win it" in first
    assert f"line 4: {hints_win['id']} is called hard, but hints alone win it" in second
    rows = crescent("audit", "-", "--json", stdin=broken, status=1).rows
    assert [row["promise"] for row in rows] == ["kept", "broken", "broken"]


def test_mediums_rate_breaks_only_on_enough_different_deals(grades):
    winners = [(row, "medium") for row in grades if row["hint_won"]][:8]
    assert len(winners) == 8
    assert "too few deals to tell" in crescent("audit", "-", stdin=claims(*winners[:1] * 8)).out
    assert "rate is broken" in crescent("audit", "-", stdin=claims(*winners), status=1).out


def test_deals_without_levels_are_refused(hints_win):
    assert (
        "line 1: the deal has no level"
        in crescent("audit", "-", stdin=hints_win["board"], status=2).err
    )
