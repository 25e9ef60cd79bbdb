"""Which hint a folder's promises are about: Crescent's, or a site's, known by its fingerprint."""

from crescent_core.hints import HINT_VERSION

SITE_HINT_VERSION = 1000
"""Every site's hint has this version, which Crescent's own will never reach."""

Fingerprint = str | None
"""None stands for Crescent's hint."""


def fingerprint_of(hint: object) -> Fingerprint:
    return getattr(hint, "fingerprint", None)


def version_of(fingerprint: Fingerprint) -> int:
    return SITE_HINT_VERSION if fingerprint else HINT_VERSION


def name_of(fingerprint: Fingerprint) -> str:
    return f"a site's own hint (fingerprint {fingerprint})" if fingerprint else "Crescent's hint"


def option_for(fingerprint: Fingerprint) -> str:
    """For a command line in a message. The command itself is the user's to fill in."""
    return " --hint-command CMD" if fingerprint else ""
