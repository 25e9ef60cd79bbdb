"""How each pack's promise stands, by the stored results."""

from pipeline._catalog.withdrawals import is_withdrawn
from pipeline._grading.levels import ANY, PROMISES
from pipeline._grading.measurements import HINT
from pipeline._store.store import Store

from .schema import PromiseFigures
from .scores import Samples, promise_scores, samples_by


def promise_figures(store: Store) -> dict[str, PromiseFigures]:
    """Withdrawn deals do not count, since no player gets them."""
    published = store.scan_packs().filter(~is_withdrawn(store))
    by_pack = samples_by("pack", published, promise_scores(store))
    return {pack: _figures(pack, by_pack[pack]) for pack in PROMISES}


def unbroken_promises(store: Store) -> str:
    """What may be said of a folder whose whole packs break no promise."""
    for pack, figures in promise_figures(store).items():
        title = PROMISES[pack].title
        if figures["standing"] == "broken":
            return f"The packs keep their promises, but withdrawals have broken {title}'s rate."
        if figures["deals"] and figures["standing"] == "unsure":
            return f"No promise is broken, but {title} has too few deals to tell if its rate holds."
    return "Every promise holds."


def _figures(pack: str, samples: Samples) -> PromiseFigures:
    hint, won = samples[HINT], samples["won"]
    winnable = pack == ANY or won.hits == won.deals
    standing = PROMISES[pack].standing(hint.deals, hint.hits) if winnable else "broken"
    return {
        "text": PROMISES[pack].text,
        "held": standing != "broken",
        "standing": standing,
        "deals": hint.deals,
        "won": won.hits,
        "hint_wins": hint.hits,
        "win_rates": {name: sample.estimate() for name, sample in samples.items() if name != "won"},
    }
