"""Removes this machine's absolute paths from results that are shown or shared."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.classifier_id import ClassifierId, is_file_name
from harness.results.schema import Record, Results, Showing
from harness.storage.archives import is_in_archive


class ShortPaths:
    """Shortens each path outside the workspace to the shortest suffix that is still unique."""

    def __init__(self, all_results: Collection[Results], others: Collection[str] = ()) -> None:
        self._corpora = {path for r in all_results for path in r.options.paths.values()}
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
        if is_file_name(classifier):
            return self.path(classifier)
        for value in _values(classifier):
            classifier = classifier.replace(f"={value}", f"={self.path(value)}")
        return classifier

    def results(self, results: Results) -> Results:
        """A copy of the results, with short paths throughout."""
        names = {name: self.name(name) for name in results.records}
        predictions = results.predictions
        if any(name != short for name, short in names.items()):
            predictions = [row._replace(classifier=names[row.classifier]) for row in predictions]
        return replace(
            results,
            options=results.options.with_paths(self.path),
            records={names[name]: self._record(name, r) for name, r in results.records.items()},
            details={names[name]: d for name, d in results.details.items() if name in names},
            predictions=predictions,
            untrained={},
            showing=results.showing and self.showing(results.showing),
        )

    def showing(self, showing: Showing) -> Showing:
        """A copy of the record of when a test was shown, with short paths in the names."""
        definitions = {self.name(name): x for name, x in showing.definitions.items()}
        return Showing(definitions, list(map(self.name, showing.trained)), showing.study)

    def _record(self, name: str, record: Record) -> Record:
        shown = {value: self.path(value) for value in _values(name)}
        inputs = {Path(path).name: content for path, content in record.inputs.items()}
        return replace(
            record,
            settings=_replaced(record.settings, shown),
            inputs=inputs,
            data_files=[],
            files=[],
        )


def _values(classifier: str) -> list[str]:
    if is_file_name(classifier):
        return [classifier]
    return list(ClassifierId.parse(classifier).settings.values())


def _replaced(values: dict[str, Any], shown: dict[str, str]) -> dict[str, Any]:
    return {name: shown.get(v, v) if isinstance(v, str) else v for name, v in values.items()}
