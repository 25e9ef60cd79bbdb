"""A hunt or a proof as Python drives it: in slices, up to a number of nodes."""

import threading
from abc import ABC, abstractmethod
from functools import lru_cache

from crescent_core._engine.compiler import Array, Record
from crescent_core._engine.network.weights import shipped_network
from crescent_core._engine.position.tree import NO_LIMIT, steps_to

from .hunt import Hunt, advance, new_hunt
from .proof import Proof, explore, new_proof
from .tactics import Tactics

_SLICE_NODES = 500_000
"""Compiled code ignores Ctrl-C, so it hands back control this often."""

_MAX_PROOF_NODES = 14_000_000
"""With the largest hunt, this bounds memory: a proof's node takes about 200 bytes."""

_MAX_KEPT_NODES = 50_000


class Run(ABC):
    def __init__(self, search: Hunt | Proof, room: int) -> None:
        self._search, self._progress, self._room = search, search.progress[0], room
        self.ran_dry = False

    @property
    def nodes(self) -> int:
        return int(self._progress["nodes"])

    def until(self, nodes: int) -> Array | None:
        """The steps of a win, unless the run first has `nodes` nodes in all, or is full or dry.

        It finishes the position that it is expanding, which may take it past `nodes`.
        """
        nodes = min(nodes, self._room)
        while self._progress["won"] < 0 and self.nodes < nodes and not self.ran_dry:
            self.ran_dry = not self._resume(min(self.nodes + _SLICE_NODES, nodes))
        won = self._progress["won"]
        return None if won < 0 else steps_to(self._search.positions, won)

    @abstractmethod
    def _resume(self, nodes: int) -> bool: ...


class HuntRun(Run):
    """A thread may have one at a time."""

    def __init__(self, start: Record, room: int, tactics: Tactics) -> None:
        redeals = int(start["redeals"])
        if room <= _MAX_KEPT_NODES:
            self._hunt = _kept_hunt(room, redeals, threading.get_ident())
            self._hunt.progress[0] = 0, 0, -1
        else:
            self._hunt = new_hunt(room, redeals)
        self._start, self._tactics = start, tactics
        super().__init__(self._hunt, room)

    def want_at_most(self, moves: int) -> None:
        """Forget the win, if there was one, and go on only to wins this short."""
        self._progress["won"], self._tactics = -1, self._tactics._replace(max_moves=moves)

    def _resume(self, nodes: int) -> bool:
        return advance(self._hunt, self._start, shipped_network(), self._tactics, nodes)


class ProofRun(Run):
    def __init__(self, start: Record, nodes: int, max_steps: int = NO_LIMIT) -> None:
        room = min(nodes, _MAX_PROOF_NODES)
        self._proof = new_proof(start, room, max_steps)
        super().__init__(self._proof, room)

    def _resume(self, nodes: int) -> bool:
        return explore(self._proof, nodes)


@lru_cache(maxsize=4)
def _kept_hunt(room: int, redeals: int, _thread: int) -> Hunt:
    """Fresh pages of memory would add a tenth to a short hunt's time."""
    return new_hunt(room, redeals)
