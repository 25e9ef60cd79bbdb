"""The players or the deals of a fit: one value each, scattered normally around a line."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar

Floats = NDArray[np.float64]

_SCATTER_BOUNDS = (0.05, 3.0)
_DOUBT_OF_LOG_SCATTER = 0.4
_MOST_CHANGE = 0.5
_MOST_WITNESSES = 300_000


class Belief(NamedTuple):
    """A normal prior."""

    mean: float
    doubt: float


class Population:
    """`values` and `variances` describe each member's posterior."""

    def __init__(
        self, games: NDArray[np.intp], traits: list[Floats], beliefs: list[Belief], scatter: float
    ) -> None:
        # One game says nothing of the scatter, and more members than this add nothing to it.
        regulars = np.flatnonzero(games > 1)
        self._witnesses = regulars[:: 1 + len(regulars) // _MOST_WITNESSES]
        self.traits = np.column_stack(traits)
        self._believed = np.array([belief.mean for belief in beliefs])
        self._firmness = np.diag([belief.doubt**-2 for belief in beliefs])
        self._products = self.traits.T @ self.traits
        self._believed_scatter = self.scatter = scatter
        self._pace, self._change = 0.5, 0.0
        self.values: Floats = self.traits @ self._believed
        self.variances: Floats = np.full(len(self.values), scatter**2)

    @property
    def line(self) -> Floats:
        """What each trait adds to a value."""
        return np.asarray(self._believed + self._line_through(self._offsets))

    @property
    def own_shares(self) -> Floats:
        """How far each value rests on the member's own games, from 0 to 1."""
        return np.asarray(1 - self.variances / self.scatter**2)

    def line_covariance(self) -> Floats:
        precision = (self.traits.T * self.own_shares) @ self.traits / self.scatter**2
        return np.asarray(np.linalg.inv(precision + self._firmness), dtype=np.float64)

    def standard_values(self) -> Floats:
        spread = np.sqrt(self.values.var() + self.variances.mean())
        return np.asarray((self.values - self.values.mean()) / spread)

    def pull(self) -> Floats:
        """The force with which the prior draws each value back to the line."""
        return self.stiffness(self._offsets)

    def stiffness(self, step: Floats) -> Floats:
        """How much harder the prior pulls after this step, which the line follows."""
        return (step - self.traits @ self._line_through(step)) / self.scatter**2

    def learn(self, step: Floats, information: Floats) -> None:
        """Take a step, and move to the scatter under which the members' games are likeliest."""
        self.values = self.values + step
        # Where its own games alone would put each member, counted from the line.
        noise = 1 / information[self._witnesses]
        squares = (self.pull()[self._witnesses] * (self.scatter**2 + noise)) ** 2

        def misfit(log_scatter: float) -> float:
            variances = np.exp(2 * log_scatter) + noise
            oddness = (log_scatter - np.log(self._believed_scatter)) / _DOUBT_OF_LOG_SCATTER
            return float(np.sum(np.log(variances) + squares / variances) + oddness**2)

        best = minimize_scalar(misfit, bounds=np.log(_SCATTER_BOUNDS), options={"xatol": 1e-4})
        # Where members have few games each the estimate overshoots, so each turn halves the pace.
        change = float(np.clip(best.x - np.log(self.scatter), -_MOST_CHANGE, _MOST_CHANGE))
        self._pace = self._pace / 2 if change * self._change < 0 else min(self._pace * 1.2, 1)
        self._change = change
        self.scatter *= float(np.exp(self._pace * change))
        self.variances = 1 / (information + self.scatter**-2)

    @property
    def _offsets(self) -> Floats:
        return np.asarray(self.values - self.traits @ self._believed)

    def _line_through(self, values: Floats) -> Floats:
        products = self._products + self._firmness * self.scatter**2
        return np.asarray(np.linalg.solve(products, self.traits.T @ values), dtype=np.float64)
