from pathlib import Path

import pytest

import harness
from harness.classifiers.config.spec import parse_spec
from harness.execution.search import plan_search
from tests.support import labelled, outputs, read_csv, real_data, toy_reviews


def test_the_best_on_validation_wins_and_every_trial_is_saved(toy):
    name = "unigrams:max_features=3/100,min_count=4/99999"
    tables = harness.run_all(name, corpus=toy)
    trials = read_csv(Path("results/trials.csv"))
    [winner] = [trial for trial in trials if trial["chosen"] == "True"]
    assert winner["settings"] == "max_features=100,min_count=4"
    assert float(winner["accuracy"]) == tables["accuracy"].validation[0]
    assert [bool(trial["problem"]) for trial in trials] == [False, True, False, True]
    assert tables["accuracy"].chosen_on[0] == "validation"


def test_without_validation_the_winner_is_refitted_on_all_of_training(toy):
    harness.run_all(["unigrams:max_features=3/100", "unigrams"], corpus=toy, split="70/0/30")
    assert {trial["reviews"] for trial in read_csv(Path("results/trials.csv"))} == {"140"}
    searched, plain = (data for name, data in outputs(Path()).items() if name.endswith(".model"))
    assert searched == plain


@pytest.mark.parametrize(("per_class", "rounds"), [(1, 0), (3, 3), (100, 5), (2500, 1)])
def test_how_much_is_held_out_inside_training(per_class, rounds):
    plan = plan_search(labelled(toy_reviews(per_class)), None, 0)
    assert len(plan.rounds) == rounds
    for fitted, held in plan.rounds:
        assert sorted([*fitted.documents.rows, *held.documents.rows]) == [*range(2 * per_class)]


def test_ten_folds_of_unigrams():
    assert harness.cross_validate("unigrams")["accuracy"].all_folds[0] == 85.85


def test_the_replication_is_near_the_authors_figures():
    table = harness.replicate(corpus=real_data("polarity_v1.tar.gz"))["replication"]
    gaps = table[table.learner == "svm"].gap.abs()
    assert (len(table), len(gaps)) == (23, 8)
    assert gaps.mean() <= 1.2
    assert gaps.max() <= 3
    assert "test folds included" in Path("results/replicate/report.md").read_text()


@pytest.mark.parametrize(("repeats", "has_letters"), [(1, {True}), (4, {False})])
def test_only_the_candidates_that_suit_the_texts_are_tried(repeats, has_letters):
    reviews = labelled([(i, " ".join([text] * repeats), y) for i, text, y in toy_reviews()])
    tried = parse_spec("optimized").suited_to(reviews).candidates
    assert len(tried) == 2
    assert {bool(candidate.classifier.features.characters) for candidate in tried} == has_letters
