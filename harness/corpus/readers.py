"""Reads reviews from files in any of the supported forms. What it passes over goes in `notes`."""

import math
import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from harness.archives import Files, check_size
from harness.corpus import grids, labels
from harness.corpus.layout import Layout, Member, find_layout
from harness.corpus.notes import Notes
from harness.corpus.reviews import ReadOptions, Review, decode, printable, split_lines
from harness.corpus.tables import Labels, looks_like_a_table, read_table
from harness.errors import HarnessError, abbreviate, plural

T = TypeVar("T")

_DIGITS = re.compile(r"(\d+)")


def read_corpus(
    files: Files, where: str, options: ReadOptions, notes: Notes, wanted: Labels
) -> list[Review]:
    """The reviews of the one corpus among these files. A test set needs no labels."""
    layout = find_layout(files, labels.given_labels(options))
    if len(layout.corpora) > 1:
        _drop_other_tables(layout, files, options)
    if len(layout.corpora) > 1:
        places = {
            root or m.path.partition("/")[0] for root, ms in layout.corpora.items() for m in ms
        }
        listed = "".join(f"\n  {where}/{printable(place)}" for place in sorted(places)[:30])
        raise HarnessError(f"{where} holds several corpora. Name one, or move the others:{listed}")
    if layout.corpora:
        [(root, members)] = layout.corpora.items()
        layout.left_out["outside the corpus"] += layout.loose
    else:
        root, members = "", _loose_members(layout.loose, files, options, wanted == "needed")
    _note_left_out(layout, notes)
    return _read(files, root, _in_order(members), options, notes, wanted)


def new_texts(
    files: Files, options: ReadOptions, notes: Notes, by_line: bool, shares: int
) -> list[Callable[[], list[Review]]]:
    """Every text among these files, in order, as shares that can be read apart from each other."""
    layout = find_layout(files)
    _note_left_out(layout, notes)
    members = [member for members in layout.corpora.values() for member in members]
    paths = sorted([*(member.path for member in members), *layout.loose], key=_natural_order)
    members = [_unlabelled(path, files, options, by_line, len(paths) == 1) for path in paths]
    read = partial(_read, files, "", options=options, notes=notes, wanted="ignored")
    if all(member.kind == "review" for member in members):
        check_size("The input", sum(files[path].size for path in paths))
        return [partial(read, share) for share in _shared_out(members, shares)]
    return [share.copy for share in _shared_out(read(members), shares)]


def _shared_out(items: list[T], shares: int) -> list[list[T]]:
    size = max(math.ceil(len(items) / shares), 1)
    return [items[start : start + size] for start in range(0, len(items), size)]


def _natural_order(path: str) -> str:
    parts = _DIGITS.split(path)
    parts[1::2] = [digits.zfill(12) for digits in parts[1::2]]
    return "".join(parts)


def _unlabelled(
    path: str, files: Files, options: ReadOptions, by_line: bool, is_alone: bool
) -> Member:
    if path.lower().endswith(grids.SUFFIXES):
        return Member(path, "table")
    if is_alone and (
        options.text_column
        or looks_like_a_table(decode(files[path].read(), path, options.encoding))
    ):
        return Member(path, "table")
    return Member(path, "lines" if by_line or path.lower().endswith((".pos", ".neg")) else "review")


def _loose_members(
    paths: list[str], files: Files, options: ReadOptions, needs_labels: bool
) -> list[Member]:
    if len(paths) == 1:
        is_table = needs_labels or _unlabelled(paths[0], files, options, True, True).kind == "table"
        return [Member(paths[0], "table" if is_table else "lines")]
    # Folders with unknown names, such as fresh/ and rotten/, are labels to ask about.
    folders = [path.rpartition("/")[0].rpartition("/")[2] for path in paths]
    are_labels = needs_labels and len(set(folders)) > 1
    return [Member(p, "review", folder if are_labels else "") for p, folder in zip(paths, folders)]


def _drop_other_tables(layout: Layout, files: Files, options: ReadOptions) -> None:
    """A table beside a corpus, such as a sample submission, is no second corpus."""
    others = []
    for root, members in layout.corpora.items():
        if [member.path for member in members] == [root]:
            try:
                read_table(files[root].read(), root, options, Notes(), "needed")
            except HarnessError:
                others.append(root)
    if len(others) < len(layout.corpora):
        for root in others:
            layout.left_out["not a table of labelled reviews"].append(root)
            del layout.corpora[root]


def _note_left_out(layout: Layout, notes: Notes) -> None:
    for reason, paths in layout.left_out.items():
        if paths:
            examples = abbreviate(map(printable, paths), 3)
            notes.warn(f"Left out {plural(len(paths), 'file')} ({reason}): {examples}.")


def _in_order(members: list[Member]) -> list[Member]:
    """The test set last, and positive reviews first."""
    return sorted(members, key=lambda m: (m.split == "test", -labels.KNOWN.get(m.label, 0)))


def _read(
    files: Files,
    root: str,
    members: list[Member],
    options: ReadOptions,
    notes: Notes,
    wanted: Labels,
) -> list[Review]:
    check_size("The input", sum(files[member.path].size for member in members))
    sharing_a_split = Counter(member.split for member in members)
    reviews: list[Review] = []
    for path, kind, label, split in members:
        name = printable(path.removeprefix(f"{root}/"))
        data = files[path].read()
        if kind == "review":
            reviews.append(Review(name, decode(data, name, options.encoding), label, split, name))
            continue
        if kind == "lines":
            lines = enumerate(split_lines(decode(data, name, options.encoding)), 1)
            rows = [Review(str(n), line, file=name, row=n) for n, line in lines if line.strip()]
        elif label or (split == "test" and len(sharing_a_split) > 1):
            rows = read_table(data, name, options.after(reviews), notes, "optional")
        else:
            rows = read_table(data, name, options, notes, wanted)
        prefix = f"{name}:" if sharing_a_split[split] > 1 else ""
        reviews += [
            Review(prefix + r.id, r.text, r.label or label, r.split or split, *r[4:]) for r in rows
        ]
    return reviews
