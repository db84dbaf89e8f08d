"""CSV as spreadsheets save it: any usual separator, a title above the header, empty rows, headers in any spelling."""

import codecs
import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ml.errors import BadFile

SEPARATORS = ",;\t|"
HEADER_WITHIN = 20  # lines
LONGEST_CELL = 10_000_000


class Row(NamedTuple):
    where: str
    cells: dict[str, str]  # every known column; empty where the file has none


@dataclass
class Columns:
    """Each column's name, with its other names."""

    required: Mapping[str, Sequence[str]]
    optional: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def of(self, header: Sequence[str]) -> list[str | None]:
        named = {**self.required, **self.optional}
        names = {_plain(spelling): name for name, others in named.items() for spelling in (name, *others)}
        return [names.get(_plain(cell)) for cell in header]


def read_table(path: Path, columns: Columns, unread: set[str] | None = None) -> Iterator[Row]:
    """The headers of columns that mean nothing here are added to `unread`."""
    csv.field_size_limit(LONGEST_CELL)
    with path.open("rb") as raw:
        is_utf16 = raw.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)  # Excel's "Unicode text"
    try:
        with path.open(encoding="utf-16" if is_utf16 else "utf-8-sig", newline="") as file:
            top, separator, header = _find_header(path, list(islice(file, HEADER_WITHIN)), columns)
            names = columns.of(header)
            if twice := {name for name in names if name and names.count(name) > 1}:
                raise BadFile(f"{path.name}, line {top}: two columns could be {', '.join(sorted(twice))}.")
            if unread is not None:
                unread.update(
                    cell.strip() for cell, name in zip(header, names, strict=True) if cell.strip() and not name
                )
            file.seek(0)
            reader, line = (
                csv.reader(islice(file, top, None), delimiter=separator, strict=True, skipinitialspace=True),
                top + 1,
            )
            blank = dict.fromkeys([*columns.required, *columns.optional], "")
            for cells in reader:
                where, line = f"{path.name}, line {line}", top + reader.line_num + 1
                if any(cell.strip() for cell in cells[len(names) :]):
                    raise BadFile(f"{where}: there are more cells than the header has. Is a quotation mark missing?")
                if any(cell.strip() for cell in cells) and cells != header:
                    yield Row(where, blank | {name: cell for name, cell in zip(names, cells, strict=False) if name})
    except UnicodeError as error:
        raise BadFile(f"{path.name} is not UTF-8. In the spreadsheet, save it as “CSV UTF-8”.") from error
    except csv.Error as error:
        raise BadFile(f"{path.name}, line {line}: {error}. Is a quotation mark missing?") from error


def _find_header(path: Path, lines: list[str], columns: Columns) -> tuple[int, str, list[str]]:
    lacking = set(columns.required)
    for number, line in enumerate(lines, 1):
        for separator in SEPARATORS:
            header = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            lacking = min(lacking, set(columns.required) - set(columns.of(header)), key=len)
            if not lacking:
                return number, separator, header
    raise BadFile(f"{path.name} has no header row with the column {' and '.join(sorted(lacking))}.")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
