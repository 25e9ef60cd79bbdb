"""Prints a log of SIMULATED games on a data folder's levels, to try `crescent rate` on.

python examples/simulated_log.py data > games.csv

Nobody plays these games. Each result is drawn from the deal's difficulty and a made-up skill, so
the log is no evidence that the levels are right.
"""

import random
import sys

import pipeline

PLAYERS, GAMES_EACH = 1000, 10
# The usual player's odds of a win are 20 times the crowd's, so this site finds Medium too easy.
USUAL_SKILL = 20

levels = ("easy", "medium", "hard")
deals = [deal for level in levels for deal in pipeline.read_pack(level, sys.argv[1])]
deals = [deal for deal in deals if not deal["withdrawn"]]
dice = random.Random(1)
skills = [USUAL_SKILL * dice.lognormvariate(0, 0.7) for _ in range(PLAYERS)]

print("player,deal,won")
for player, skill in enumerate(skills, 1):
    for deal in dice.sample(deals, min(GAMES_EACH, len(deals))):
        wins = skill * (100 - deal["difficulty"])
        losses = deal["difficulty"]
        won = dice.random() < wins / (wins + losses)
        print(f"simulated-{player},{deal['id']},{won}")
