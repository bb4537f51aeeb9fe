"""Reads `--split 80/10/10`."""

import math

from harness.errors import UsageError


def parse_shares(text: str) -> list[float]:
    """The percentages for training, validation and test."""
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
