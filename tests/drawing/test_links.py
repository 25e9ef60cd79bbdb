import pytest

from crescent_core import InputError
from pipeline._drawing.links import game_link, results_address, web_address


@pytest.mark.parametrize(
    ("site", "page"),
    [
        ("https://example.org", "https://example.org/index.html"),
        ("https://example.org/play/#old", "https://example.org/play/index.html"),
        ("HTTP://example.org:81/a.html?x=1", "http://example.org:81/a.html?x=1"),
        ('https://пример.рф/"><b>', "https://xn--e1afmkfd.xn--p1ai/%22%3E%3Cb%3E/index.html"),
    ],
)
def test_a_site_is_a_folder_or_a_page(site, page):
    link = game_link(web_address("--site", site), {"id": "d1", "pack": "easy"})
    assert link == f"{page}#deal=d1"


@pytest.mark.parametrize(
    "text",
    [
        "example.org",
        "javascript:1",
        "//example.org",
        "http://a;b",
        "http://a:99999",
        "http://[",
    ],
)
def test_other_addresses_are_refused(text):
    with pytest.raises(InputError, match="takes an address like"):
        results_address(text)


def test_an_empty_address_ends_the_results_but_names_no_site():
    assert results_address("") == ""
    with pytest.raises(InputError, match="takes an address like"):
        web_address("--site", "")
