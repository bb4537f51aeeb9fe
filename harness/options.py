"""Every shared option, declared once. Flags, Python keywords and checks follow from these fields.

The command line imports this module for `--help`, so it must not import numpy.
"""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple, Self

from harness.downloads.pins import CORPORA
from harness.errors import UsageError, abbreviate

DATE_ORDERS = ("dmy", "mdy", "ymd")
METRICS = ("accuracy", "macro_f1")
SVMLIGHT, BUILTIN = SOLVERS = ("svmlight", "builtin")
QUOTINGS = ("double", "backslash", "none")
NONE = "none"  # as the value of --separator, --id-column or --split-column
_SEPARATOR_NAMES = {
    "tab": "\t",
    "\\t": "\t",
    "space": " ",
    "comma": ",",
    "semicolon": ";",
    NONE: "",
}
_LABEL_IN_CLASSES = re.compile(r'\s*(?:"([^"]*)"\s*|([^,=]*))(=|,|$)')

# The value of a flag that can be repeated. One value stays a string, as saved hashes have it.
OneOrMore = str | tuple[str, ...]
Progress = Callable[[int, int], None]  # is called with the jobs done, and the jobs in all


class Kind(Enum):
    """What an option's value is."""

    TEXT = auto()
    NUMBER = auto()
    SWITCH = auto()
    FOLDER = auto()
    CORPUS = auto()  # a path, or the name of a public corpus
    SHARES = auto()
    LABELS = auto()
    CLASSES = auto()
    CONDITION = auto()
    COLUMN = auto()
    METADATA_COLUMN = auto()  # `--NAME-column` fills `Reviews.metadata[NAME]`
    CALLBACK = auto()  # a keyword in Python, with no flag


_CAN_BE_CLEARED = (Kind.CLASSES, Kind.CONDITION)  # an empty value undoes a remembered one


class Declaration(NamedTuple):
    """How an option is typed, described and checked."""

    kind: Kind
    metavar: str
    help: str
    check: Callable[[Any], object] | None = None
    choices: tuple[str, ...] = ()
    opposite: str = ""  # the flag that turns a switch off
    repeats: bool = False  # the flag can be given several times


def option(kind: Kind, metavar: str, help: str, default: object = None, **rest: Any) -> Any:
    """Declare an option as a dataclass field."""
    return field(default=default, metadata={"option": Declaration(kind, metavar, help, **rest)})


def parse_separator(typed: str) -> str:
    """The character that `--separator` names. It is empty for a table of one column."""
    separator = _SEPARATOR_NAMES.get(typed.lower(), typed)
    if len(separator) > 1 or separator in ('"', "\\", "\n", "\r"):
        raise UsageError(f"--separator takes one character, tab, space or none, not {typed!r}.")
    return separator


def parse_shares(text: str) -> list[float]:
    """The percentages for training, validation and test that `--split` gives."""
    try:
        shares = [float(share.strip(" %")) for share in text.split("/")]
    except ValueError:
        shares = []
    if len(shares) != 3 or min(shares) < 0 or not math.isclose(sum(shares), 100, abs_tol=0.11):
        raise UsageError(
            f"--split takes the shares of train/validation/test, adding up to 100, "
            f"such as 80/10/10 or 70/0/30; {text!r} is not that."
        )
    return shares


def parse_classes(text: str) -> list[list[str]]:
    """The labels of each class that `--classes` gives. Double quotes protect `,` and `=`."""
    classes: list[list[str]] = [[]]
    for quoted, plain, delimiter in _LABEL_IN_CLASSES.findall(text):
        label = (quoted or plain).strip()
        if not label:
            raise UsageError(f"--classes takes labels, such as A,B or A,B=C, not {text!r}.")
        classes[-1].append(label)
        if not delimiter:
            break
        if delimiter == ",":
            classes.append([])
    return classes


def quote_label(label: str) -> str:
    """A label as it is written in the value of `--classes`."""
    return f'"{label}"' if "," in label or "=" in label else label


def parse_condition(text: str) -> tuple[str, str]:
    """The column and the value that one `--where` gives."""
    column, equals, value = text.partition("=")
    if not (column.strip() and equals):
        raise UsageError(f"--where takes COLUMN=VALUE, such as language=en, not {text!r}.")
    return column.strip(), value.strip()


def each(value: OneOrMore | None) -> tuple[str, ...]:
    """The values of a flag that can be repeated."""
    values = value if isinstance(value, tuple) else (value,)
    return tuple(filter(None, values))


def _check_encoding(encoding: str) -> None:
    try:
        b"a".decode(encoding or "utf-8", "ignore")
    except LookupError:
        raise UsageError(f"--encoding {encoding} is not a known encoding.") from None


def _check_seed(seed: int) -> None:
    if not 0 <= seed < 2**32:
        raise UsageError("--seed must be a whole number from 0 to 4294967295.")


def _check_jobs(jobs: int) -> None:
    if jobs < 1:
        raise UsageError("--jobs must be at least 1.")


@dataclass(frozen=True)
class ReadOptions:
    """How files are read. An option that is None is detected from the file."""

    text_column: OneOrMore | None = option(  # noqa: RUF009
        Kind.COLUMN,
        "NAME",
        "The column of texts, by name or number. Repeat it to join several.",
        repeats=True,
    )
    label_column: str | None = option(
        Kind.COLUMN, "NAME", "The column of labels, by name or number."
    )
    id_column: str | None = option(
        Kind.COLUMN, "NAME", "The column of ids, or none for row numbers."
    )
    split_column: str | None = option(
        Kind.COLUMN, "NAME", "The column of splits, or none to ignore one."
    )
    group_column: str | None = option(
        Kind.METADATA_COLUMN, "NAME", "Rows that share a value here stay in one split or fold."
    )
    time_column: str | None = option(
        Kind.METADATA_COLUMN, "NAME", "The column of dates: the oldest rows train, the newest test."
    )
    date_order: str | None = option(
        Kind.TEXT, "ORDER", "For dates such as 03/04/21: dmy, mdy or ymd.", choices=DATE_ORDERS
    )
    where: OneOrMore | None = option(  # noqa: RUF009
        Kind.CONDITION,
        "COLUMN=VALUE",
        "Keep only the rows with this value. It can be repeated.",
        check=parse_condition,
        repeats=True,
    )
    classes: str | None = option(
        Kind.CLASSES,
        "A,B=C",
        "Keep only these labels. B=C makes C count as B.",
        check=parse_classes,
    )
    positive: str | None = option(
        Kind.LABELS, "LABEL", "The label of positive reviews, or several: 4,5."
    )
    negative: str | None = option(
        Kind.LABELS, "LABEL", "The label of negative reviews. Other labels are left out."
    )
    encoding: str | None = option(
        Kind.TEXT, "NAME", "The files' encoding, such as cp1251.", check=_check_encoding
    )
    separator: str | None = option(
        Kind.TEXT,
        "CHARACTER",
        "What separates cells; also tab, space or none.",
        check=parse_separator,
    )
    quoting: str | None = option(
        Kind.TEXT, "KIND", "How a cell holds a quote: double, backslash or none.", choices=QUOTINGS
    )
    header: bool | None = option(
        Kind.SWITCH, "", "Whether a table's first row names its columns.", opposite="--no-header"
    )

    @property
    def metadata_columns(self) -> dict[str, str]:
        """The column that is given for each kind of metadata: `x` for `--x-column`."""
        return {
            name.removesuffix("_column"): getattr(self, name)
            for name, declared in declarations(type(self)).items()
            if declared.kind is Kind.METADATA_COLUMN and getattr(self, name)
        }

    @property
    def conditions(self) -> dict[str, list[str]]:
        """For each column that `--where` names, the values that it keeps."""
        kept: dict[str, list[str]] = {}
        for column, value in map(parse_condition, each(self.where)):
            kept.setdefault(column, []).append(value)
        return kept

    @property
    def named_columns(self) -> list[str]:
        """Every column that a flag names."""
        roles = [self.label_column, self.id_column, self.split_column]
        others = [*self.metadata_columns.values(), *self.conditions]
        return [*each(self.text_column), *filter(None, roles), *others]


@dataclass(frozen=True)
class DataOptions(ReadOptions):
    """The reviews, their splits, and how they are trained on. A workspace remembers these."""

    corpus: str = option(
        Kind.CORPUS,
        "PATH_OR_NAME",
        "Your reviews, or polarity (default), polarity-v1, imdb.",
        "polarity",
    )
    test: str | None = option(
        Kind.CORPUS, "PATH", "A test set that is kept apart, with or without labels."
    )
    split: str | None = option(
        Kind.SHARES,
        "A/B/C",
        "Shares of train/validation/test. Default: 80/10/10.",
        check=parse_shares,
    )
    seed: int = option(
        Kind.NUMBER, "N", "For random splits and training. Default: 0.", 0, check=_check_seed
    )
    metric: str | None = option(
        Kind.TEXT,
        "NAME",
        "accuracy or macro_f1. Default: accuracy, unless it cannot beat the majority rate.",
        choices=METRICS,
    )
    solver: str | None = option(
        Kind.TEXT,
        "NAME",
        "What trains the SVMs: svmlight (default), or builtin, which needs no SVMlight.",
        choices=SOLVERS,
    )
    hide_test: bool | None = option(  # None until --hide-test or --show-test is given
        Kind.SWITCH,
        "",
        "Keep the test split out of every output, until it is shown.",
        opposite="--show-test",
    )

    @property
    def reading(self) -> ReadOptions:
        """Only the options that say how files are read."""
        return ReadOptions(**{name: getattr(self, name) for name in declarations(ReadOptions)})

    @property
    def paths(self) -> dict[str, str]:
        """The options that name a file or a folder, and not a public corpus."""
        named = {"corpus": self.corpus, "test": self.test}
        return {name: path for name, path in named.items() if path and path not in CORPORA}

    def with_paths(self, convert: Callable[[str], str]) -> Self:
        """A copy with a function applied to each path."""
        converted: dict[str, Any] = {name: convert(path) for name, path in self.paths.items()}
        return replace(self, **converted)


@dataclass(frozen=True)
class RunOptions:
    """Where and how one command runs. None of these changes a result."""

    workspace: Path = option(  # noqa: RUF009
        Kind.FOLDER, "DIR", "Where results go. Default: the current folder.", Path()
    )
    replace: bool = option(
        Kind.SWITCH, "", "Discard the workspace's results for other data.", False
    )
    jobs: int | None = option(
        Kind.NUMBER,
        "N",
        "How many jobs run at a time. Default: one for each core.",
        check=_check_jobs,
    )
    scheduler: str | None = option(Kind.TEXT, "ADDRESS", "Run the jobs on this Dask cluster.")
    progress: Progress | None = option(  # noqa: RUF009
        Kind.CALLBACK, "", "Is called as jobs finish."
    )


def declarations(*groups: type) -> dict[str, Declaration]:
    """The options of some option classes, by name. The default is all options."""
    return {
        declared.name: declared.metadata["option"]
        for group in groups or (DataOptions, RunOptions)
        for declared in fields(group)
    }


@dataclass(frozen=True)
class Options:
    """The options that one command was given."""

    data: Mapping[str, Any]  # only those that were given, since they override remembered ones
    run: RunOptions

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Check and sort options by name. A value of None counts as not given."""
        declared = declarations()
        if unknown := given.keys() - declared.keys():
            raise UsageError(
                f"There is no option {abbreviate(sorted(unknown))}. "
                f"There are: {', '.join(declared)}."
            )
        data: dict[str, Any] = {}
        run: dict[str, Any] = {}
        for name, value in given.items():
            if value is not None:
                group = run if name in declarations(RunOptions) else data
                group[name] = _checked(name, declared[name], value)
        return cls(data, RunOptions(**run))

    @property
    def reading(self) -> ReadOptions:
        """The given options that say how files are read."""
        return DataOptions(**self.data).reading


def flag(name: str) -> str:
    """The flag for an option's name: `--hide-test` for `hide_test`."""
    return f"--{name.replace('_', '-')}"


def as_arguments(options: ReadOptions) -> list[str]:
    """The command-line arguments for the options that differ from their defaults."""
    defaults, arguments = type(options)(), []
    for name, declared in declarations(type(options)).items():
        value = getattr(options, name)
        if isinstance(value, bool):
            arguments.append(flag(name) if value else declared.opposite)
        elif value != getattr(defaults, name):
            for one in value if isinstance(value, tuple) else [value]:
                arguments += [flag(name), str(one)]
    return arguments


def _checked(name: str, declared: Declaration, value: Any) -> Any:
    if declared.repeats and isinstance(value, list | tuple):
        values = tuple(_checked(name, declared, one) for one in value)
        return values[0] if len(values) == 1 else values
    if declared.choices and value not in declared.choices:
        raise UsageError(f"{flag(name)} takes one of {', '.join(declared.choices)}.")
    if declared.check and not (value == "" and declared.kind in _CAN_BE_CLEARED):
        declared.check(value)
    if declared.kind is Kind.FOLDER:
        return Path(value).expanduser()
    if declared.kind is Kind.CORPUS:
        if value == "":
            raise UsageError(f"{flag(name)} cannot be empty.")
        if value not in CORPORA or Path(value).exists():
            return str(Path(value).expanduser().resolve())
    return value
