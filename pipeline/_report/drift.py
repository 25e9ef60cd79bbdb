"""Whether a night's deals differ from earlier ones by more than chance.

Every measure is a count of deals, so Fisher's exact test applies, for a night of any size.
"""

from collections.abc import Mapping
from math import exp, lgamma

from .samples import Sample

FALSE_ALARM_RATE = 0.001
"""The most often that a night like the earlier ones is flagged, all its measures together."""


class DriftWatch:
    """Takes the releases in order, and compares each with those before it that did not drift.

    So a lasting change stays flagged, and a later night never changes an earlier night's flag.
    """

    def __init__(self) -> None:
        self._usual: dict[str, Sample] = {}

    def drifted(self, measures: Mapping[str, Sample]) -> list[str]:
        limit = FALSE_ALARM_RATE / len(measures)
        names = [
            name
            for name, sample in measures.items()
            if fisher_p_value(sample, self._usual.get(name, Sample())) < limit
        ]
        if not names:
            for name, sample in measures.items():
                self._usual[name] = self._usual.get(name, Sample()) + sample
        return names

    def forget(self, name: str) -> None:
        """Start one measure afresh."""
        self._usual.pop(name, None)


def fisher_p_value(new: Sample, old: Sample) -> float:
    """Twice the chance that a shuffle of all these deals gives `new` so extreme a count."""
    deals, hits = new.deals + old.deals, new.hits + old.hits
    if new.hits * deals > hits * new.deals:
        tail = range(new.hits, min(hits, new.deals) + 1)
    else:
        tail = range(new.hits, max(0, hits - old.deals) - 1, -1)
    shuffles = _log_choose(deals, hits)
    chance = 0.0
    for count in tail:
        term = exp(_log_choose(new.deals, count) + _log_choose(old.deals, hits - count) - shuffles)
        # The terms only shrink from here on, and a large night has very many.
        if term <= chance * 1e-12:
            break
        chance += term
    return min(1.0, 2 * chance)


def _log_choose(total: int, chosen: int) -> float:
    return lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)
