"""A probe and its score, in NumPy alone so that a browser can find a concept too."""

import numpy as np
from numpy.typing import NDArray

Labels = NDArray[np.bool_]
Floats = NDArray[np.float64]


def auc(scores: np.ndarray, labels: Labels) -> Floats:
    """Of each column: the chance that a row with the label outranks one without. A tie counts half."""
    have, lack = scores[labels].T, np.sort(scores[~labels].T)
    below = [
        others.searchsorted(own, "left") + others.searchsorted(own, "right")
        for own, others in zip(have, lack, strict=True)
    ]
    return np.mean(below, axis=1) / (2 * lack.shape[1])


def logistic_regression(x: np.ndarray, labels: Labels, penalty: float) -> tuple[Floats, float]:
    """Weights and bias that minimise the summed loss, with both classes weighed alike, plus penalty × |w|² / 2."""
    x = np.column_stack([x, np.ones(len(x))])
    counts = np.where(labels, 0.5 / labels.mean(), 0.5 / (~labels).mean())
    ridge, w = np.append(np.full(x.shape[1] - 1, penalty), 0.0), np.zeros(x.shape[1])

    def loss(w: Floats) -> float:
        return float(counts @ np.logaddexp(0, np.where(labels, -1, 1) * (x @ w)) + ridge @ w**2 / 2)

    for _ in range(50):  # Newton's steps, of which it needs about ten
        p = 0.5 + 0.5 * np.tanh(x @ w / 2)
        gradient = (counts * (p - labels)) @ x + ridge * w
        if np.abs(gradient).max() < 1e-4 * len(x):
            break
        step, before = _solve(x, counts * p * (1 - p), ridge, gradient), loss(w)
        w = next((w - step / 2**n for n in range(20) if loss(w - step / 2**n) < before), w)
    return w[:-1], float(w[-1])


def _solve(x: Floats, curvature: Floats, ridge: Floats, wanted: Floats) -> Floats:
    """Roughly, (xᵀ curvature x + ridge)⁻¹ wanted, by conjugate gradients."""
    found, left, direction = np.zeros_like(wanted), wanted, wanted
    for _ in range(len(wanted)):
        if left @ left < 0.01 * (wanted @ wanted):
            break
        image = (curvature * (x @ direction)) @ x + ridge * direction
        size, before = (left @ left) / (direction @ image), left @ left
        found, left = found + size * direction, left - size * image
        direction = left + (left @ left) / before * direction
    return found
