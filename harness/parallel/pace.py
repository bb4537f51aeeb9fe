"""Tells how long some work has taken, and estimates how long it will still take."""

import logging
import time

SECONDS_BETWEEN_NEWS = 30

log = logging.getLogger(__name__)


def duration(seconds: float) -> str:
    """A time in round figures: `40 s`, `12 min` or `2.5 h`."""
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


class Pace:
    """A stopwatch for one piece of work, such as `svm_learn`. It starts when it is made."""

    def __init__(self, work: str) -> None:
        self._work = work
        self._started = self._last_news = self._last_at_zero = time.monotonic()

    def times(self, share_done: float) -> str:
        """The time so far and, if any of the work is done, the time that is left at that pace."""
        now = time.monotonic()
        so_far = f"{duration(now - self._started)} so far"
        if not 0 < share_done < 1:
            return so_far
        left = (now - self._last_at_zero) * (1 - share_done) / share_done
        return f"{so_far}, roughly {duration(left)} left"

    def report(self, share_done: float) -> None:
        """Log the times, unless that was done a moment ago."""
        if not share_done:  # what comes before the work, such as reading, says nothing of its pace
            self._last_at_zero = time.monotonic()
        if time.monotonic() - self._last_news >= SECONDS_BETWEEN_NEWS:
            self._last_news = time.monotonic()
            log.info("%s: %s", self._work, self.times(share_done))
