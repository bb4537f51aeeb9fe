"""The command lines of `svm_learn` and `svm_classify`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from harness.errors import UsageError

CLASSIFY = ["svm_classify", "test.dat", "model", "scores"]


@dataclass(frozen=True)
class LearnOptions:
    """The settings of `svm_learn`. None leaves one to SVMlight."""

    c: float | None = None  # weighs training errors against the margin
    j: float | None = None  # weighs errors on positive examples against the others

    def check(self) -> None:
        """Raise for a value that SVMlight would ignore, or answer with its help text."""
        for name, value in self._numbers().items():
            if not (math.isfinite(value) and value > 0):
                raise UsageError(f"SVMlight's {name} must be a number above 0, not {value}.")

    def command(self, extra: Sequence[str] = ()) -> list[str]:
        """The command that trains on `train.dat` and writes `model`."""
        self.check()
        flags = ["-z", "c"]
        for name, value in self._numbers().items():
            flags += [f"-{name}", repr(float(value))]
        return ["svm_learn", *flags, *extra, "train.dat", "model"]

    def _numbers(self) -> dict[str, float]:
        numbers = {"c": self.c, "j": self.j}
        return {name: value for name, value in numbers.items() if value is not None}
