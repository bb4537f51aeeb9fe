"""`evaluate`: the saved models, unchanged, on another labelled corpus."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from harness.classifiers.config.candidates import Candidate
from harness.classifiers.config.spec import Spec
from harness.classifiers.saved_model import load_model
from harness.corpus.corpus import Corpus
from harness.corpus.dataset import Dataset, corpus_stamp
from harness.corpus.duplicates.groups import find_copies
from harness.corpus.gathering import in_one_collection
from harness.corpus.loading import load_corpus, refuse_absent_labels
from harness.corpus.reviews import Reviews
from harness.errors import HarnessError, UsageError, abbreviate, plural
from harness.execution.task import SavedModel, Task
from harness.labels.classes import UNLABELLED
from harness.options import DataOptions, ReadOptions
from harness.reading.detection.names import split_named
from harness.reading.notes import Notes
from harness.reading.plan import CorpusFormat
from harness.report import sections
from harness.report.errors.confusions import cells, find_confusions
from harness.report.page import LATEX, Page
from harness.report.run import Run, name_of_corpus
from harness.report.tables import accuracy
from harness.results.details import Details
from harness.results.files import REVIEWS, RUN, read_results
from harness.results.remembered import with_absolute_paths
from harness.results.schema import Results, model_file
from harness.storage.archives import content_digest
from harness.storage.hashing import digest
from harness.storage.workspace import Workspace
from harness.studies.base import Study
from harness.studies.support.experiment import Experiment, raise_failures
from harness.studies.support.outside import enter_file
from harness.studies.support.quoted import stage_quoted
from harness.studies.support.records import prediction_rows


@dataclass(frozen=True)
class _OtherCorpus(Corpus):
    """One part, `test`, whose overlap is counted against the reviews that the models have seen."""

    seen: list[Reviews] | None  # None if the training corpus is gone

    @cached_property
    def overlap(self) -> Mapping[str, int]:
        if self.seen is None:
            return {}
        seen = [text for part in self.seen for text in part.documents.comparable_texts]
        _, is_copy = find_copies([seen, self.parts["test"].documents.comparable_texts])
        return {"test": int(is_copy.sum())}


@dataclass(frozen=True)
class Transfer(Study):
    """Scores the hold-out study's models on another corpus. Each corpus gets its own folder."""

    path: str
    reading: ReadOptions  # for this corpus alone
    name: str = ""  # of its folder
    training_format: CorpusFormat = field(default_factory=CorpusFormat)

    command = "evaluate"
    home = "results/evaluate"
    trains = False
    uses_workspace_corpus = False
    uses_saved_models = True
    pools_test = True
    takes_files = True
    is_on_overview = True

    @property
    def folder(self) -> str:
        return f"{self.home}/{self.name}"

    @classmethod
    def saved_folders(cls, root: Path) -> list[str]:
        files = sorted((root / cls.home).glob(f"*/{RUN}"))
        return [f"{cls.home}/{file.parent.name}" for file in files]

    @classmethod
    def restore(cls, results: Results, workspace: Workspace) -> Self:
        options = with_absolute_paths(results.options, workspace)
        saved_format = results.corpus.format if results.corpus else CorpusFormat()
        return cls(options.test or "", options.reading, Path(results.folder).name, saved_format)

    @property
    def design(self) -> dict[str, int]:
        return {}

    def recorded_options(self, options: DataOptions) -> DataOptions:
        return replace(options, test=self.path, **vars(self.reading))

    def in_workspace(self, workspace: Workspace, models: Results) -> Self:
        if not (models.corpus and models.trained):
            raise HarnessError(f"There are no current models in {workspace.root}. Run `train`.")
        study = replace(self, name=_folder_name(self.path), training_format=models.corpus.format)
        earlier = self.restore(read_results(workspace.root, study.folder), workspace)
        if earlier.path not in ("", self.path):  # another corpus of the same name
            suffix = digest(workspace.relative(Path(self.path)))[:8]
            return replace(study, name=f"{study.name}-{suffix}")
        return study

    def stamps(self, dataset: Dataset) -> dict[str, str]:
        own = corpus_stamp(self.path)
        return dataset.hidden_test_stamps | ({"test": own} if own else {})

    def partition(self, dataset: Dataset) -> Corpus:
        training_format = dataset.format if dataset.is_available else self.training_format
        loaded = load_corpus(self.path, self.reading, training_format)
        notes, reviews = Notes(loaded.notes), loaded.reviews()[loaded.labels != UNLABELLED]
        if not reviews:
            raise HarnessError(f"{self.path} has no labels to score against. `predict` labels it.")
        if unlabelled := len(loaded.labels) - len(reviews):
            notes.warn(f"Left out {plural(unlabelled, 'unlabelled review')}.")
        refuse_absent_labels(self.reading, [loaded.plan])
        parts = in_one_collection(
            {"test": dataset.without_hidden(reviews, self.path, notes)}, notes
        )
        seen = dataset.seen_by_models if dataset.is_available else None
        if seen is None:
            notes.warn("The training corpus is gone, so overlap with it could not be checked.")
        corpus = _OtherCorpus(self.path, parts, notes, training_format, seen)
        corpus.check_held_out()
        return corpus

    def run(self, experiment: Experiment) -> None:
        models, reviews = experiment.models, experiment.corpus.parts["test"]
        files = experiment.selection.files
        names = experiment.selection.names or ([] if files else models.trained)
        if unknown := [name for name in names if name not in models.trained]:
            known = abbreviate(models.trained, 20)
            raise UsageError(
                f"There is no current model {abbreviate(unknown)}. There are: {known}."
            )
        saved = {name: _saved_model(experiment.workspace.root / model_file(name)) for name in names}
        for model, _ in saved.values():  # so that no download is needed
            reviews.documents.collection.resources.copies.update(model.resources.copies)
        tasks = [_task(name, model, reviews) for name, model in saved.items()]
        assert isinstance(experiment.corpus, _OtherCorpus)
        apart = {part.documents.digest for part in experiment.corpus.seen or ()}
        for name in files:
            enter_file(experiment, name, Path(name).expanduser(), apart)
        outcomes = {}
        if tasks:
            with experiment.evaluating(tasks) as finished:
                outcomes = {outcome.task.spec.name: outcome for outcome in finished}
        for name, (model, file_digest) in saved.items():
            outcome = outcomes[name]
            if not outcome.has_scores:
                experiment.failures[name] = outcome.failure or HarnessError(outcome.skipped)
                continue
            record = replace(models.records[name], files=[], commands=[], judged_on="")
            record.inputs = record.inputs | {model_file(name): file_digest}
            record.caveat = model.classifier.features.caveat(reviews.documents.texts)
            experiment.results.put(name, record, Details(), prediction_rows(outcome))
        if not experiment.results.scored:
            raise_failures(experiment.failures)
        run = self.for_report(experiment.results, experiment.workspace.root)
        shown = (cell for own in run.answers["test"].values() for row in cells(own) for cell in row)
        stage_quoted(experiment, "test", reviews, {name for cell in shown for name in cell.ids})

    def files_from_reviews(self, workspace: Workspace) -> list[str]:
        return [f"{self.folder}/{REVIEWS}"]

    def arguments(self, classifiers: list[str], results: Results) -> list[str]:
        return [results.options.test or "", *classifiers]

    def flags(self, results: Results) -> ReadOptions:
        return self.reading

    def page(self, run: Run) -> Page:
        page = sections.new_page("evaluation", "The saved models on another corpus", run)
        page.corpus = name_of_corpus(run.results.options.test or "")
        page.tables = accuracy.headline(run)
        page.context["confusions"] = find_confusions(run)
        sections.add_scores(page, run, is_other_corpus=True)
        return page


def _folder_name(corpus: str) -> str:
    """The corpus's file name, with that of its folder if the file is only `test.csv`."""
    path = Path(corpus)
    stem = path.name.partition(".")[0]
    name = f"{path.parent.name}_{stem}" if split_named(stem) and stem.isalpha() else stem
    name = re.sub(r"[^\w-]", "_", name.lower() or "corpus")[:60]
    return f"{name}_corpus" if name == LATEX else name


def _saved_model(file: Path) -> SavedModel:
    return SavedModel(load_model(file), content_digest(file))


def _task(name: str, saved: SavedModel, reviews: Reviews) -> Task:
    if saved.model.rules != reviews.documents.collection.rules:
        documents = saved.model.documents(reviews.documents.texts, reviews.documents.ids)
        reviews = replace(reviews, documents=documents)
    spec = Spec(name, "", [Candidate(saved.model.classifier, {})])
    return Task(spec, reviews[:0], {"test": reviews}, saved=saved)
