"""Decides which of an input's files are read, and records why the others are left out."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Literal

from harness.errors import HarnessError, abbreviate
from harness.labels.classes import NEGATIVE, POSITIVE
from harness.labels.pairs import KNOWN_LABELS
from harness.labels.selection import classes_flag
from harness.labels.spelling import spelling
from harness.reading.detection.forms import TABLE_SUFFIXES
from harness.reading.detection.names import split_named
from harness.reading.inputs import Input, Purpose, ReadContext
from harness.reading.layout import CLASS_SUFFIXES, Layout, Member, find_layout

_OTHER_TABLE = "not a table of labelled reviews"
_DIGITS = re.compile(r"(\d+)")


def corpus_members(
    source: Input, context: ReadContext, holds_reviews: Callable[[Member], bool]
) -> tuple[str, list[Member], Layout]:
    """The folder and the files of the one corpus in an input, positive reviews first."""
    layout = find_layout(source.files, context.labels)
    if len(source.files) == 1 and not layout.corpora:  # a single file is read, whatever its name
        return "", [Member(path, "table") for path in source.files], Layout()
    if not layout.corpora and (names := _own_class_folders(layout.loose, context)):
        layout = find_layout(source.files, names)
    if len(layout.corpora) > 1:
        _drop_other_tables(layout, holds_reviews)
    if len(layout.corpora) > 1:
        places = {
            r or m.path.partition("/")[0] for r, found in layout.corpora.items() for m in found
        }
        listed = "".join(f"\n  {source.name}/{place}" for place in sorted(places)[:30])
        raise HarnessError(
            f"{source.name} holds several corpora. Name one, or move the others:{listed}"
        )
    if layout.corpora:
        [(root, members)] = layout.corpora.items()
        layout.left_out["outside the corpus"] += layout.loose
        if not context.selection.is_complete:
            _refuse_possible_class_files(members, [*layout.loose, *layout.left_out[_OTHER_TABLE]])
    else:
        kind: Literal["table", "review"] = "table" if len(layout.loose) == 1 else "review"
        root, members = "", [Member(path, kind) for path in layout.loose]
    members.sort(key=lambda member: (member.split == "test", _class_order(member.label)))
    return root, members, layout


def new_text_members(source: Input, by_line: bool) -> tuple[list[Member], Layout]:
    """Every file that holds texts, in the order of their names, and with no label or split."""
    if len(source.files) == 1:
        layout, paths = Layout(), list(source.files)
    else:
        layout = find_layout(source.files)
        found = [member for members in layout.corpora.values() for member in members]
        layout.left_out["labels"] += [member.labels_path for member in found if member.labels_path]
        paths = [*(member.path for member in found), *layout.loose]
        by_line = by_line or bool(layout.left_out["labels"])
    members = []
    for path in sorted(paths, key=_natural_order):
        if by_line or path.lower().rpartition(".")[2] in CLASS_SUFFIXES:
            members.append(Member(path, "lines"))
        elif len(paths) == 1 or path.lower().endswith(TABLE_SUFFIXES):
            members.append(Member(path, "table"))
        else:
            members.append(Member(path, "review"))
    return members, layout


def _refuse_possible_class_files(members: list[Member], left_out: list[str]) -> None:
    """Stop at a file that is named like the class files beside it: `other.txt` and `pos.txt`."""
    class_files = [member for member in members if member.label and member.kind != "review"]
    found = {}
    for path in left_out:
        for member in class_files:
            if name := _differing_name(PurePosixPath(path), PurePosixPath(member.path)):
                found[path] = name
    if found:
        known = [[label] for label in dict.fromkeys(member.label for member in class_files)]
        others = [[name] for name in dict.fromkeys(found.values())]
        raise HarnessError(
            f"Cannot tell whether {abbreviate(found)} holds a class, as {class_files[0].path} does."
            f"\nIf so, give {classes_flag(known + others)}\nIf not, give {classes_flag(known)}"
        )


def _differing_name(file: PurePosixPath, class_file: PurePosixPath) -> str:
    """The stem or the suffix of a file, if its path differs from a class file's only in that."""
    if file.parent != class_file.parent:
        return ""
    if file.suffix == class_file.suffix:
        return file.stem
    has_class_suffix = class_file.suffix[1:].lower() in CLASS_SUFFIXES
    return file.suffix[1:] if has_class_suffix and file.stem == class_file.stem else ""


def _class_order(label: str) -> int:
    return (POSITIVE, None, NEGATIVE).index(KNOWN_LABELS.get(spelling(label)))


def _natural_order(path: str) -> str:
    parts = _DIGITS.split(path)
    parts[1::2] = [digits.zfill(12) for digits in parts[1::2]]
    return "".join(parts)


def _own_class_folders(paths: list[str], context: ReadContext) -> set[str]:
    """The names of a corpus's folders, such as fresh/ and rotten/, if they can be its labels."""
    folders = {path.rpartition("/")[0].rpartition("/")[2] for path in paths}
    names = {spelling(folder) for folder in folders if not split_named(folder)} - {""}
    return names if len(names) > 1 and context.purpose is Purpose.CORPUS else set()


def _drop_other_tables(layout: Layout, holds_reviews: Callable[[Member], bool]) -> None:
    """Leave out the tables without labelled reviews, such as a sample submission."""
    alone = {root: found[0] for root, found in layout.corpora.items() if found[0].path == root}
    others = [root for root, member in alone.items() if not holds_reviews(member)]
    if len(others) < len(layout.corpora):
        for root in others:
            layout.left_out[_OTHER_TABLE].append(root)
            del layout.corpora[root]
