"""Values that are computed once, however many threads ask for them."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

T = TypeVar("T")


@dataclass(eq=False)
class Memo:
    """A cache in memory. It only saves time, so a pickled copy is empty."""

    values: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    _locks: dict[Hashable, threading.Lock] = field(default_factory=dict, repr=False)

    def get(self, key: Hashable, work: Callable[[], T]) -> T:
        """What `work` returns. It runs once for each key, while other threads wait for it."""
        known = self.values.get(key)
        if known is not None:
            return cast(T, known)
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self.values:
                self.values[key] = work()
            return cast(T, self.values[key])

    def forget(self, key: Hashable) -> None:
        """Drop a value, if it is there."""
        with self._locks.setdefault(key, threading.Lock()):
            self.values.pop(key, None)

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, ()
