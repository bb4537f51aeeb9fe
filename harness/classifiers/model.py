"""A trained classifier that labels strings, whether one or millions."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeVar

import numpy as np

from harness.arrays import Array
from harness.classifiers.base import Classifier, Fitted
from harness.classifiers.decision import Decision
from harness.downloads.pins import NLTK_PINS
from harness.downloads.resources import Resources
from harness.errors import UsageError
from harness.labels.classes import UNLABELLED
from harness.labels.scores import to_external
from harness.parallel.processes import in_processes
from harness.reading.formats.decoding import printable
from harness.reading.plan import TableLayout
from harness.results.details import Reasons
from harness.text.batches import batches_of
from harness.text.documents import Documents
from harness.text.rules import CURRENT_RULES, TokenRules

T = TypeVar("T")


@dataclass(frozen=True)
class Model:
    """A trained classifier that labels strings. Several threads may use it at once."""

    name: str
    classifier: Classifier
    fitted: Fitted
    decision: Decision
    rules: TokenRules = CURRENT_RULES  # that its training texts were tokenised by
    table: TableLayout | None = None  # the columns that it was trained on, if any
    resources: Resources = field(default_factory=Resources)
    learned_from: tuple[str, ...] = ()  # hashes of its training and validation splits, if known

    @property
    def classes(self) -> list[str]:
        """Its labels, in the order of the columns of `score` and `predict_proba`."""
        return list(self.decision.classes.names)

    @property
    def credits(self) -> list[str]:
        """The sources of the public lexicons and weights that it carries."""
        return [pin.credit for pin in NLTK_PINS if pin.name in self.resources.copies]

    def predict(self, texts: Iterable[str]) -> list[str]:
        """A label for each text, or "" for an empty one. A word list can also answer `tie`."""
        answers = self._in_batches(lambda part: self.answers(part, self.fitted.score(part)), texts)
        return list(chain.from_iterable(map(self.decision.classes.names_of, answers)))

    def predict_proba(self, texts: Iterable[str]) -> Array:
        """A row of calibrated probabilities for each text, with a column for each class."""
        return self.decision.probabilities(self.score_matrix(texts))

    def score(self, texts: Iterable[str]) -> Array:
        """For each text: a score, above 0 for the second of two classes, or one for each class."""
        return to_external(self.score_matrix(texts))

    def explain(self, texts: Iterable[str], most: int = 10) -> list[Reasons]:
        """For each text, the `most` terms that move its score most, with what each adds."""
        if not isinstance(most, int) or most < 1:
            raise UsageError(f"most must be a whole number from 1, not {most!r}.")

        def explain(documents: Documents) -> list[Reasons]:
            answers = self.decision.best_classes(self.fitted.score(documents))
            return self.fitted.explain(documents, answers, most)

        return list(chain.from_iterable(self._in_batches(explain, texts)))

    def score_matrix(self, texts: Iterable[str]) -> Array:
        """The scores with a column for each class, also where there are two."""
        none = np.empty((0, len(self.decision.classes)))
        return np.concatenate([none, *self._in_batches(self.fitted.score, texts)])

    def answers(self, documents: Documents, scores: Array) -> Array:
        """Each document's class index, or TIE, or UNLABELLED if it is empty."""
        return np.where(documents.are_empty, UNLABELLED, self.decision.answers(scores))

    def documents(self, texts: Sequence[str], ids: Sequence[str] | None = None) -> Documents:
        """Texts as the documents that this model reads, tokenised as in its training."""
        kind = self.classifier.features.reads
        return Documents.of(texts, ids, self.rules, kind, self.resources)

    def processes(self, jobs: int | None = None) -> int | None:
        """How many processes should share many texts. PyTorch uses every core by itself."""
        return 1 if self.classifier.uses_pytorch else jobs

    def _in_batches(self, work: Callable[[Documents], T], texts: Iterable[str]) -> Iterator[T]:
        def on_batch(batch: tuple[int, list[str]]) -> T:
            first, own = batch
            return work(self.documents(own, list(map(str, range(first + 1, first + len(own) + 1)))))

        return in_processes(on_batch, batches_of(checked_texts(texts)), self.processes())


def checked_texts(texts: Iterable[str]) -> Iterator[str]:
    """The texts, one by one. Raises for a table, a single string, or an item that is no string."""
    if getattr(texts, "ndim", 1) > 1:
        raise UsageError('Give one column of texts, such as df["text"], not a table.')
    if isinstance(texts, str | bytes | Mapping | Set) or not isinstance(texts, Iterable):
        raise UsageError(f"Give a list of texts, not one {type(texts).__name__}.")
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise UsageError(f"Text {number} is {text!r:.40}, not a string.")
        yield printable(text)
