"""Plain lists of words: a user's stop list, or the two sides of a baseline."""

import re
import statistics
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from harness.errors import HarnessError
from harness.reading.formats.decoding import decode, split_lines
from harness.reading.inputs import Input
from harness.storage.archives import list_files
from harness.text.phrases import as_terms

_SEPARATOR = re.compile(r"\s*[,;\t，、،]\s*")
_LONGEST_USUAL_PHRASE = 4  # words


class Words(tuple[str, ...]):
    """A setting that holds words, so that a saved model needs no file for them."""

    path: Path | None = None  # where they were read from

    @classmethod
    def of(cls, words: Iterable[str]) -> Self:
        """These words and phrases as the tokeniser would spell them, each once."""
        return cls(dict.fromkeys(filter(None, as_terms(list(words)))))

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read an entry a line, or entries with commas between. Comment lines are skipped."""
        lines = [line.strip() for line in split_lines(read_text(path))]
        lines = [line for line in lines if not re.match("$|;|#( |$)", line)]
        entries = [entry for line in lines for entry in _SEPARATOR.split(line) if entry]
        if not any(map(_SEPARATOR.search, lines)) and _has_several_words_a_line(lines, path):
            entries = " ".join(lines).split()
        words = cls.of(re.sub(r"""^(["'])(.+)\1$""", r"\2", entry) for entry in entries)
        if not words:
            raise HarnessError(f"{path} has no words.")
        words.path = path
        return words


def _has_several_words_a_line(lines: list[str], path: Path) -> bool:
    """Whether spaces separate a file's entries. Raises if they may also lie within phrases."""
    lengths = [len(line.split()) for line in lines]
    if 2 * sum(length > 1 for length in lengths) <= len(lines):
        return False
    if len(lines) > 1 and statistics.median(lengths) <= _LONGEST_USUAL_PHRASE:
        raise HarnessError(
            f"Most lines of {path} have spaces, so each may be one phrase or several words. "
            "Put a comma after each phrase, or after each word."
        )
    return True


def read_text(path: Path) -> str:
    """The text of one file, which may lie in an archive."""
    files = Input(str(path), list_files(path)).files
    if len(files) != 1:
        raise HarnessError(f"{path} is not one file of words.")
    [file] = files.values()
    return decode(file.read(), str(path))
