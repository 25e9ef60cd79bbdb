"""A quick hint that plays cards home and redeals, but for the fault that it is asked to have.

faulty_hint.py FAULT PIDS [BOARD]: the fault strikes after the first redeal, of that board if given.
It starts a child, and adds the ids of both to the file PIDS.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

fault, pids, *boards = sys.argv[1:]
child = subprocess.Popen(["sleep", "300"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
copies_before = len(Path(pids).read_text().splitlines()) if Path(pids).exists() else 0
with Path(pids).open("a") as file:
    print(os.getpid(), child.pid, file=file)
asked_before = set()


def home_or_redeal(asked):
    for number, pile in enumerate(asked["piles"], 1):
        for side, step in (("A", 1), ("K", -1)):
            rank = pile and "A23456789TJQK".index(pile[-1][0]) + 1
            if pile and asked["foundations"][side + pile[-1][1]] + step == rank:
                return f"{number}>{side}"
    return "R" if asked["redeals_left"] else ""


def misbehave(line, asked):
    print("x" * 100_000, "\n\x1b[31mlast words", file=sys.stderr, flush=True)
    match fault:
        case "crash":
            sys.exit(3)
        case "quit":
            sys.exit(0)
        case "signal":
            os.kill(os.getpid(), signal.SIGKILL)
        case "hang":
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            Path(f"{pids}.hanging").touch()
            time.sleep(300)
        case "flood":
            while True:
                sys.stdout.write("z" * 4096)
        case "two-lines":
            return '{"moves": ""}\n{"moves": ""}'
        case "forgetful":
            is_new = line not in asked_before
            asked_before.add(line)
            return json.dumps({"moves": home_or_redeal(asked) if is_new else ""})
        case "each-copy":
            return json.dumps({"moves": "" if copies_before else home_or_redeal(asked)})
        case "chatty":
            return f"\ufeff{json.dumps({'moves': home_or_redeal(asked).lower(), 'why': 1})}\r"
    return fault


for line in sys.stdin:
    asked = json.loads(line)
    if fault != "none" and "R" in asked["moves"] and asked["board"] in (boards or [asked["board"]]):
        answer = misbehave(line, asked)
    else:
        answer = json.dumps({"moves": home_or_redeal(asked)})
    sys.stdout.buffer.write(f"{answer}\n".encode())
    sys.stdout.flush()
