"""What features need from the pinned downloads. A saved model carries its own copies."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, Self, TypeVar

from harness import arrays
from harness.arrays import Arrays, nest, unnest
from harness.downloads.fetch import fetch
from harness.downloads.pins import Pin
from harness.parallel.memo import Memo

T = TypeVar("T")

_downloaded = Memo()


@dataclass(frozen=True)
class Resource(Generic[T]):
    """Something that is made from a download, such as a lexicon or a tagger.

    Its arrays are part of the format of saved models, and hold no pickle.
    """

    pin: Pin
    to_arrays: Callable[[], Arrays]  # fetches the download if it must
    from_arrays: Callable[[Arrays], T]

    def __call__(self) -> T:
        """The resource as it is made from this machine's download."""
        return _downloaded.get(self.pin, lambda: self.from_arrays(self.arrays))

    @property
    def arrays(self) -> Arrays:
        """The resource's arrays, from this machine's download."""
        return _downloaded.get((self.pin, "arrays"), self.to_arrays)


@dataclass(frozen=True, eq=False)
class Resources:
    """Copies of some resources. Any other comes from this machine's downloads."""

    copies: dict[str, Arrays] = field(default_factory=dict)  # by their pins' names
    _made: Memo = field(default_factory=Memo)

    @classmethod
    def copied(cls, resources: Iterable[Resource[Any]]) -> Self:
        """Copy some resources from this machine's downloads."""
        return cls({resource.pin.name: resource.arrays for resource in resources})

    @classmethod
    def from_arrays(cls, stored: Arrays) -> Self:
        """The copies that saved these arrays."""
        names = dict.fromkeys(key.partition(".")[0] for key in stored)
        return cls({name: unnest(name, stored) for name in names})

    def to_arrays(self) -> Arrays:
        """The arrays that a saved model holds for this object."""
        return {k: x for name, own in self.copies.items() for k, x in nest(name, own).items()}

    def get(self, resource: Resource[T]) -> T:
        """A resource, ready for use."""
        name = resource.pin.name
        if name not in self.copies:
            return resource()
        return self._made.get(name, lambda: resource.from_arrays(self.copies[name]))


def of_files(pin: Pin, parse: Callable[[dict[str, bytes]], T]) -> Resource[T]:
    """A resource that is stored as the download's own files."""

    def to_arrays() -> Arrays:
        return {name: arrays.from_bytes(data) for name, data in fetch(pin).items()}

    return Resource(
        pin, to_arrays, lambda stored: parse({n: x.tobytes() for n, x in stored.items()})
    )
