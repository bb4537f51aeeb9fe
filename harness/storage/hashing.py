"""SHA-256 hashes, which identify inputs, settings and the package's own code."""

import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


def digest(*parts: object) -> str:
    """The SHA-256 of some values. Bytes are hashed as they are, and all else by its `repr`."""
    hashed = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode()
        hashed.update(b"%d:" % len(data))
        hashed.update(data)
    return hashed.hexdigest()


def file_digest(path: Path) -> str:
    """The SHA-256 of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def code_version() -> str:
    """A hash of the package's code, so that cached work is not reused after the code changes."""
    return digest(*(path.read_bytes() for path in sorted(PACKAGE.rglob("*.py"))))
