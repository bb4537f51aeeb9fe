"""Finds the files of one split that must not be pooled: copies, and files with dummy labels."""

import re
from collections import defaultdict
from itertools import combinations, permutations

from harness.errors import HarnessError
from harness.labels.spelling import MISSING
from harness.reading.inputs import Input
from harness.reading.plan import FilePlan, ReadPlan
from harness.reading.reader import RawReviews, read_part

_SHARD = re.compile(r"\d+-of-\d+")  # a piece of a table that may be sorted by label
_ADVICE = "Move one of them away."


def leave_out_copies(source: Input, plan: ReadPlan) -> None:
    """Leave out each file that adds nothing to another of its split. Stop at a doubtful one."""
    by_split = defaultdict(list)
    for part in sorted(plan.parts, key=lambda part: len(part.path)):
        if part.table:
            by_split[part.split].append(part)
    for split, parts in by_split.items():
        if len(parts) == 1:
            continue
        files = {part: _File(part, read_part(source, plan, part)) for part in parts}
        for first, second in permutations(parts, 2):
            if first in files and second in files and files[second].copies(files[first]):
                del files[second]
                plan.parts.remove(second)
                plan.left_out[f"a copy of {first.path}"].append(second.path)
        for one, other in combinations(files.values(), 2):
            _refuse_near_copies(one, other)
        if split in ("validation", "test"):
            for one, other in permutations(files.values(), 2):
                _refuse_dummy_labels(one, other)


class _File:
    """The distinct texts and labels of one file."""

    def __init__(self, part: FilePlan, reviews: RawReviews) -> None:
        self.path, self.is_class_file = part.path, bool(part.label)
        self.rows = set(zip(map(str.strip, reviews.texts), reviews.labels))
        self.texts = {text for text, _ in self.rows}
        self.labels = set(reviews.labels) - MISSING

    def copies(self, other: "_File") -> bool:
        """Whether this has the other file's texts, with the same labels or with none."""
        return self.rows == other.rows or (not self.labels and self.texts == other.texts)


def _refuse_near_copies(one: _File, other: _File) -> None:
    if 2 * len(one.rows & other.rows) > min(len(one.rows), len(other.rows)):
        raise HarnessError(
            f"{one.path} and {other.path} hold mostly the same reviews, as a stray copy would. "
            + _ADVICE
        )
    are_class_files = one.is_class_file and other.is_class_file
    shared = len(one.texts & other.texts)
    if not are_class_files and 2 * shared > min(len(one.texts), len(other.texts)):
        raise HarnessError(
            f"{one.path} and {other.path} hold mostly the same texts with different labels, so "
            f"one of them may have dummy labels. {_ADVICE}"
        )


def _refuse_dummy_labels(one: _File, other: _File) -> None:
    """Stop at a file with only one label beside a file with several, unless it is a shard."""
    is_shard = bool(_SHARD.search(one.path))
    is_constant = len(one.labels) == 1 and len(one.rows) > 1 and not one.is_class_file
    if is_constant and len(other.labels) > 1 and not is_shard:
        raise HarnessError(
            f"Every review in {one.path} has the label {min(one.labels)!r}, which may be a dummy. "
            f"It would be pooled with {other.path}. Move it away, or join the two files."
        )
