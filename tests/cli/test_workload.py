from crescent_core.deals import deal
from pipeline._jobs import processes
from tests.cli.running import LINES, crescent


def test_two_workers_give_the_same_rows():
    boards = "\n".join(deal(1, number) for number in range(1, 11))
    one, two = (crescent("play", "-", "--json", "--jobs", jobs, stdin=boards) for jobs in (1, 2))
    assert len(one.rows) == 10
    assert one.rows == two.rows


def test_a_handful_of_deals_starts_no_workers(monkeypatch):
    monkeypatch.setattr(processes, "Parallel", None)
    assert len(crescent("play", "-", "--json", "--jobs", 2, stdin=LINES).rows) == 3
