"""Are the levels right? The answer rests on the best evidence that the folder has."""

from itertools import pairwise

from pipeline._grading.deals import Row
from pipeline._grading.levels import LEVELS

from .labels import TITLES
from .win_rates import OUTSIDERS

_REVERSED = "reversed"
_STEPS = {
    _REVERSED: "{harder} is won more often than {easier}.",
    False: "{harder} is clearly harder than {easier}.",
    True: "{easier} and {harder} feel the same: {harder} is only a little harder, if at all.",
    None: "There are too few {unit} to tell whether {harder} is harder than {easier}.",
}


def answer_from(summary: Row) -> Row:
    """`wins` has a rate for each level that there is evidence of, and `steps` are sentences."""
    played = summary["people"]["levels"] if summary["people"] else {}
    if played:
        witness, who, unit = "people", "your players", "games"
        wins = {
            level: {"value": each["everyone"]["rate"], **each["everyone"]}
            for level, each in played.items()
        }
        same = {level: each["same_as_easier"] for level, each in played.items()}
    else:
        witness, who, unit = "simulated", "simulated players", "deals"
        wins = {level: summary["win_rates"][level][OUTSIDERS] for level in LEVELS}
        same = summary["same_as_easier"]

    findings, steps = [], []
    for easier, harder in pairwise(LEVELS):
        finding = same.get(harder)
        if finding and wins[harder]["low"] > wins[easier]["high"]:
            finding = _REVERSED
        findings.append(finding)
        steps.append(
            _STEPS[finding].format(easier=TITLES[easier], harder=TITLES[harder], unit=unit)
        )
    broken = [pack for pack, each in summary["promises"].items() if each["standing"] == "broken"]
    if broken:
        headline = f"No: the promise of {TITLES[broken[0]]} is broken."
    elif _REVERSED in findings:
        headline = f"No: {who} find a level easier than the one before."
    elif True in findings:
        headline = f"Not quite: two levels feel the same to {who}."
    elif None in findings:
        headline = "There is not enough evidence to tell."
    else:
        headline = f"Yes: {who} find each level harder than the one before."
    return {"headline": headline, "witness": witness, "wins": wins, "steps": steps}
