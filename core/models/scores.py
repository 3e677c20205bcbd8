"""From logits to probabilities and an answer.

>>> softmax(np.log([0.8, 0.2]) + 0.5 * np.log([0.2, 0.8])).round(3).tolist()
[0.667, 0.333]
"""

import numpy as np

from hopscope.core.arrays import Array


def log_softmax(scores: Array) -> Array:
    shifted = scores - scores.max(-1, keepdims=True)
    normalised: Array = shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))
    return normalised


def softmax(scores: Array) -> Array:
    probabilities: Array = np.exp(log_softmax(scores))
    return probabilities


def best(scores: Array) -> int:
    """The top choice. Repeated choices differ only by rounding, so the first of a tie wins."""
    return int(np.argmax(scores >= scores.max() - 1e-6))
