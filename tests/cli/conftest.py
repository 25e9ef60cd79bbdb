import pytest

from crescent_core.deals import deal
from tests.cli.running import crescent


@pytest.fixture(scope="session")
def grades():
    """What `grade --json` says of the first deals of the stream that the shared store holds."""
    boards = "\n".join(deal(1, number) for number in range(1, 21))
    return crescent("grade", "-", "--json", stdin=boards).rows


@pytest.fixture(scope="session")
def hints_win(grades):
    return next(row for row in grades if row["hint_won"])


@pytest.fixture(scope="session")
def hints_lose(grades):
    """A deal that the hints lose and the solver wins at little cost."""
    lost = (row for row in grades if row["verdict"] == "won" and not row["hint_won"])
    return min(lost, key=lambda row: row["nodes"])
