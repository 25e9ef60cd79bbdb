"""The report as one HTML page that needs no other file."""

from base64 import b64encode
from collections.abc import Mapping

from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline._drawing.faces import pile_faces
from pipeline._grading.levels import ANY, LEVELS, PROMISES, RATE_CONFIDENCE
from pipeline._grading.roster import PLAYERS
from pipeline._phrases import counted, percent
from pipeline._statistics import rate_interval

from . import labels
from .drift import FALSE_ALARM_RATE
from .schema import Summary


def render_page(summary: Summary, charts: Mapping[str, bytes]) -> str:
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
        embedded=lambda name: "data:image/svg+xml;base64," + b64encode(charts[name]).decode(),
    )
    return environment.get_template("report.html").render(summary)
