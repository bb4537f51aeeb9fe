"""A classifier's name, parsed: `unigrams:c=0.1,min_count=2` is a base name and two settings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from harness.errors import UsageError

# A name with settings may end in a file too, as `lexicon:words=mine.tsv` does.
_FILE = re.compile(
    r"(?![\w+-]+:).+\.(npz|csv|tsv|txt|jsonl?|ndjson|parquet|xlsx?|ods)(\.(gz|bz2|xz))?",
    re.IGNORECASE,
)
_ABLATED = re.compile("[:,]without=")


@dataclass(frozen=True)
class ClassifierId:
    """The parts of the name under which a classifier's results are recorded."""

    whole: str  # the name without the part that an ablation leaves out
    base: str  # a built-in name, sets joined by `+`, or a table of experiments.toml
    settings: dict[str, str]
    left_out: str = ""

    @classmethod
    def parse(cls, name: str) -> Self:
        """Parse a name. Raises UsageError if its settings are not `name=value` pairs."""
        if is_file_name(name):
            return cls(name, name, {})
        whole, *left_out = _ABLATED.split(name, maxsplit=1)
        base, _, settings = whole.partition(":")
        return cls(whole, base, parse_settings(settings), "".join(left_out))

    def without(self, part: str) -> str:
        """The name of this classifier with one part left out."""
        return f"{self.whole}{',' if self.settings else ':'}without={part}"


def is_file_name(name: str) -> bool:
    """Whether a file stands in for a classifier: a saved model, or a table of answers."""
    return bool(_FILE.fullmatch(name))


def parse_settings(typed: str) -> dict[str, str]:
    """Split `c=1,min_count=2` into the settings' names and the texts of their values."""
    pairs = {}
    for item in re.split(r",\s*(?=\w+\s*=)", typed) if typed else []:
        name, equals, value = item.partition("=")
        if not equals or name.strip() in pairs:
            raise UsageError(f"Write each setting once, as name=value; {item!r} is not that.")
        pairs[name.strip()] = value
    return pairs


def settings_text(settings: Mapping[str, str]) -> str:
    """Settings as users type them: `c=1,min_count=2`."""
    return ",".join(f"{name}={value}" for name, value in settings.items())
