"""What every reader returns, and the options that it is given."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from harness.errors import HarnessError, UsageError


class Review(NamedTuple):
    """One text as it was read, and where it was found."""

    id: str
    text: str
    label: str = ""  # as the user spelled it
    split: str = ""
    file: str = ""
    row: int = 0
    label_column: str = ""

    @property
    def place(self) -> str:
        """The file and the row, for a message."""
        return f"{self.file}, row {self.row}" if self.row else self.file


@dataclass(frozen=True)
class ReadOptions:
    """The flags that say how files are read."""

    text_column: str | None = None
    label_column: str | None = None
    id_column: str | None = None
    positive: str | None = None
    negative: str | None = None
    encoding: str | None = None

    def after(self, reviews: list[Review]) -> Self:
        """For a test set, whose labels are in the same column as these reviews' were."""
        column = reviews[0].label_column if reviews else ""
        return replace(self, label_column=self.label_column or column or None)


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text of a file."""
    if not data:
        return ""
    if encoding is None:
        from bs4 import UnicodeDammit

        decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
        text, found = decoded.unicode_markup or "", decoded.original_encoding or "utf"
        is_guess = decoded.contains_replacement_characters or not found.startswith(
            ("utf", "cp1252")
        )
        if text and is_guess:
            raise HarnessError(f"{name} is not UTF-8, UTF-16 or cp1252 text. Give --encoding.")
    else:
        try:
            text = data.decode(encoding).removeprefix("\ufeff")
        except LookupError:
            raise UsageError(f"--encoding {encoding} is not a known encoding.") from None
        except UnicodeError as error:
            raise HarnessError(f"{name} is not {encoding}, as --encoding says: {error}") from None
    if "\0" in text:
        raise HarnessError(
            f"{name} is not plain text. If it is UTF-16 without a byte order mark, "
            "give --encoding utf-16-le."
        )
    return text


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this does not end a line at U+0085 or U+2028."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def printable(text: str) -> str:
    """Without lone surrogates, which JSON and file names can hold but no file can."""
    return text if text.isascii() else text.encode(errors="replace").decode()
