"""Dates as a spreadsheet spells them. Whether day or month comes first is settled by the whole column."""

import re
from datetime import UTC, datetime

from dateutil import parser

from ml.errors import BadFile

NUMBERS = re.compile(r"(\d{1,2})([/.-])(\d{1,2})\2\d{2}(?:\d{2})?(?!\d)")
UNIX_TIME = re.compile(r"\d{9,10}(\.\d+)?")
NO_DATE, OTHER_DATE = datetime(1, 1, 1), datetime(2, 2, 2)


class DateColumn:
    """Show it every cell with `see`, and only then `read` them."""

    def __init__(self) -> None:
        self.orders: dict[bool, str] = {}  # day first or not, with the first place that showed it
        self.ambiguous = ""

    def see(self, text: str, where: str) -> None:
        if found := NUMBERS.match(text):
            first, second = int(found[1]), int(found[3])
            if first > 12 or second > 12 or found[2] == ".":
                self.orders.setdefault(second <= 12, where)
            elif first != second:
                self.ambiguous = self.ambiguous or f"{where}: the date {text}"

    def read(self, text: str, where: str) -> datetime:
        if len(self.orders) > 1:
            raise BadFile(f"{self.orders[True]} has the day first, and {self.orders[False]} has the month first.")
        if self.ambiguous and not self.orders:
            raise BadFile(f"{self.ambiguous} could have the day or the month first. Write dates as 2024-03-01.")
        if UNIX_TIME.fullmatch(text):
            return datetime.fromtimestamp(float(text), UTC)
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            return self._spelled_out(text, where)

    def _spelled_out(self, text: str, where: str) -> datetime:
        day_first = True in self.orders and bool(NUMBERS.match(text))
        try:
            # Read against two defaults, which differ where the text leaves a part out.
            one, other = (
                parser.parse(text, default=each, dayfirst=day_first, tzinfos=_zone) for each in (NO_DATE, OTHER_DATE)
            )
            if one == other:
                return one
        except (ValueError, OverflowError):
            pass
        raise BadFile(f"{where}: {text!r} is not a date. Write dates as 2024-03-01 09:30, or with an offset.")


def _zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise ValueError("an abbreviation such as CST names several zones")
    return offset
