"""The report as one HTML page that needs no other file, and its charts as SVG."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline._drawing.cards import pile_faces
from pipeline._drawing.links import LOCAL_SITE, game_link
from pipeline._grading import levels
from pipeline._grading.deals import Row
from pipeline._grading.measurements import PLAYERS
from pipeline._messages import counted, percent
from pipeline._store.folder import Folder

from . import labels, listing
from .drift import FALSE_ALARM_RATE

MOST_BYTES = 4_500_000

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters.update(
    percent=percent,
    interval=labels.interval,
    counted=counted,
    grouped="{:,}".format,
    pile_faces=pile_faces,
)
_TEMPLATES.globals.update(
    labels=labels,
    levels=levels,
    game_link=game_link,
    PLAYERS=PLAYERS,
    LOCAL_SITE=LOCAL_SITE,
    FALSE_ALARM_RATE=FALSE_ALARM_RATE,
)


def render(template: str, summary: Row, **more: object) -> bytes:
    return _TEMPLATES.get_template(template).render(summary, **more).encode()


def render_page(folder: Folder, summary: Row, site: str) -> bytes:
    """Long names make long rows, so the lists give up rows until the page is small enough."""
    lists = listing.deal_lists(folder, site)
    shown = summary | {
        "examples": listing.examples(folder, lists),
        "withdrawals": listing.latest_withdrawals(folder),
    }
    while True:
        page = render("report.html", shown, folder=folder, lists=lists, site=site)
        if len(page) <= MOST_BYTES or not any(each["rows"] for each in lists):
            return page
        for each in lists:
            del each["rows"][len(each["rows"]) // 2 :]
