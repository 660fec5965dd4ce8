"""A small neural network: one hidden layer, evaluated in two matrix products."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from qfsum.summarizer.arrays import Floats

# Maps outputs to expected targets. Each is its loss's canonical link, so the gradient is always mean − target.
Mean = Callable[[Floats], Floats]


def poisson_mean(output: Floats) -> Floats:
    return np.exp(np.minimum(output, 20))


def logistic_mean(output: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(output / 2)


@dataclass(frozen=True, slots=True, eq=False)
class Network:
    """output = linear · x + output · relu(hidden · x + bias) + constant, for F features and H hidden units.

    `low` and `high` (F,) are the features' ranges in training. Inputs are clipped to them, so that unfamiliar
    text is not extrapolated to.
    """

    features: tuple[str, ...]
    low: Floats
    high: Floats
    linear: Floats
    hidden: Floats
    bias: Floats
    output: Floats
    constant: float

    def __call__(self, x: Floats) -> Floats:
        """(F, n) float32 features to (n,) outputs."""
        x = np.maximum(x, self.low[:, None])
        np.minimum(x, self.high[:, None], out=x)
        units = self.hidden @ x
        units += self.bias[:, None]
        return self.output @ np.maximum(units, 0, out=units) + self.linear @ x + self.constant

    def to_json(self) -> dict[str, Any]:
        """A row for each feature: its low, its high, its linear weight and its weight in each hidden unit."""
        rows = np.column_stack([self.low, self.high, self.linear, self.hidden.T])
        return {
            "constant": _short([self.constant])[0],
            "bias": _short(self.bias.tolist()),
            "output": _short(self.output.tolist()),
            "features": {name: _short(row) for name, row in zip(self.features, rows.tolist(), strict=True)},
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Network":
        rows = np.array(list(data["features"].values()), np.float32).T.copy()
        bias, output = np.array([data["bias"], data["output"]], np.float32)
        if len(rows) != 3 + len(bias) or not np.isfinite(rows).all():
            raise ValueError("its rows do not match its hidden units")
        return cls(tuple(data["features"]), rows[0], rows[1], rows[2], rows[3:], bias, output, float(data["constant"]))


def _short(values: Sequence[float]) -> list[float]:
    return [float(f"{value:.4g}") for value in values]


def fit_network(
    features: Sequence[str],
    x: Floats,
    target: Floats,
    mean: Mean,
    *,
    weight: Floats | None = None,
    offset: Floats | None = None,
    units: int = 16,
    decay: float = 1e-3,
    steps: int = 3000,
    batch: int = 2048,
    seed: int = 0,
) -> Network:
    """Fit mean(network(x) + offset) to `target` by Adam, from (F, n) features.

    Rows are drawn in proportion to `weight`. `decay` is the L2 penalty on the hidden layer, in standardized
    features; the linear part bears a tenth of it. The same seed gives the same network.
    """
    random = np.random.default_rng(seed)
    count = len(target)
    order = random.choice(count, steps * batch, p=None if weight is None else weight / weight.sum(dtype=float))
    sample = x[:, order[:50_000]].astype(float)
    centre, spread = sample.mean(axis=1), np.maximum(sample.std(axis=1), 0.05)
    rows = ((x.T - centre.astype(np.float32)) / spread.astype(np.float32)).astype(np.float32, order="C")
    offset = np.zeros(count) if offset is None else offset

    size = len(features)
    initial = random.normal(0, size**-0.5, (size, units)), np.zeros(units), random.normal(0, 0.05, units)
    values = [part.astype(np.float32) for part in (*initial, np.zeros(size), np.zeros(1))]
    hidden, bias, output, linear, constant = values
    guesses = np.linspace(-12, 12, 97)
    first = order[:20_000]
    constant += min(guesses, key=lambda guess: abs(mean(guess + offset[first]).mean() - target[first].mean()))
    moments = [(np.zeros_like(value), np.zeros_like(value)) for value in values]
    for step, chosen in enumerate(order.reshape(steps, batch), 1):
        inputs = rows.take(chosen, axis=0)
        active = np.maximum(inputs @ hidden + bias, 0)
        predicted = mean(active @ output + inputs @ linear + constant + offset[chosen])
        error = ((predicted - target[chosen]) / batch).astype(np.float32)
        back = error[:, None] * output * (active > 0)
        gradients = (
            inputs.T @ back + decay * hidden,
            back.sum(axis=0),
            error @ active + decay * output,
            error @ inputs + decay / 10 * linear,
            error.sum(keepdims=True),
        )
        rate = 0.01 * min(step / 100, 1 - step / steps)
        for value, gradient, (velocity, square) in zip(values, gradients, moments, strict=True):
            velocity += 0.1 * (gradient - velocity)
            square += 0.01 * (gradient**2 - square)
            value -= rate * velocity / (np.sqrt(square) + 1e-8)

    # Fold the standardization into the weights, so that the network takes raw features.
    raw_hidden, raw_linear = hidden.T / spread, linear / spread
    low, high = x.min(axis=1), x.max(axis=1)
    raw_bias, raw_constant = bias - raw_hidden @ centre, float(constant[0] - raw_linear @ centre)
    fitted = Network(tuple(features), low, high, raw_linear, raw_hidden, raw_bias, output, raw_constant)
    return Network.from_json(fitted.to_json())  # rounded as in the file
