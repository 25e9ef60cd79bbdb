import json
import re
import shutil

import pytest

from pipeline._export import web_data, web_folder
from tests.export.exported import EARLIER_OUTPUTS, contents, read_json


@pytest.fixture
def refusal(crescent):
    def refusal(out):
        before = contents(out)
        message = crescent("export --format web --out", out, status=2).err
        assert contents(out) == before
        return message

    return refusal


def test_every_deal_and_day_can_be_looked_up_in_small_files(export, monkeypatch):
    monkeypatch.setattr(web_data, "_CHUNK_SIZE", 4)
    monkeypatch.setattr(web_data, "_IDS_A_FILE", 1)
    options = ("--order", "difficulty", "--calendar", "2027-12-20")
    data, whole = export("web", *options) / "data", read_json(export("json", *options))
    index = read_json(data / "index.json")
    assert (index["packs"], index["id_digits"]) == (whole["packs"], 2)
    assert len(list((data / "ids").iterdir())) == 256
    for deal in whole["deals"]:
        pack, number = read_json(data / "ids" / f"{deal['id'][:3]}.json")["deals"][deal["id"]]
        chunk, at = divmod(number - 1, index["chunk_size"])
        assert read_json(data / "packs" / pack / f"{chunk}.json")["deals"][at] == deal
    for date, deal_id in whole["calendar"].items():
        assert read_json(data / "calendar" / f"{date[:7]}.json")["days"][date] == deal_id
    assert index["calendar"] == {"first": "2027-12-20", "last": max(whole["calendar"])}


def test_a_new_export_replaces_the_old_and_keeps_what_the_user_added(export):
    out = export("web", "--calendar", "2027-01-01")
    old_stamp = read_json(out / "data/index.json")["stamp"]
    (out / "CNAME").write_bytes(b"example.org")
    export("web", "--pack", "easy", "--renumber", out=out)
    assert contents(out) == contents(export("web", "--pack", "easy")) | {"CNAME": b"example.org"}
    assert read_json(out / "data/index.json")["stamp"] != old_stamp


@pytest.mark.parametrize("name", ["index.html", "data/index.json", "notes.txt"])
def test_another_folder_is_never_overwritten(refusal, tmp_path, name):
    out = tmp_path / "mine"
    (out / name).parent.mkdir(parents=True)
    (out / name).write_text("[]")
    assert "is not a web export" in refusal(out)
    assert "is a file" in refusal(out / name)


def test_a_users_file_among_the_data_is_not_lost(export, refusal):
    out = export("web")
    (out / "data" / "notes.txt").write_text("mine")
    assert "notes.txt is not part of the export" in refusal(out)


def test_packs_graded_with_another_hint_do_not_go_into_the_game(refusal, tmp_path, monkeypatch):
    monkeypatch.setattr(web_folder, "HINT_VERSION", 99)
    assert "Easy's promise would not hold" in refusal(tmp_path / "site")


def edit_the_game(tmp_path, monkeypatch, comment):
    """As a new release would."""
    site = shutil.copytree(web_folder._SITE, tmp_path / comment)
    for script in site.rglob("*.js"):
        script.write_text(f"{script.read_text(encoding='utf-8')}// {comment}\n", encoding="utf-8")
    monkeypatch.setattr(web_folder, "_SITE", site)


def test_new_scripts_have_new_addresses_and_the_last_ones_stay_for_one_export(
    export, tmp_path, monkeypatch
):
    out, games = export("web"), []
    for release in ("first", "second"):
        edit_the_game(tmp_path, monkeypatch, release)
        export("web", out=out)
        games.append(read_json(out / "data/index.json")["game"])
        needed = re.findall(r'="(\S+\.(?:js|css))"', (out / "index.html").read_text("utf-8"))
        found = {name.split("/")[0] for name in needed if (out / name).exists()}
        assert found == {games[-1], "site.css"}
        assert release in (out / "crescent/crescent.js").read_text()
    assert {folder.name for folder in out.glob("game-*")} == set(games)


def test_a_data_folder_that_is_a_link_stays_one(export, tmp_path):
    out = export("web", "--pack", "easy")
    elsewhere = (out / "data").rename(tmp_path / "elsewhere")
    (out / "data").symlink_to(elsewhere)
    export("web", out=out)
    assert (out / "data").is_symlink()
    assert contents(elsewhere) == contents(export("web") / "data")


@pytest.mark.parametrize("release", [1, 2, 3])
def test_a_site_of_an_earlier_release_is_updated_unless_it_was_edited(
    export, refusal, tmp_path, release
):
    out, index = tmp_path / "old", {"format": "crescent-web", "format_version": 1}
    (out / "data").mkdir(parents=True)
    (out / "data/index.json").write_text(json.dumps(index))
    page = (EARLIER_OUTPUTS / f"release-{release}" / "page").read_bytes()
    (out / "index.html").write_bytes(page.replace(b"<title>", b"<title>My "))
    assert "site.css" in refusal(out)
    (out / "index.html").write_bytes(page)
    export("web", out=out)
    assert "site.css" in (out / "index.html").read_text()


def test_an_edited_page_is_kept_until_its_owner_deletes_it(export, refusal):
    out = export("web")
    page = (out / "index.html").read_bytes()
    for edited in (page.replace(b"</head>", b"<style></style></head>"), page + b"<p>", b"mine"):
        (out / "index.html").write_bytes(edited)
        assert f"Put your styles in {out / 'site.css'}" in refusal(out)
    (out / "index.html").unlink()
    export("web", out=out)
    # Git may change its line ends, which is no edit.
    (out / "index.html").write_bytes(page.replace(b"\n", b"\r\n"))
    assert (export("web", out=out) / "index.html").read_bytes() == page


def test_the_sites_styles_and_icons_are_its_own(export):
    out = export("web")
    own = {"site.css": b"h1 { color: red }", "icon.svg": b"<svg/>"}
    expected = contents(out) | own
    for name, content in own.items():
        (out / name).write_bytes(content)
    assert contents(export("web", out=out)) == expected
    # The service worker answers from its cache for each file of this list.
    assert b"site.css" not in re.search(rb'\["game-.*', expected["crescent-offline.js"])[0]


def test_a_repository_or_a_fresh_disk_counts_as_empty(export, tmp_path):
    for name in (".git", "lost+found"):
        (tmp_path / "site" / name).mkdir(parents=True)
        (tmp_path / "site" / name / "file").write_bytes(b"mine")
    own = contents(tmp_path / "site")
    assert contents(export("web", out=tmp_path / "site")) == contents(export("web")) | own


def test_results_are_collected_until_an_empty_address_ends_that(export):
    out = export("web", "--results-url", "https://example.org:8443/log?site=1")
    assert read_json(out / "data/index.json")["results_url"].endswith("/log?site=1")
    assert "connect-src 'self' https://example.org:8443\"" in (out / "index.html").read_text()
    collecting = contents(out)
    assert contents(export("web", out=out)) == collecting
    (out / "data/index.json").write_bytes(b"")
    assert contents(export("web", out=out)) == collecting
    export("web", "--results-url", "", out=out)
    assert read_json(out / "data/index.json")["results_url"] is None
    assert "connect-src" not in (out / "index.html").read_text()
