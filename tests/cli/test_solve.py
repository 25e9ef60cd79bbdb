from tests.cli.running import crescent, wins


def test_solve_answers_in_the_order_of_the_input(grades):
    boards = [row["board"] for row in grades[:6]]
    rows = crescent("solve", "-", "--json", stdin="\n".join(boards)).rows
    assert [row["board"] for row in rows] == boards
    won = [row for row in rows if row["verdict"] == "won"]
    assert won
    assert all(wins(row["board"], row["solution"]) and row["nodes"] > 0 for row in won)
    readable = crescent("solve", won[0]["board"]).out
    assert readable.startswith(f"{won[0]['id']}: won in ")
    assert won[0]["solution"] in readable


def test_a_spent_budget_is_unknown(hints_win):
    (row,) = crescent("solve", hints_win["board"], "--nodes", 1, "--json").rows
    assert (row["verdict"], row["solution"]) == ("unknown", None)
