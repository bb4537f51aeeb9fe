"""A corpus in SVMlight's format, whose documents are vectors and not texts."""

from harness.arrays import Sparse
from harness.svmlight.foreign import parse_vectors
from harness.text.documents import Collection


class Vectors(Collection):
    """Sparse vectors. `texts` holds their source lines, by which they are hashed and split."""

    holds_text = False

    @property
    def matrix(self) -> Sparse:
        """A row for each document, and a column for each feature id."""
        return self.cached("matrix", self._parse)

    def prepare(self, jobs: int | None) -> None:
        """Vectors have no tokens to find."""

    def _parse(self) -> Sparse:
        vectors = [line.partition("#")[0] for line in self.texts]
        return parse_vectors(vectors, [f"Text {name}" for name in self.ids])
