"""The report as one HTML page that needs no other file."""

import shlex
from base64 import b64encode
from collections.abc import Mapping, Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline._drawing.faces import pile_faces
from pipeline._drawing.links import LOCAL_SITE, game_link
from pipeline._grading.levels import ANY, FEWEST_TO_TELL, LEVELS, PROMISES, RATE_CONFIDENCE
from pipeline._grading.roster import PLAYERS
from pipeline._phrases import counted, percent
from pipeline._statistics import rate_interval

from . import labels
from .deal_lists import DealList, shortened
from .drift import FALSE_ALARM_RATE
from .schema import Summary

MOST_BYTES = 4_500_000


def render_page(
    summary: Summary, charts: Mapping[str, bytes], lists: Sequence[DealList], site: str
) -> bytes:
    """The table of deals gives up rows until the page is small enough."""
    embedded = {name: b64encode(content).decode() for name, content in charts.items()}
    environment = _environment()
    environment.globals["charts"] = embedded
    template = environment.get_template("report.html")
    while True:
        page = template.render(summary, lists=lists, site=site).encode()
        rows = sum(len(each.rows) for each in lists)
        if len(page) <= MOST_BYTES or not rows:
            return page
        lists = shortened(lists, int(0.95 * rows * MOST_BYTES / len(page)))


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        percent=percent,
        interval=labels.interval,
        counted=counted,
        grouped="{:,}".format,
        shell_words=shlex.join,
        pile_faces=pile_faces,
    )
    environment.globals.update(
        labels=labels,
        LEVELS=LEVELS,
        rate_interval=rate_interval,
        ANY=ANY,
        PROMISES=PROMISES,
        PLAYERS=PLAYERS,
        RATE_CONFIDENCE=RATE_CONFIDENCE,
        FALSE_ALARM_RATE=FALSE_ALARM_RATE,
        FEWEST_TO_TELL=FEWEST_TO_TELL,
        LOCAL_SITE=LOCAL_SITE,
        game_link=game_link,
    )
    return environment
