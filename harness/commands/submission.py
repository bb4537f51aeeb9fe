"""The form of a course's or a contest's sample submission."""

import logging
import re
from dataclasses import dataclass
from pathlib import Path

from harness.errors import HarnessError, UsageError, abbreviate
from harness.labels.classes import NEGATIVE, POLARITY, POSITIVE, TIE_NAME, Classes, LabelMap
from harness.labels.pairs import pairs_with
from harness.labels.spelling import FASTTEXT_PREFIX, MISSING, spelling
from harness.options import ReadOptions
from harness.reading.detection.contents import Content
from harness.reading.detection.forms import find_form
from harness.reading.detection.headers import find_header
from harness.reading.detection.names import Role, likely_role
from harness.reading.inputs import Input, Purpose, ReadContext
from harness.reading.plan import CorpusFormat, Format
from harness.storage.archives import list_files

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sample:
    """A sample submission's header, separator, order of columns and spelling of the labels."""

    header: tuple[str, ...]
    separator: str
    labels_lead: bool
    spellings: dict[str, str]  # of each class
    ids: list[str]

    def labels(self, predicted: list[str | None]) -> list[str]:
        """Some answers as the sample spells them. An empty text's stays empty."""
        if TIE_NAME in predicted and TIE_NAME not in self.spellings:
            raise HarnessError("The sample has no label for a tie. Use another --model.")
        return [self.spellings[label] if label else "" for label in predicted]

    def warn_of_other_ids(self, ids: list[str]) -> None:
        """Warn if the input has as many texts as the sample, but under other ids."""
        if len(ids) == len(self.ids) and set(ids) != set(self.ids):
            log.warning(
                "The input's ids (%s) are not the sample's (%s). See --id-column.",
                *(abbreviate(found, 3) for found in (ids, self.ids)),
            )


def read_sample(
    path: Path, options: ReadOptions, training: CorpusFormat, classes: Classes
) -> Sample:
    """Read a sample submission, and work out how it spells each of the model's classes."""
    source = Input(str(path), list_files(path))
    context = ReadContext(ReadOptions(), Purpose.CORPUS, takes_flags=False)
    name = next(iter(source.files), "")
    form = find_form(source, name, context, Format.SEPARATED, is_settled=False)
    grid = source.grid(name, form)
    table = find_header(grid, name, context)
    if table.width != 2 or len(source.files) != 1:
        raise UsageError(f"--like needs a table of two columns, id and label; {path} is not one.")
    first, second = (Content.of(grid.rows[table.start :], column) for column in (0, 1))
    roles = [likely_role(name) for name in table.header]
    if Role.ID in roles:
        labels_lead = roles[1] is Role.ID
    else:
        labels_lead = len(set(first.values)) < len(set(second.values))
    shown, ids = (first, second) if labels_lead else (second, first)
    distinct = list(dict.fromkeys(shown.values))
    numbers = training.class_numbers if training.classes == classes else {}
    if distinct and numbers.keys() >= set(distinct) and not options.positive:
        spellings = {classes.names[i]: number for number, i in numbers.items() if i is not None}
    elif classes == POLARITY:
        spellings = _spellings(distinct, options, training.label_map, path)
    else:
        spellings = _own_spellings(distinct, classes, path)
    return Sample(table.header, form.separator or ",", labels_lead, spellings, ids.values)


def _spellings(
    shown: list[str], options: ReadOptions, training: LabelMap, path: Path
) -> dict[str, str]:
    """How the sample spells pos and neg. It often shows only one, which implies the other."""
    if options.positive and options.negative:
        return {"pos": options.positive, "neg": options.negative}
    typed = _by_spelling(shown)
    own = {label: side for label, side in training.items() if side in (NEGATIVE, POSITIVE)}
    pairs = [own] if len(own) == 2 and typed.keys() <= own.keys() else pairs_with(typed)
    if not typed:
        pairs = pairs[:1]
    if len(pairs) != 1:
        raise HarnessError(
            f"Cannot tell how {path} spells the two classes: its labels are {abbreviate(typed)}. "
            "Give both spellings, with --positive and --negative."
        )
    example, spellings = next(iter(typed.values()), ""), {}
    for side, name in ((POSITIVE, "pos"), (NEGATIVE, "neg")):
        choices = [label for label, meant in pairs[0].items() if meant == side]
        in_sample = [typed[label] for label in choices if label in typed]
        nearest = min(choices, key=lambda label: abs(len(label) - len(spelling(example))))
        spellings[name] = in_sample[0] if in_sample else _styled(nearest, example)
    return spellings


def _own_spellings(shown: list[str], classes: Classes, path: Path) -> dict[str, str]:
    """How the sample spells a user's own classes. Any that it lacks copy its style."""
    typed = _by_spelling(shown)
    names = {spelling(name): name for name in classes.names}
    if not typed.keys() <= names.keys():
        raise HarnessError(
            f"{path} has the labels {abbreviate(typed.values())}, and the model has "
            f"{abbreviate(classes.names, 10)}."
        )
    restyled = [label for key, label in typed.items() if label != names[key]]
    return {
        name: typed.get(key) or (_styled(key, restyled[0]) if restyled else name)
        for key, name in names.items()
    }


def _by_spelling(shown: list[str]) -> dict[str, str]:
    """The sample's labels by their spelling, without placeholders such as `NA` and `None`."""
    return {spelling(x): x for x in shown if spelling(x) not in {*MISSING, "none"}}


def _styled(label: str, example: str) -> str:
    """A label in the style of another: with its prefix, and its case or its decimals."""
    prefix = FASTTEXT_PREFIX if example.startswith(FASTTEXT_PREFIX) else ""
    example = example.removeprefix(prefix)
    if (decimals := re.search(r"[.,]0+$", example)) and "." not in label:
        label += decimals[0]
    elif example.isupper():
        label = label.upper()
    elif example.istitle():
        label = label.title()
    return prefix + label
