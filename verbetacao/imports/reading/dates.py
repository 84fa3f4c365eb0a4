"""Dates as people and programs spell them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum

from dateutil import parser
from django.utils import timezone

from ontology.text.folding import words

PLAUSIBLE_YEARS = range(1800, 2200)
LONGEST_DATE = 80  # characters

_DAY_MONTH_YEAR = re.compile(r"(\d{1,2})[-/. ]+(\d{1,2})[-/. ]+(\d{4}|\d{2})(?![\d])")  # or month, day, year
_YEAR_MONTH_DAY = re.compile(r"(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})")
_EIGHT_DIGITS = re.compile(r"(\d{2})(\d{2})(\d{4})")
_UNIX_SECONDS = re.compile(r"\d{9,10}")
_UNIX_MILLISECONDS = re.compile(r"\d{12,13}")
_TIME_OF_DAY = re.compile(r",? *(?:às )?\d{1,2}[:h]\d\d")

# Spreadsheets count days, and write the time of day as a fraction.
_SPREADSHEET_DAYS = re.compile(r"(\d{5})(?:[.,]\d+)?")
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
_PLAUSIBLE_SPREADSHEET_DAYS = range(10_000, 80_000)  # 1927 to 2119

_PORTUGUESE_MONTHS = "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro".split()
_SKIPPED_WORDS = "de em as feira segunda terca quarta quinta sexta sabado domingo".split()


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class _PortugueseAndEnglish(parser.parserinfo):
    """The words that dateutil is to know, without their accents."""

    JUMP = (*parser.parserinfo.JUMP, *_SKIPPED_WORDS)
    MONTHS = [  # noqa: RUF012
        (*english, portuguese, portuguese[:3])
        for english, portuguese in zip(parser.parserinfo.MONTHS, _PORTUGUESE_MONTHS, strict=True)
    ]

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if century_specified else _full_year(year)


_WORDS_PARSER = parser.parser(_PortugueseAndEnglish(dayfirst=True))


def _full_year(year: int) -> int:
    """No decision is from the future."""
    if year >= 100:
        return year
    next_year = timezone.localdate().year + 1
    return 2000 + year if 2000 + year <= next_year else 1900 + year


def only_possible_order(text: str) -> DateOrder | None:
    """The order in which this can be a date, if there is just one."""
    found = _DAY_MONTH_YEAR.match(text)
    if not found:
        return None
    first = int(found[1])
    second = int(found[2])
    if second <= 12 < first <= 31:
        return DateOrder.DAY_FIRST
    if first <= 12 < second <= 31:
        return DateOrder.MONTH_FIRST
    return None


def read(text: str, order: DateOrder) -> date | None:
    """None unless the text is a whole date, in a plausible year."""
    try:
        day = _parse(text[:LONGEST_DATE], order)
    except (ValueError, OverflowError, OSError):
        return None
    return day if day.year in PLAUSIBLE_YEARS else None


def _parse(text: str, order: DateOrder) -> date:
    if found := _DAY_MONTH_YEAR.match(text):
        return _in_order(found, order)
    found = _SPREADSHEET_DAYS.fullmatch(text)
    if found and int(found[1]) in _PLAUSIBLE_SPREADSHEET_DAYS:
        return _SPREADSHEET_DAY_ZERO + timedelta(days=int(found[1]))
    if _UNIX_SECONDS.fullmatch(text):
        return _local_day(datetime.fromtimestamp(int(text), UTC))
    if _UNIX_MILLISECONDS.fullmatch(text):
        return _local_day(datetime.fromtimestamp(int(text) / 1000, UTC))
    with suppress(ValueError):
        return _local_day(datetime.fromisoformat(text))
    if found := _YEAR_MONTH_DAY.match(text):
        year, month, day = map(int, found.groups())
        return date(year, month, day)
    if found := _EIGHT_DIGITS.fullmatch(text):
        return _in_order(found, order)
    return _parse_words(text)


def _in_order(found: re.Match[str], order: DateOrder) -> date:
    first, second, year = map(int, found.groups())
    if order == DateOrder.DAY_FIRST:
        return date(_full_year(year), month=second, day=first)
    return date(_full_year(year), month=first, day=second)


def _parse_words(text: str) -> date:
    """Such as "5 de março de 2011, às 14h30"."""
    without_time = _TIME_OF_DAY.split(text)[0]
    folded = " ".join(words(without_time))
    # dateutil fills in what is missing. Against two defaults, a date that lacks its day, month or year shows it.
    one = _WORDS_PARSER.parse(folded, default=datetime(2000, 1, 1), ignoretz=True)
    other = _WORDS_PARSER.parse(folded, default=datetime(2001, 3, 2), ignoretz=True)
    if one != other:
        raise ValueError(text)
    return one.date()


def _local_day(moment: datetime) -> date:
    """A timestamp's day in the site's time zone. Midnight exactly stands for a plain date, in any zone."""
    if moment.tzinfo is None or moment.time() == time():
        return moment.date()
    return timezone.localtime(moment).date()
