"""Parses a column of dates as people save them, into numbers that sort in time order."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from harness.arrays import Array
from harness.errors import HarnessError

_NUMBER = re.compile(r"\d+(\.0*)?|\d{5,}\.\d+(e\+\d+)?")  # a year, a serial day or Unix time
_NUMERIC_DATE = re.compile(r"(\d\d?)([/.\- ]) ?(\d\d?)[/.\-, ]+(\d{4}|\d\d)(?![\d:])[.,]?(.*)")
_EAST_ASIAN_DATE = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]")
_HAS_A_YEAR = re.compile(r"\d{4}|\d\d?[- ][A-Za-z]{3,}[- ]\d\d(?![\d:])")
_ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONES |= {"CET": 1, "CEST": 2, "JST": 9, "KST": 9}
_ZONE = re.compile(rf"\b({'|'.join(_ZONES)})\b")
_TWEET_DATE = re.compile(r"^\w{3} (\w{3}) (\d\d) ([\d:]{8}) (\S+) (\d{4})$")
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905
_PIVOT = 69  # two-digit years from here are in the 1900s, as in POSIX


def parse_dates(cells: Sequence[str], order: str | None, place: Callable[[int], str]) -> Array:
    """A number for each cell. `order` is `--date-order`, and `place` says where a cell stands."""
    distinct = list(dict.fromkeys(cells))

    def refuse(index: int, problem: str) -> HarnessError:
        cell = distinct[index]
        return HarnessError(f"{place(cells.index(cell))} has the date {cell[:60]!r}, {problem}")

    if "" in distinct:
        raise HarnessError(f"{place(cells.index(''))} has no date. Give it one, or remove the row.")
    if all(map(_NUMBER.fullmatch, distinct)):
        times = np.array(distinct, float)
    else:
        matches = list(map(_NUMERIC_DATE.fullmatch, distinct))
        readings = {name: _times(distinct, matches, name) for name in _orders(matches, order)}
        valid = [times for times in readings.values() if not np.isnan(times).any()]
        if not valid:
            nearest = min(readings.values(), key=lambda times: int(np.isnan(times).sum()))
            problem = "which cannot be read like the others. Write dates as 2021-03-04."
            raise refuse(int(np.isnan(nearest).argmax()), problem)
        times, *others = valid
        for other in others:
            if not np.array_equal(_ranks(times), _ranks(other)):
                flags = " or ".join(n for n, x in readings.items() if not np.isnan(x).any())
                problem = f"in which day and month could be swapped. Give --date-order {flags}."
                raise refuse(int((times != other).argmax()), problem)
    by_cell = dict(zip(distinct, times.tolist()))
    return np.fromiter(map(by_cell.__getitem__, cells), float, len(cells))


def _orders(matches: list[re.Match[str] | None], given: str | None) -> list[str]:
    """The orders of day, month and year to try."""
    found = [match for match in matches if match]
    if given or not found:
        return [given or "dmy"]
    may_start_with_year = all(match[2] == "-" and len(match[4]) == 2 for match in found)
    return ["dmy", "mdy", "ymd"] if may_start_with_year else ["dmy", "mdy"]


def _times(cells: list[str], matches: list[re.Match[str] | None], order: str) -> Array:
    """Seconds since 1970 for each cell, or NaN where it is no date in this order."""
    spelled = [_from_numbers(m, order) if m else _from_words(c) for c, m in zip(cells, matches)]
    series = pd.Series(spelled, dtype=object)
    parsed = pd.to_datetime(series, format="mixed", utc=True, errors="coerce")
    return np.asarray((parsed - pd.Timestamp(0, tz="UTC")).dt.total_seconds(), float)


def _from_numbers(match: re.Match[str], order: str) -> str | None:
    fields = dict(zip(order, map(int, match.group(1, 3, 4))))
    year = fields["y"]
    if year < 100:
        year += 1900 if year >= _PIVOT else 2000
    if fields["m"] > 12:  # pandas would swap it with the day
        return None
    return f"{year}-{fields['m']:02}-{fields['d']:02}{_with_offset(match[5])}"


def _from_words(cell: str) -> str | None:
    """A date in a form that pandas reads. None without a year, which pandas would supply."""
    if not _HAS_A_YEAR.search(cell):
        return None
    cell = _with_offset(_EAST_ASIAN_DATE.sub(r"\1-\2-\3", cell))
    if (tweet := _TWEET_DATE.match(cell)) and tweet[1] in _MONTHS:  # as ISO, which is far quicker
        return f"{tweet[5]}-{_MONTHS.index(tweet[1]) + 1:02}-{tweet[2]} {tweet[3]} {tweet[4]}"
    return cell


def _with_offset(text: str) -> str:
    return _ZONE.sub(lambda zone: f"{_ZONES[zone[0]]:+03}00", text)


def _ranks(times: Array) -> Array:
    return np.unique(times, return_inverse=True)[1]
