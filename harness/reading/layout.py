"""Works out, from file names alone, which corpora a folder or an archive holds."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple

from harness.labels.pairs import KNOWN_LABELS, SENTIMENT_WORDS
from harness.labels.ratings import is_sentiment_word
from harness.labels.spelling import spelling
from harness.reading.detection.forms import TABLE_SUFFIXES
from harness.reading.detection.names import split_named
from harness.storage.workspace import MANIFEST

# The word lists are model-chosen. The patterns match a file's name, or a folder's with its slash.
_LITTER = re.compile(r"\.[^./]|__macosx/|__pycache__/|~\$|(thumbs\.db|desktop\.ini|icon\r|.*~)$")
_NO_REVIEW = re.compile(r"unsup/|(readme|licen[cs]e)(\.|$)")
_OTHER_FORMATS = (
    *(".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".png", ".jpg", ".jpeg"),
    *(".gif", ".zip", ".gz", ".bak", ".swp", ".lnk", ".py", ".ipynb", ".feat", ".vocab"),
)
CLASS_SUFFIXES = ("pos", "neg", "neu")
_FILLER = {"review", "reviews", "tweets", "texts", "txt", "files", "class", "data", "examples"}
_OF_LABELS = {"label", "labels", "y", "target", "targets", "sentiment", "sentiments", "ratings"}
_OF_TEXTS = {
    *_FILLER,
    *("text", "x", "sentences", "sents", "docs", "input", "inputs", "tok", "csv", "tsv"),
}


class Member(NamedTuple):
    """One file of a corpus."""

    path: str
    kind: Literal["review", "lines", "table"]  # one review, one a line, or one a row
    label: str = ""
    split: str = ""
    labels_path: str = ""  # a parallel file, with a label on each line


@dataclass
class Layout:
    """The corpora that some files form, and the files that are outside them."""

    corpora: dict[str, list[Member]] = field(default_factory=lambda: defaultdict(list))  # by root
    loose: list[str] = field(default_factory=list)  # text files outside any corpus
    left_out: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by reason


def find_layout(paths: Collection[str], given: Iterable[str] = ()) -> Layout:
    """Sort paths into corpora. `given` are the labels that the user has named."""
    layout, classes = Layout(), frozenset([*KNOWN_LABELS, "neutral", *given])
    texts = []
    candidates = _candidates(paths, layout)
    outside_class_folders = [p for p in candidates if not _class_folder(_folder(p), classes)]
    classes |= _further_classes(outside_class_folders)
    parallel = _parallel_files(outside_class_folders)
    label_files = set(parallel.values())
    for path in candidates:
        folder, _, name = path.rpartition("/")
        stem = name.rpartition(".")[0] or name
        if path in label_files:
            continue
        if path in parallel:
            root, member = folder, Member(path, "lines", "", split_named(name), parallel[path])
        elif name.lower().endswith(TABLE_SUFFIXES):
            label = class_named(stem, classes)
            root = folder if label or split_named(stem) else path
            member = Member(path, "table", label, split_named(stem))
        elif place := _class_folder(folder, classes):
            root, member = place.root, Member(path, "review", place.label, place.split)
        else:
            texts.append(path)
            continue
        _add(layout, root, member)
    foldered = {
        (root, member.split)
        for root, members in layout.corpora.items()
        for member in members
        if member.kind == "review"
    }
    splits = defaultdict(set)  # those that the files of each folder are named for
    for path in outside_class_folders:
        splits[_folder(path)].add(split_named(path.rpartition("/")[2]))
    for path in texts:
        _place_text(layout, path, classes, foldered, len(splits[_folder(path)] - {""}) > 1)
    return layout


def class_named(name: str, classes: Collection[str]) -> str:
    """The class that a file or folder is named for, as `Positive` and `neg_reviews` are."""
    if spelling(name) in classes:
        return name
    words = [word for word in _words(name) if word not in _FILLER]
    words = [word for word in words if not split_named(word)]
    return words[0] if len(words) == 1 and words[0] in classes and words[0].isalpha() else ""


def _further_classes(paths: list[str]) -> set[str]:
    """The steps of sentiment that files are named for, such as `neu`, if others are class files."""
    stems = [path.rpartition("/")[2].rpartition(".")[0] for path in paths]
    if not any(class_named(stem, SENTIMENT_WORDS) for stem in stems):
        return set()
    names = {name for stem in stems for name in [spelling(stem), *_words(stem)]}
    return set(filter(is_sentiment_word, names))


def _words(name: str) -> list[str]:
    return re.split(r"[\s_.-]+", name.casefold())


def _candidates(paths: Collection[str], layout: Layout) -> list[str]:
    outputs = tuple(p.removesuffix(MANIFEST) for p in paths if p.endswith(f"/{MANIFEST}"))
    tagged = {path[:-4] for path in paths if path.lower().endswith(".tag")}
    kept = []
    for path in sorted(paths):
        folder, _, name = path.lower().rpartition("/")
        if reason := _why_no_reviews_in(folder) or _why_no_review(name):
            layout.left_out[reason].append(path)
        elif path.startswith(outputs):
            layout.left_out["not a review"].append(path)
        elif tagged and path.lower().endswith(".txt") and path[:-4] in tagged:
            layout.left_out["superseded by a .tag twin"].append(path)
        else:
            kept.append(path)
    return kept


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _parallel_files(paths: list[str]) -> dict[str, str]:
    """Pair each file of texts with its file of labels: `train_text.txt`, `train_labels.txt`."""
    texts, label_files = defaultdict(list), {}
    for path in paths:
        words = re.findall(r"[^\W_]+", path.rpartition("/")[2].casefold())
        rest = tuple(word for word in words if word not in _OF_TEXTS | _OF_LABELS)
        if _OF_LABELS.intersection(words):
            label_files[_folder(path), rest] = path
        else:
            texts[_folder(path), rest].append(path)
    return {texts[key][0]: path for key, path in label_files.items() if len(texts[key]) == 1}


def _why_no_review(name: str) -> str:
    if _LITTER.match(name):
        return "made by the system"
    return "not a review" if _NO_REVIEW.match(name) or name.endswith(_OTHER_FORMATS) else ""


@cache
def _why_no_reviews_in(folder: str) -> str:
    return next(filter(None, (_why_no_review(f"{name}/") for name in folder.split("/"))), "")


class _Place(NamedTuple):
    root: str
    label: str
    split: str


@cache
def _class_folder(folder: str, classes: frozenset[str]) -> _Place | None:
    parts = folder.split("/")
    found = [n for n, part in enumerate(parts) if class_named(part, classes)]
    if not found:
        return None
    # In both pos/1/ and 1/pos/, the class is pos and not 1.
    at = next((n for n in reversed(found) if not parts[n].isdigit()), found[-1])
    inside = next(filter(None, map(split_named, parts[at : at + 2])), "")
    return _Place("/".join(parts[:at]), class_named(parts[at], classes), inside)


def _rooted(folder: str) -> tuple[str, str]:
    """The parent and the split of a folder that is named for one. Otherwise the folder itself."""
    above, _, name = folder.rpartition("/")
    return (above, split) if (split := split_named(name)) else (folder, "")


def _add(layout: Layout, root: str, member: Member) -> None:
    if member.kind == "table" and root == member.path:  # train/reviews.csv
        above, split = _rooted(root.rpartition("/")[0])
        root, member = (above, member._replace(split=split)) if split else (root, member)
    elif not member.split:
        root, split = _rooted(root)
        member = member._replace(split=split)
    layout.corpora[root].append(member)


def _place_text(
    layout: Layout,
    path: str,
    classes: frozenset[str],
    foldered: set[tuple[str, str]],
    is_among_splits: bool,
) -> None:
    """Place a text file that is outside the class folders.

    `foldered` has each root and split that has class folders. `is_among_splits` says whether the
    files of this one's folder are named for several splits.
    """
    folder, _, name = path.rpartition("/")
    stem, _, suffix = name.rpartition(".")
    parent, _, folder_name = folder.rpartition("/")
    is_class_suffix = suffix.isalpha() and suffix.lower() in {*CLASS_SUFFIXES, *classes}
    label = suffix.lower() if is_class_suffix else class_named(stem, classes)
    split, beside = split_named(name), _rooted(parent)
    if _rooted(folder) in foldered or (folder, "train") in foldered:
        layout.loose.append(path)
    elif split_named(folder_name) == "test" and (parent, "train") in foldered:
        layout.corpora[parent].append(Member(path, "review", "", "test"))
    elif folder and beside in foldered:  # a third class, such as neutral/
        layout.corpora[beside[0]].append(Member(path, "review", folder_name, beside[1]))
    elif label and not label.lstrip("-").isdigit():
        _add(layout, folder, Member(path, "lines", label, split))
    elif split and (is_among_splits or not re.search(r"\d", stem)):  # test_7.txt may be a review
        _add(layout, folder, Member(path, "table", "", split))
    else:
        layout.loose.append(path)
