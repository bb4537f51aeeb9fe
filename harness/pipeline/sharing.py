"""Results as others may see them: without the paths of the machine that they were made on."""

import shlex
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.archives import is_in_archive
from harness.classifiers.definitions import parse_settings
from harness.pipeline.saved_source import PATH_OPTIONS
from harness.results import Record, Results


class ShortPaths:
    """Gives each path that leads out of its folder the shortest ending that no other path has."""

    def __init__(self, all_results: Collection[Results], others: Collection[str] = ()) -> None:
        corpora = {r.source.get(option) for r in all_results for option in PATH_OPTIONS}
        self._corpora = {path for path in corpora if path}
        values = [v for r in all_results for name in r.records for v in _values(name)]
        self._paths = {Path(path).expanduser() for path in [*self._corpora, *values, *others]}

    def path(self, typed: str) -> str:
        """The path to show. A corpus keeps the name of its archive; a bundled file cannot."""
        path, is_corpus = Path(typed).expanduser(), typed in self._corpora
        if not (
            path.is_absolute() or ".." in path.parts or (is_in_archive(path) and not is_corpus)
        ):
            return typed
        parts = [part for part in path.parts if part not in (path.anchor, "..")]
        endings = [Path(*parts[start:]) for start in reversed(range(len(parts)))]
        if is_corpus and is_in_archive(path):
            endings = list(filter(is_in_archive, endings))
        others = self._paths - {path}
        for ending in endings:
            if not any(other.parts[-len(ending.parts) :] == ending.parts for other in others):
                return ending.as_posix()
        return Path("other", *parts[-1:]).as_posix()

    def name(self, classifier: str) -> str:
        """The name to show for a classifier, whose settings may name files."""
        for value in _values(classifier):
            classifier = classifier.replace(f"={value}", f"={self.path(value)}")
        return classifier

    def results(self, results: Results) -> Results:
        """A copy of the results, with short paths throughout."""
        names = {name: self.name(name) for name in results.records}
        shown = names | {path: self.path(path) for path in self._corpora}
        predictions = results.predictions
        if any(name != short for name, short in names.items()):
            predictions = [row._replace(classifier=names[row.classifier]) for row in predictions]
        return replace(
            results,
            source=_replaced(results.source, shown),
            command=shlex.join(shown.get(word, word) for word in shlex.split(results.command)),
            records={names[name]: self._record(name, r) for name, r in results.records.items()},
            details={names[name]: d for name, d in results.details.items() if name in names},
            predictions=predictions,
            untrained={},
            test_shown=self._test_shown(results.test_shown),
        )

    def _test_shown(self, shown: dict[str, Any]) -> dict[str, Any]:
        designs = {self.name(name): design for name, design in shown.get("designs", {}).items()}
        return shown | {"designs": designs} if shown else {}

    def _record(self, name: str, record: Record) -> Record:
        shown = {value: self.path(value) for value in _values(name)}
        inputs = {Path(path).name: content for path, content in record.inputs.items()}
        return replace(record, settings=_replaced(record.settings, shown), inputs=inputs, files=[])


def _values(classifier: str) -> list[str]:
    return list(parse_settings(classifier.partition(":")[2]).values())


def _replaced(values: dict[str, Any], shown: dict[str, str]) -> dict[str, Any]:
    return {name: shown.get(v, v) if isinstance(v, str) else v for name, v in values.items()}
