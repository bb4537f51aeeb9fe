"""Divides any number of texts into batches, which bounds the memory that work on them takes."""

from collections.abc import Iterable, Iterator

BATCH_CHARACTERS = 2**20
CHARACTERS_FOR_A_TEXT = 40  # a text's own objects take about as much memory as so many characters


def batches_of(
    texts: Iterable[str], characters: int | None = None
) -> Iterator[tuple[int, list[str]]]:
    """Each batch of texts, after the index of its first."""
    first, size = 0, 0
    batch: list[str] = []
    for text in texts:
        batch.append(text)
        size += len(text) + CHARACTERS_FOR_A_TEXT
        if size >= (characters or BATCH_CHARACTERS):
            yield first, batch
            first, size, batch = first + len(batch), 0, []
    if batch:
        yield first, batch
