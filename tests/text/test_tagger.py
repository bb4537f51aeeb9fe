import pickle

from nltk.tag.perceptron import PerceptronTagger

from harness.downloads.fetch import fetch
from harness.downloads.pins import POLARITY, TAGGER
from harness.downloads.resources import Resources
from harness.text.tagger import tag
from harness.text.tokeniser import tokenise


def test_agreement_with_nltks_own_tagger():
    theirs = PerceptronTagger(load=False)
    [weights] = fetch(TAGGER).values()
    theirs.model.weights, theirs.tagdict, theirs.model.classes = pickle.loads(weights)
    texts = [data.decode() for data in fetch(POLARITY).values()][::10]
    tokens = tokenise(texts)[0]
    sentences = (words for number in range(len(texts)) for words in tokens.lines(number))
    expected = [name for words in sentences for _, name in theirs.tag(words)]
    ours = tag(tokens, Resources())
    same = sum(ours.names[n] == name for n, name in zip(ours.ids, expected, strict=True))
    assert len(expected) > 100_000
    assert same / len(expected) >= 0.9999


def test_no_tokens():
    assert len(tag(tokenise([""])[0], Resources()).ids) == 0
