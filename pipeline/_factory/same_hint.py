"""A folder's promises are about one hint, so work with any other is refused."""

from pathlib import Path

from crescent_core.errors import InputError
from pipeline._site_hint.identity import fingerprint_of, name_of, option_for, version_of
from pipeline._store.layout import Layout
from pipeline._store.manifest import Settings


def has_known_hint(settings: Settings) -> bool:
    """False for the hint of another release of Crescent."""
    return settings.hint_version == version_of(settings.hint_fingerprint)


def require_same_hint(data: Path, settings: Settings, hint: object) -> None:
    held, given = settings.hint_fingerprint, fingerprint_of(hint)
    if held == given:
        return
    if given and settings.grader_version == 1:
        raise InputError(
            f"{data} keeps grader 1, which refuses --hint-command. "
            "Move it on with `crescent regrade --grader 2 --hint-command CMD`."
        )
    if not given:
        other, keep = "and no --hint-command was given", "Give the one that it was made with"
    elif held:
        other, keep = f"and this one plays differently ({given})", "Give the earlier program"
    else:
        other, keep = "not for this --hint-command", "Leave the option out"
    option = option_for(given)
    is_published = Layout(data).manifest.exists()
    move = f"`crescent {'regrade' if is_published else 'build --regenerate'}{option}`"
    first = f"`crescent calibrate{option}` and then " if given else ""
    raise InputError(
        f"the promises of {data} are for {name_of(held)}, {other}. {keep}, or move the folder to "
        f"{'this hint' if given else name_of(None)} with {first}{move}."
    )
