"""The command lines of `svm_learn` and `svm_classify`."""

import math
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any, Literal, NewType, Self

from harness.errors import SettingError

Kernel = Literal["linear", "poly", "rbf", "sigmoid"]
Signed = NewType("Signed", float)  # a setting that may be below 0

TRAINING, START = "train.dat", "start.txt"
CLASSIFY = ["svm_classify", "test.dat", "model", "scores"]

# For each kernel: its number, and the flags of the settings that it has.
_KERNELS = {
    "linear": (0, {}),
    "poly": (1, {"degree": "-d", "gamma": "-s", "coef0": "-r"}),
    "rbf": (2, {"gamma": "-g"}),
    "sigmoid": (3, {"gamma": "-s", "coef0": "-r"}),
}
KERNEL_SETTINGS = ("degree", "gamma", "coef0")
_WANTED = {"coef0": "a number", "degree": "a whole number above 0"}


@dataclass(frozen=True)
class LearnOptions:
    """The settings of `svm_learn`. None leaves one to SVMlight."""

    c: float | None = None  # weighs training errors against the margin
    j: float | None = None  # weighs errors on positive examples against the others
    kernel: Kernel = "linear"
    degree: int | None = None
    gamma: float | None = None
    coef0: Signed | None = None
    bias: bool = True
    is_regression: bool = field(default=False, metadata={"is_setting": False})

    def check(self) -> None:
        """Raise for a value that SVMlight would ignore, or answer with its help text."""
        if self.kernel not in _KERNELS:
            raise SettingError(
                f"kernel must be one of {', '.join(_KERNELS)}, not {self.kernel!r}.", "kernel"
            )
        for name in ("c", "j", *KERNEL_SETTINGS):
            value, least = getattr(self, name), -math.inf if name == "coef0" else 0
            is_number = isinstance(value, Integral if name == "degree" else Real)
            if value is not None and not (is_number and least < value < math.inf):
                wanted = _WANTED.get(name, "a number above 0")
                raise SettingError(f"SVMlight's {name} must be {wanted}, not {value}.", name)

    def essential(self) -> Self:
        """The same options, without the settings that their kernel does not have."""
        own = _KERNELS[self.kernel][1]
        idle: dict[str, Any] = {name: None for name in KERNEL_SETTINGS if name not in own}
        return replace(self, **idle)

    def command(self, has_start: bool = False) -> list[str]:
        """The command that trains on `train.dat`, maybe from given alphas, and writes `model`."""
        self.check()
        number, kernel_flags = _KERNELS[self.kernel]
        flags = ["-z", "r" if self.is_regression else "c"] + (["-t", str(number)] if number else [])
        for name, flag in ({"c": "-c", "j": "-j"} | kernel_flags).items():
            if (value := getattr(self, name)) is not None:
                flags += [flag, str(value) if name == "degree" else repr(float(value))]
        if not self.bias:
            flags += ["-b", "0"]
        if has_start:
            flags += ["-y", START]
        return ["svm_learn", *flags, TRAINING, "model"]
