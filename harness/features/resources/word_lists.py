"""Plain lists of words: a user's stop list, or the two sides of a baseline."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from harness.errors import HarnessError
from harness.reading.formats.decoding import decode, split_lines
from harness.reading.inputs import Input
from harness.storage.archives import list_files
from harness.text.markup import plain


class Words(tuple[str, ...]):
    """A setting that holds words, so that a saved model needs no file for them."""

    path: Path | None = None  # where they were read from

    @classmethod
    def of(cls, words: Iterable[str]) -> Self:
        """These words as the tokeniser would spell them, each once."""
        spelled = cls(dict.fromkeys(plain(word).lower().strip() for word in words))
        for word in spelled:
            if len(word.split()) != 1:
                raise HarnessError(f"{word!r} is not one word, and only single words are matched.")
        return spelled

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read a word a line, or words with commas or spaces between. Comment lines are skipped."""
        lines = [line.strip() for line in split_lines(read_text(path))]
        rows = [
            re.split(r"\s*[,;\t]\s*", line) for line in lines if not re.match("$|;|#( |$)", line)
        ]
        entries = [entry for row in rows for entry in row if entry]
        if 2 * sum(" " in entry for entry in entries) > len(entries):
            entries = " ".join(entries).split()
        try:
            words = cls.of(re.sub(r"""^(["'])(.+)\1$""", r"\2", entry) for entry in entries)
        except HarnessError as error:
            raise HarnessError(f"{path}: {error}") from None
        if not words:
            raise HarnessError(f"{path} has no words.")
        words.path = path
        return words


def read_text(path: Path) -> str:
    """The text of one file, which may lie in an archive."""
    files = Input(str(path), list_files(path)).files
    if len(files) != 1:
        raise HarnessError(f"{path} is not one file of words.")
    [file] = files.values()
    return decode(file.read(), str(path))
