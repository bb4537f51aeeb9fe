"""The notes in which a run says what it read, and what it left out."""

import logging
from typing import NamedTuple

from harness.plain_text import one_line

log = logging.getLogger(__name__)


class Note(NamedTuple):
    """A sentence for the terminal and the report."""

    text: str
    is_warning: bool = False


class Notes(list[Note]):
    """The notes on one input, in the order in which they were made."""

    def tell(self, text: str) -> None:
        """Add a plain note."""
        self.append(Note(text))

    def warn(self, text: str) -> None:
        """Add a note on something that the user may not have meant, such as a row left out."""
        self.append(Note(text, is_warning=True))

    @property
    def texts(self) -> list[str]:
        """The text of each note."""
        return [note.text for note in self]

    def log(self) -> None:
        """Log every note."""
        for note in self:
            log.log(
                logging.WARNING if note.is_warning else logging.INFO, "  %s", one_line(note.text)
            )
