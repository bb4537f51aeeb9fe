"""Which classifiers a command runs: those that are named, or else the usual ones."""

from collections.abc import Sequence
from contextlib import suppress

from harness.classifiers.catalogue import CLASSIFIERS
from harness.classifiers.definitions import EXPERIMENTS_FILE, Experiments
from harness.classifiers.spec import Spec, parse_specs
from harness.corpus.corpus import Corpus
from harness.errors import UsageError
from harness.features.given import Given
from harness.workspace import Workspace


class Choice:
    """The names that a command was given. Their mistakes are found before the corpus is read."""

    def __init__(self, workspace: Workspace, names: Sequence[str]) -> None:
        self.names, self._experiments = list(names), Experiments.read(workspace.root)
        self._on_texts = parse_specs(
            self.names or list(self._experiments.tables), self._experiments
        )

    def specs(
        self, corpus: Corpus, usual: Sequence[str], present: Sequence[str] = ()
    ) -> list[Spec]:
        """The named classifiers. With no names: the usual, the user's own, and those present."""
        on_vectors = corpus.reading.holds_vectors
        if self.names and not on_vectors:
            specs = self._on_texts
        else:
            if usual:
                usual = [*(["svm"] if on_vectors else usual), *self._experiments.tables]
            names = self.names or [*usual, *filter(self._is_defined, present)]
            specs = parse_specs(names, self._experiments, on_vectors)
        for spec in specs:
            refuse_unsuited(spec, on_vectors)
        return specs

    def _is_defined(self, name: str) -> bool:
        with suppress(UsageError):
            return bool(self._experiments.define(name))
        return False


def refuse_unsuited(spec: Spec, on_vectors: bool) -> None:
    """Raise if a classifier reads texts and the corpus has vectors, or the other way round."""
    reads_vectors = isinstance(spec.candidates[0].classifier.features, Given)
    if on_vectors and not reads_vectors:
        learners = ", ".join(name for name, entry in CLASSIFIERS.items() if entry.takes_features)
        raise UsageError(
            f"{spec.name} needs texts, and this corpus is in SVMlight's format. Use {learners}."
        )
    if reads_vectors and not on_vectors:
        where = f"{EXPERIMENTS_FILE}, [{spec.name}], features: " if spec.table is not None else ""
        raise UsageError(
            f"{where}svm needs features such as unigrams, or a corpus in SVMlight's format."
        )
