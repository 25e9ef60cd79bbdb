"""The players or the deals of a fit: one value each, scattered normally around a line."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar

Floats = NDArray[np.float64]

_SCATTER_BOUNDS = (0.05, 3.0)
_DOUBT_OF_LOG_SCATTER = 0.4


class Belief(NamedTuple):
    """A normal prior."""

    mean: float
    doubt: float


class Population:
    """`values` and `variances` describe each member's posterior."""

    def __init__(self, traits: list[Floats], beliefs: list[Belief], scatter: float) -> None:
        self.traits = np.column_stack(traits)
        self._believed = np.array([belief.mean for belief in beliefs])
        self._firmness = np.diag([belief.doubt**-2 for belief in beliefs])
        self._products = self.traits.T @ self.traits
        self._believed_scatter = self.scatter = scatter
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
        """Take a step, and choose the scatter under which the members' games are likeliest."""
        self.values = self.values + step
        # Where its own games alone would put each member, counted from the line.
        squares = (self.pull() * (self.scatter**2 + 1 / information)) ** 2

        def misfit(log_scatter: float) -> float:
            variances = np.exp(2 * log_scatter) + 1 / information
            oddness = (log_scatter - np.log(self._believed_scatter)) / _DOUBT_OF_LOG_SCATTER
            return float(np.sum(np.log(variances) + squares / variances) + oddness**2)

        best = minimize_scalar(misfit, bounds=np.log(_SCATTER_BOUNDS), options={"xatol": 1e-4})
        self.scatter = float(np.exp(best.x))
        self.variances = 1 / (information + self.scatter**-2)

    @property
    def _offsets(self) -> Floats:
        return np.asarray(self.values - self.traits @ self._believed)

    def _line_through(self, values: Floats) -> Floats:
        products = self._products + self._firmness * self.scatter**2
        return np.asarray(np.linalg.solve(products, self.traits.T @ values), dtype=np.float64)
