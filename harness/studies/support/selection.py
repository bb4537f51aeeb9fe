"""Selects the classifiers that a command runs: those that are named, or else the defaults."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from harness.classifier_id import is_file_name
from harness.classifiers.config.catalogue import CLASSIFIERS
from harness.classifiers.config.definitions import EXPERIMENTS_FILE, Experiments
from harness.classifiers.config.spec import Spec, parse_specs
from harness.errors import UsageError
from harness.reading.plan import CorpusFormat


class ClassifierSelection:
    """The names that a command was given, and the files that stand in for classifiers."""

    def __init__(self, root: Path, names: Sequence[str], takes_files: bool = False) -> None:
        self.files = [name for name in names if takes_files and is_file_name(name)]
        self.names = [name for name in names if name not in self.files]
        self._experiments = Experiments.read(root)

    def check(self) -> None:
        """Raise for a mistake in a name or in experiments.toml, without reading the corpus."""
        self._for_texts  # noqa: B018

    @cached_property
    def _for_texts(self) -> list[Spec]:
        return parse_specs(self.names or list(self._experiments.tables), self._experiments)

    def specs(
        self, corpus: CorpusFormat, defaults: Sequence[str], present: Sequence[str] = ()
    ) -> list[Spec]:
        """The named classifiers. With no names: the defaults, the user's own, and `present`."""
        on_vectors = corpus.holds_vectors
        if self.files and not self.names:
            return []
        if self.names and not on_vectors:
            specs = self._for_texts
        else:
            if defaults:
                defaults = [*(["svm"] if on_vectors else defaults), *self._experiments.tables]
            names = self.names or [*defaults, *filter(self._is_defined, present)]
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
    reads_text = spec.classifier.features.reads.holds_text
    if on_vectors and reads_text:
        learners = ", ".join(name for name, entry in CLASSIFIERS.items() if entry.takes_features)
        raise UsageError(
            f"{spec.name} needs texts, and this corpus is in SVMlight's format. Use {learners}."
        )
    if not on_vectors and not reads_text:
        where = f"{EXPERIMENTS_FILE}, [{spec.name}], features: " if spec.table is not None else ""
        raise UsageError(
            f"{where}svm needs features such as unigrams, or a corpus in SVMlight's format."
        )
