"""Saves the texts that a study's page quotes, since `report` reads no corpus."""

from collections.abc import Container

from harness.corpus.reviews import Reviews
from harness.results.files import REVIEWS, to_json
from harness.results.schema import QuotedReviews
from harness.studies.support.experiment import Experiment


def stage_quoted(experiment: Experiment, split: str, reviews: Reviews, ids: Container[str]) -> None:
    """Stage the texts of the reviews that have these ids. Vectors have none."""
    documents = reviews.documents
    pairs = zip(documents.ids, documents.texts) if documents.collection.holds_text else ()
    quoted = QuotedReviews(split, {name: text for name, text in pairs if name in ids})
    experiment.workspace.stage(f"{experiment.results.folder}/{REVIEWS}", to_json(quoted, None))
