from harness.features.resources.subjectivity import subjectivity
from harness.text.documents import Documents


def test_opinions_are_told_from_plot_and_reviews_do_not_touch():
    plot, opinion = "He returns to his village to find her father.", "It's a funny, moving film."
    together = subjectivity(Documents.of([plot, opinion]).collection)
    assert together[0] < 0 < together[1]
    assert together[0] == subjectivity(Documents.of([plot]).collection)[0]
