"""The advice with which messages about unreadable files end."""

import shlex


def dataframe_route(reader: str = "pd.DataFrame({'text': texts, 'label': labels})") -> str:
    """How to pass reviews that no flag can read. `reader` is the code that builds the table."""
    return (
        "Load the reviews in Python, and pass them as a DataFrame:\n"
        f"  frame = {reader}\n"
        "  harness.run_all(corpus=frame)  # or frame.to_csv('reviews.csv', index=False)"
    )


def repeated_flag(flag: str, values: list[str]) -> str:
    """A flag with each of these values, ready to paste into a shell."""
    return " ".join(f"{flag} {shlex.quote(value)}" for value in values)
