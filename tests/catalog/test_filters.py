import polars as pl
import pytest

from crescent_core import InputError
from pipeline._catalog.filters import MAX_TERMS, read_condition, read_order

DEALS = pl.DataFrame({"name": ["from home", "it's", None], "difficulty": [1.0, 50.0, 99.0]})


@pytest.fixture(autouse=True)
def _little_memory(monkeypatch):
    monkeypatch.setattr("pipeline._catalog.filters.MAX_MEMORY", 300_000_000)


def read(sql):
    return read_condition(sql, DEALS.schema, DEALS.lazy())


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
        ("name = 'a\\' OR \"name\" = E'it\\'s' /* ' */ OR name = $$select$$", [50]),
        ("CAST(difficulty AS integer) % 2 = 0 OR difficulty::int >=-5 AND name ~* '^F'", [1, 50]),
        ("lpad(name, length(name) + 1, '-') = replace('_it''s', '_', '-')", [50]),
        ("count(*) FILTER (WHERE difficulty::int32 > 10) = 2", [1, 50, 99]),
        ("rank() OVER (ORDER BY difficulty DESC) = 1", [99]),
        ("string_agg(DISTINCT name, ',' ORDER BY name) LIKE name || '%'", [1]),
        ("array_length(list_filter(string_to_array(name, ' '), lambda w: w > 'g')) = 1", [1, 50]),
    ],
)
def test_conditions(sql, kept):
    assert DEALS.filter(read(sql))["difficulty"].to_list() == kept


@pytest.mark.parametrize(
    "sql",
    [
        "name IN (SELECT name FROM read_csv('other.csv'))",
        "1 = (sElEcT 1 fRoM \"read_parquet\"('other.parquet'))",
        "name IN (FROM read_json('other.json'))",
        "name IN (VALUES ('x') UNION DISTINCT FROM read_csv('other.csv'))",
        "name IN (ALL DISTINCT FROM 'other.csv')",
        "true /* ' */ AND name IN (SELECT name FROM read_csv('other.csv')) /* ' */",
        "name = E'\\'' OR name IN (SELECT name FROM read_csv($$other.csv$$)) OR name = ''",
        "name = $$'$$ OR name IN (SELECT name FROM read_csv($$other.csv$$)) OR name = $$'$$",
    ],
)
def test_a_subquery_never_reaches_polars(sql, monkeypatch):
    monkeypatch.setattr(pl, "sql_expr", pytest.fail)
    with pytest.raises(InputError, match="nothing but the deals"):
        read(sql)


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("dificulty > 1", r"Did you mean difficulty\? The columns are name, difficulty\."),
        ('name = "home"', "single quotes"),
        ("difficulty", "true or false"),
        ("difficulty >", "--where: "),
        ("name > 1", "--where: cannot compare"),
        ("read_csv('other.csv')", "unsupported function"),
        ("name IN (TABLE other)", "no column 'TABLE'"),
        ("lpad(name, 1e9, 'x') = ''", "too much text"),
        ("repeat(name, CAST(difficulty AS int) * 100000000) = ''", "too much text"),
        ("array_length(range(1e10)) = 1", "too much text"),
        pytest.param(
            "replace(" * 4 + "name" + f", 'o', '{'o' * 500}')" * 4 + "= ''", "too much", id="o"
        ),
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
        read(sql)


def test_the_moves_of_many_long_solutions_can_be_counted():
    deals = pl.DataFrame({"solution": ["12>13 " * 300 + "R"] * 5_000})
    sql = "array_length(string_to_array(solution, ' ')) = 301"
    assert len(deals.filter(read_condition(sql, deals.schema, deals.lazy()))) == 5_000


def test_orders():
    for text in ("-difficulty,name", "difficulty DESC, name asc", "difficulty:desc,+name,name"):
        assert read_order(text, DEALS.schema) == [("difficulty", True), ("name", False)]
    for text in ("size", "", "name,", "name + 1"):
        with pytest.raises(InputError, match="The columns are name, difficulty"):
            read_order(text, DEALS.schema)
