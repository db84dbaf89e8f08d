"""What the readers share: streaming XML, and checking plain values into a record."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse
from pydantic import ConfigDict, TypeAdapter, ValidationError

from ml.errors import BadFile
from ml.records import Thread

_threads = TypeAdapter(list[Thread], config=ConfigDict(coerce_numbers_to_str=True))


def to_thread(fields: dict[str, Any], where: str) -> Thread:
    try:
        return _threads.validate_python([fields])[0]
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(str(part) for part in first["loc"][1:])
        found = "" if first["type"] == "missing" else f" (found {str(first['input'])[:60]!r})"
        raise BadFile(f"{where}: {name}: {first['msg']}{found}.") from error


def to_json(thread: Thread) -> bytes:
    return _threads.dump_json([thread])[1:-1]


def elements(path: Path, *tags: str) -> Iterator[Element]:
    """Yield each whole element with one of the tags, and forget it afterwards."""
    try:
        with path.open("rb") as file:
            events = iterparse(file, events=("start", "end"))
            _, root = next(events)
            for event, element in events:
                if event == "end" and element.tag in tags:
                    yield element
                    root.clear()
    except ParseError as error:
        raise BadFile(f"{path.name} is not well-formed XML: {error}.") from error
    except DefusedXmlException as error:
        raise BadFile(f"{path.name} declares XML entities, which are not allowed.") from error
