"""Dates as people and programs spell them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum

from dateutil import parser
from django.utils import timezone

from ontology.text.folding import words

EARLIEST_YEAR = 1800
_NUMERIC = re.compile(r"(\d{1,2})[-/. ]+(\d{1,2})[-/. ]+(\d{4}|\d{2})(?![\d])")
_SERIALS = range(10_000, 80_000)  # days since 1899, as spreadsheets count: 1927 to 2119


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class _Months(parser.parserinfo):
    JUMP = (
        *parser.parserinfo.JUMP,
        "de",
        "em",
        "as",
        "feira",
        "segunda",
        "terca",
        "quarta",
        "quinta",
        "sexta",
        "sabado",
        "domingo",
    )
    MONTHS = [  # noqa: RUF012
        (*english, portuguese, portuguese[:3])
        for english, portuguese in zip(
            parser.parserinfo.MONTHS,
            "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro".split(),
            strict=True,
        )
    ]

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if century_specified else _full_year(year)


_SPELLED_OUT = parser.parser(_Months(dayfirst=True))


def _full_year(year: int) -> int:
    """No decision is from the future."""
    if year >= 100:
        return year
    return 2000 + year if 2000 + year <= timezone.localdate().year + 1 else 1900 + year


def proves(text: str) -> DateOrder | None:
    """The only order in which this can be a date, if there is just one."""
    if found := _NUMERIC.match(text):
        first = int(found[1])
        second = int(found[2])
        if (first > 12) != (second > 12) and max(first, second) <= 31:
            return DateOrder.DAY_FIRST if first > 12 else DateOrder.MONTH_FIRST
    return None


def read(text: str, order: DateOrder) -> date | None:
    with suppress(ValueError, OverflowError, OSError):
        day = _read(text[:80], order)
        if EARLIEST_YEAR <= day.year < 2200:
            return day
    return None


def _read(text: str, order: DateOrder) -> date:
    if found := _NUMERIC.match(text):
        first, second, year = map(int, found.groups())
        day, month = (first, second) if order == DateOrder.DAY_FIRST else (second, first)
        return date(_full_year(year), month, day)
    if re.fullmatch(r"\d{5}([.,]\d+)?", text) and int(text[:5]) in _SERIALS:
        return date(1899, 12, 30) + timedelta(int(text[:5]))
    if re.fullmatch(r"\d{9,10}|\d{12,13}", text):
        return _local(datetime.fromtimestamp(int(text) / (1000 if len(text) > 10 else 1), UTC))
    with suppress(ValueError):
        return _local(datetime.fromisoformat(text))
    if found := re.match(r"(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})", text):
        return date(*map(int, found.groups()))
    if re.fullmatch(r"\d{8}", text):
        return _read(f"{text[:2]}/{text[2:4]}/{text[4:]}", order)
    # Read against two different defaults, a date that lacks its day, month or year shows it.
    spelled = " ".join(words(re.split(r",? *(?:às )?\d{1,2}[:h]\d\d", text)[0]))
    one, other = (_SPELLED_OUT.parse(spelled, datetime(2000 + n, 1 + 2 * n, 1 + n), ignoretz=True) for n in (0, 1))
    if one != other:
        raise ValueError(text)
    return one.date()


def _local(moment: datetime) -> date:
    """A timestamp's day in the site's time zone. Midnight exactly stands for a plain date, in any zone."""
    return (moment if moment.tzinfo is None or moment.time() == time() else timezone.localtime(moment)).date()
