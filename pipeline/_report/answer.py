"""Are the levels right? The answer rests on the best evidence that the folder has."""

from itertools import pairwise

from pipeline._grading.deals import Row
from pipeline._grading.levels import LEVELS

from .labels import TITLES
from .win_rates import OUTSIDERS

_STEPS = {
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

    findings = [same.get(level) for level in LEVELS[1:]]
    broken = [pack for pack, each in summary["promises"].items() if each["standing"] == "broken"]
    if broken:
        headline = f"No: the promise of {TITLES[broken[0]]} is broken."
    elif True in findings:
        headline = f"Not quite: two levels feel the same to {who}."
    elif None in findings:
        headline = "There is not enough evidence to tell."
    else:
        headline = f"Yes: {who} find each level harder than the one before."
    steps = [
        _STEPS[same.get(harder)].format(easier=TITLES[easier], harder=TITLES[harder], unit=unit)
        for easier, harder in pairwise(LEVELS)
    ]
    return {"headline": headline, "witness": witness, "wins": wins, "steps": steps}
