"""Any table that the csv module writes, with a header, reads back row for row or asks."""

import csv
import io

from hypothesis import example, given, settings
from hypothesis import strategies as st

from harness import HarnessError
from harness.options import ReadOptions
from harness.reading.inputs import Input
from harness.reading.notes import Notes
from harness.reading.planner import plan_corpus, plan_new_texts
from harness.reading.reader import read
from harness.storage.archives import in_memory

PIECES = [*"\n\t,;|\"' .@é7", "\r\n", ", ", "good", "film", "pos", "text", "a fine plot", "\x85"]
texts = st.lists(st.sampled_from(PIECES), max_size=7).map(lambda pieces: "".join([*pieces, "end"]))
tables = st.fixed_dictionaries(
    {
        "texts": st.lists(texts, min_size=2, max_size=12),
        "names": st.sampled_from(
            [("text", "label", "id"), ("Review", "stars", "Nr"), ("Kritik", "Urteil", "Zeile")]
        ),
        "labels": st.sampled_from([("pos", "neg"), ("1", "0"), ("good", "bad")]),
        "columns": st.sampled_from([(0, 1), (1, 0), (2, 0, 1), (2, 1, 0), (0,), (2, 0)]),
        "delimiter": st.sampled_from(",;\t|"),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
        "lineterminator": st.just("\r\n"),
    }
)

USUAL = {"labels": ("pos", "neg"), "quoting": csv.QUOTE_MINIMAL, "lineterminator": "\r\n"}
ONE_COLUMN_WITH_TABS = USUAL | {
    "texts": [";\tend", "end", ";\tend", ";\tend"],
    "names": ("text", "label", "id"),
    "columns": (0,),
    "delimiter": ",",
}
HEADER_LIKE_ROW = USUAL | {
    "texts": ["text|end", "end", "a|text||end", "text||end", "a|text||end"],
    "names": ("Kritik", "Urteil", "Zeile"),
    "columns": (1, 0),
    "delimiter": "\t",
}


def written(texts, names, labels, columns, **dialect):
    rows = [names, *((text, labels[n % 2], n + 1) for n, text in enumerate(texts))]
    file = io.StringIO()
    csv.writer(file, **dialect).writerows([row[n] for n in columns] for row in rows)
    return Input("a.csv", {"a.csv": in_memory(file.getvalue().encode())})


def test_row_for_row_or_a_question():
    outcomes = []

    @settings(max_examples=600)
    @given(tables, st.booleans())
    @example(ONE_COLUMN_WITH_TABS, False)
    @example(ONE_COLUMN_WITH_TABS | {"texts": [";\tend", "text\tend"]}, False)
    @example(HEADER_LIKE_ROW, False)
    def check(table, is_training):
        source, is_training = written(**table), is_training and 1 in table["columns"]
        try:
            if is_training:
                reading = plan_corpus(source, ReadOptions())
            else:
                reading = plan_new_texts(source, ReadOptions(), None, False, False)
            reviews = read(source, reading, Notes())
        except HarnessError as question:
            assert " --" in str(question)
            outcomes.append("asked")
            return
        outcomes.append("read")
        assert [text.split() for text in reviews.texts] == [t.split() for t in table["texts"]]
        assert reviews.ids == [str(n + 1) for n in range(len(reviews))]
        if is_training:
            assert reviews.labels == [table["labels"][n % 2] for n in range(len(reviews))]

    check()
    assert outcomes.count("read") > 3 * outcomes.count("asked")
