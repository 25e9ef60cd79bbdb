"""A site's own hint in Python: it looks ahead for the lowest piles, and redeals when it is stuck.

crescent play deals.txt --player hint --hint-command "python examples/hint.py"
"""

import heapq
import json
import sys

from crescent_core import Position

MOST_POSITIONS = 200


def plan(start: Position) -> str:
    """The moves to the best position seen that has a card home."""
    waiting, seen = [(0, "", start)], {start}
    plans = []
    while waiting and len(seen) < MOST_POSITIONS:
        _, line, position = heapq.heappop(waiting)
        for move in position.legal_moves():
            if move != "R" and (after := position.play(move)) not in seen:
                seen.add(after)
                cost = sum(len(pile) * (len(pile) + 6) for pile in after.piles)
                heapq.heappush(waiting, (cost, f"{line} {move}", after))
                if after.cards_left < start.cards_left:
                    plans.append((cost, f"{line} {move}"))
    if plans:
        return min(plans)[1].strip()
    return "R" if start.redeals_left else ""


for text in sys.stdin:
    question = json.loads(text)
    now = Position.start(question["board"], question["redeals"]).after(question["moves"])
    print(json.dumps({"moves": plan(now)}), flush=True)
