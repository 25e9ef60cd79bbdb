"""The manual's examples run as they are printed, but with fewer deals, and its links resolve."""

import doctest
import itertools
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pipeline
from tests.cli.running import crescent
from tests.support.commands import try_few_deals

ROOT = Path(__file__).parents[1]
PAGES = {page.stem: page for page in [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]}

# Setting up is what CI does, and a fit takes minutes. tests/site runs run-a-site.md.
NOT_RUN = re.compile("^(make|source) |--redeals 5")
FEWER = {"per-level": 2, "count": 3, "deals": 4, "ramp": 5}


def commands(page):
    text = "".join(re.findall(r"^```sh\n(.*?)^```", PAGES[page].read_text("utf-8"), re.M | re.S))
    return text.replace("\\\n", "").splitlines()


def run_line(line):
    for option, number in FEWER.items():
        line = re.sub(rf"--{option} \d+", f"--{option} {number}", line)
    words, out = shlex.split(line, comments=True), ""
    target = words[-1] if words[-2] == ">" else None
    for is_pipe, stage in itertools.groupby(words[:-2] if target else words, "|".__eq__):
        program, *arguments = stage
        if program == "crescent":
            out = crescent(*arguments, stdin=out).out
        elif program == "python":
            out = subprocess.check_output([sys.executable, *arguments], text=True)
        elif not is_pipe:
            subprocess.run([program, *arguments], check=True)
    if target:
        Path(target).write_text(out)
    return out


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """Runs a page's commands as in a fresh clone, and returns what they printed."""

    def stop(_server):
        raise KeyboardInterrupt

    def run_page(page, data=ROOT / "data"):
        shutil.copytree(data, "data")
        lines = [line for line in commands(page) if not NOT_RUN.search(line)]
        return "".join(map(run_line, lines))

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("socketserver.BaseServer.serve_forever", stop)
    Path("examples").symlink_to(ROOT / "examples")
    Path("crescent.toml").write_text("jobs = 1\nport = 0\n")
    return run_page


def test_get_packs(follow):
    printed = follow("get-packs")
    assert set(json.loads(Path("deals.json").read_bytes())["packs"].values()) == {1000}
    assert len(Path("mine.csv").read_text().splitlines()) == 1 + 4 * FEWER["per-level"]
    assert Path("mine-report/index.html").exists() and "clearly Hard" in printed


def test_design_levels(follow):
    follow("design-levels")
    lists = json.loads(Path("climb-site/data/index.json").read_bytes())["collections"]
    assert {each["name"]: each["count"] for each in lists} == {"climb": FEWER["ramp"], "short": 32}
    steps = [row["difficulty"] for row in pipeline.read_pack("climb", "drafts")]
    assert steps == sorted(steps) and steps[-1] - steps[0] > 50
    gentler = [row for row in pipeline.read_pack("hard", "drafts") if row["position"] > 1000]
    assert gentler and all(90 <= row["difficulty"] <= 97 for row in gentler)
    assert len(list(pipeline.read_pack("master", "drafts"))) == FEWER["per-level"]
    assert Path("deal.png").exists()


def test_tune_levels(follow):
    printed = follow("tune-levels")
    harder = [row for row in pipeline.read_pack("medium", "trial") if row["position"] > 1000]
    assert harder and all(93.3 <= row["difficulty"] <= 96.5 for row in harder)
    assert any(row["id"] in printed for row in harder)


def test_the_readme(follow):
    assert "http://127.0.0.1" in follow("README")


def test_build_a_frontend(follow):
    follow("build-a-frontend")
    assert Path("site/index.html").exists() and Path("site/crescent/crescent.js").exists()


@pytest.mark.parametrize(
    ("page", "result"),
    [
        ("export", "easy.csv"),
        ("input", "deals.txt"),
        ("levels", "unweighted/packs/easy.parquet"),
        ("own-hint", "own-report/index.html"),
        ("report", "report/compare.json"),
    ],
)
def test_a_reference_page(follow, built, monkeypatch, page, result):
    try_few_deals(monkeypatch)
    follow(page, built.data)
    assert Path(result).exists()


def test_the_python_examples(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    page = str(PAGES["python"])
    failed, attempted = doctest.testfile(page, module_relative=False, encoding="utf-8")
    assert (failed, attempted > 10) == (0, True)


def test_the_make_targets_exist():
    text = "".join(page.read_text("utf-8") for page in PAGES.values())
    named = set(re.findall(r"(?:```sh\n|\n(?=.*#)|`)make ([a-z-]+)", text))
    targets = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text("utf-8"), re.M)
    assert {"packs", "test"} <= named <= set(targets)


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_source_points_to_real_pages():
    sources = [*ROOT.glob("crescent_core/**/*"), *ROOT.glob("pipeline/**/*")]
    texts = (path.read_text("utf-8") for path in sources if path.suffix in (".py", ".js", ".html"))
    named = {name for text in texts for name in re.findall(r"docs/([\w-]+)\.md", text)}
    assert named <= PAGES.keys()
