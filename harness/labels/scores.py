"""Inside the harness, scores are a matrix with a row for each review and a column for each class.

With two classes the first column is zero, and the second is the signed score that SVMlight, saved
models and users see. Weights and biases have a column for each class in the same way.
"""

import numpy as np

from harness.arrays import Array


def from_signed(values: Array | float) -> Array:
    """Give the signed scores, weights or bias of a two-class model a column for each class."""
    return np.stack([np.zeros_like(values), values], axis=-1)


def to_external(columns: Array) -> Array:
    """The form for files and users: one signed value for two classes, or else all columns."""
    return columns[..., 1] if columns.shape[-1] == 2 else columns


def from_external(values: Array, classes: int) -> Array:
    """The columns that `to_external` was given."""
    return from_signed(values) if classes == 2 else values


def shown_columns(answers: Array, classes: int) -> Array:
    """The column that is shown for each review: the signed score, or else that of its answer."""
    return np.ones_like(answers) if classes == 2 else answers
