from pathlib import Path

import pytest

from harness import errors
from harness.classifiers.config.spec import parse_spec
from harness.errors import HarnessError, UsageError
from harness.results.schema import file_stem


def test_settings_reach_the_classifier_and_its_features():
    svm = parse_spec("unigrams:c=0.1,min_count=2,tweets=yes").candidates[0].classifier
    assert (svm.options.c, svm.features.min_count, svm.features.cleaning.tweets) == (0.1, 2, True)


def test_several_values_are_a_search_and_given_ones_leave_it():
    spec = parse_spec("knn:k=1/3")
    assert len(spec.candidates) == 6
    assert spec.searched == ["k", "distance"]
    assert parse_spec("knn:k=1/3,distance=angle").searched == ["k"]
    assert parse_spec("nb:features=unigrams/bigrams").searched == ["features"]


def test_a_file_is_one_value():
    [lexicon] = parse_spec("lexicon:words=a/b,c d.txt").candidates
    assert lexicon.classifier.features.words == Path("a/b,c d.txt")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("unigram", "There are: baseline, unigrams"),
        ("unigrams:cost=1", "It has: .*min_count.* c, j"),
        ("unigrams:features=bigrams", "no setting 'features'"),
        ("unigrams:c=0,5", "number"),
        ("unigrams:c=0", "above 0"),
        ("unigrams:c=nan", "number"),
        ("unigrams:c", "name=value"),
        ("unigrams:c=1,c=2", "once"),
        ("unigrams:min_count=1.5", "whole number"),
        ("unigrams:counts=maybe", "true or false"),
        ("knn:distance=far", "ssd, angle, common"),
        ("nb:features=words", "unigrams, bigrams"),
        ("logistic:momentum=1", "below 1"),
        ("knn:k=" + "/".join(map(str, range(1, 500))), "at most 1,000"),
    ],
)
def test_a_wrong_name_or_setting_lists_the_right_ones(text, message):
    with pytest.raises(UsageError, match=message):
        parse_spec(text)


def test_a_missing_extra_gives_the_command(monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda name: None)
    with pytest.raises(HarnessError, match=r'pip install "\.\[neural\]"'):
        parse_spec("mlp")


def test_different_names_get_different_and_safe_files():
    names = ["knn:k=1/3", "knn:k=1_3", "lexicon:words=../A", "lexicon:words=../a", "a:" + "b" * 300]
    stems = {file_stem(name).lower() for name in names}
    assert len(stems) == len(names)
    assert all("/" not in stem and len(stem) < 120 for stem in stems)


def test_a_search_over_kernels_tries_each_setting_only_where_it_counts():
    spec = parse_spec("unigrams:kernel=linear/rbf,gamma=0.5/1")
    assert [candidate.chosen for candidate in spec.candidates] == [
        {"kernel": "linear"},
        {"kernel": "rbf", "gamma": "0.5"},
        {"kernel": "rbf", "gamma": "1"},
    ]
