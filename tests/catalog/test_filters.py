import polars as pl
import pytest

from crescent_core import InputError
from pipeline._catalog.filters import MAX_TERMS, read_condition, read_order

DEALS = pl.DataFrame({"name": ["from home", "it's", None], "difficulty": [1.0, 50.0, 99.0]})


@pytest.mark.parametrize(
    ("sql", "kept"),
    [
        ("name = 'from home' OR name = 'it''s'", [1, 50]),
        ("name IS DISTINCT FROM 'select'", [1, 50, 99]),
        ("difficulty >= quantile_cont(difficulty, 0.5)", [50, 99]),
        pytest.param("difficulty" + "+1" * (MAX_TERMS - 2) + ">200", [50, 99], id="longest"),
        pytest.param(f"difficulty IN {tuple(range(5000))}", [1, 50, 99], id="long list"),
        pytest.param(" OR ".join(["abs(difficulty) BETWEEN 1 AND 2"] * 20), [1], id="siblings"),
        ("name IS NULL -- never imported", [99]),
    ],
)
def test_conditions(sql, kept):
    assert DEALS.filter(read_condition(sql, DEALS.schema))["difficulty"].to_list() == kept


@pytest.mark.parametrize(
    "sql",
    [
        "name IN (SELECT name FROM read_csv('other.csv'))",
        "EXISTS (sElEcT 1 fRoM \"read_parquet\"('other.parquet'))",
        "name IN (FROM read_json('other.json'))",
        "true /* ' */ AND name IN (SELECT name FROM read_csv('other.csv')) /* ' */",
        "name = E'\\'' OR name IN (SELECT name FROM read_csv($$other.csv$$)) OR name = ''",
        "name = $$'$$ OR name IN (SELECT name FROM read_csv($$other.csv$$)) OR name = $$'$$",
    ],
)
def test_a_subquery_never_reaches_polars(sql, monkeypatch):
    monkeypatch.setattr(pl, "sql_expr", pytest.fail)
    with pytest.raises(InputError, match="nothing but the deals"):
        read_condition(sql, DEALS.schema)


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("dificulty > 1", r"Did you mean difficulty\? The columns are name, difficulty\."),
        ('name = "home"', "single quotes"),
        ("difficulty", "true or false"),
        ("difficulty >", "--where: "),
        ("name > 1", "--where: cannot compare"),
        ("read_csv('other.csv')", "unsupported function"),
        ("true; DROP TABLE deals", "--where: "),
        ("", "--where: "),
        ("name = '\udcff'", "--where: "),
        pytest.param("true" + " OR true" * 10_000, "at most", id="too long"),
        pytest.param("difficulty" + " BETWEEN 1 AND 2" * 7, "6 deep", id="chain"),
        pytest.param("(" * 7 + "difficulty" + " BETWEEN 1 AND 2)" * 7, "6 deep", id="brackets"),
        pytest.param("nullif(" * 7 + "difficulty" + ", 1)" * 7 + " > 1", "6 deep", id="calls"),
    ],
)
def test_a_wrong_condition_is_explained(sql, cause):
    with pytest.raises(InputError, match=cause):
        read_condition(sql, DEALS.schema)


def test_orders():
    for text in ("-difficulty,name", "difficulty DESC, name asc", "difficulty:desc,+name,name"):
        assert read_order(text, DEALS.schema) == [("difficulty", True), ("name", False)]
    for text in ("size", "", "name,", "name + 1"):
        with pytest.raises(InputError, match="The columns are name, difficulty"):
            read_order(text, DEALS.schema)
