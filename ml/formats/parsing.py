"""What the readers share: streaming XML, and checking plain values into a record."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse
from pydantic import ConfigDict, TypeAdapter, ValidationError

from ml.errors import BadFile
from ml.records import Post, Thread

LONGEST_ID, HIGHEST_SCORE, YEARS = 200, 1_000_000, range(1900, 2201)
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_threads = TypeAdapter(list[Thread], config=ConfigDict(coerce_numbers_to_str=True))


def to_thread(fields: dict[str, Any], where: str) -> Thread:
    try:
        [thread] = _threads.validate_python([_storable(fields)])
    except RecursionError as error:
        raise BadFile(f"{where}: it is nested too deeply.") from error
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(str(part) for part in first["loc"][1:])
        found = "" if first["type"] == "missing" else f" (found {str(first['input'])[:60]!r})"
        raise BadFile(f"{where}: {name}: {first['msg']}{found}.") from error
    for post in (each for parent in thread.commentable for each in (parent, *parent.comments)):
        if problem := _out_of_range(post):
            raise BadFile(f"{where}: post {post.id[:60]}: {problem}.")
    return thread


def _out_of_range(post: Post) -> str:
    if max(len(post.id), len(post.author or "")) > LONGEST_ID:
        return f"an id or an author can have {LONGEST_ID} characters"
    if abs(post.score) > HIGHEST_SCORE:
        return f"the score {post.score} is beyond {HIGHEST_SCORE:,}"
    if post.created_at and post.created_at.year not in YEARS:
        return f"the year {post.created_at.year} is not between {YEARS[0]} and {YEARS[-1]}"
    return ""


def _storable(value: Any) -> Any:
    """Postgres refuses NUL, and no encoding holds half an emoji."""
    if isinstance(value, str):
        return UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {key: _storable(each) for key, each in value.items()}
    return [_storable(each) for each in value] if isinstance(value, list) else value


def to_json(thread: Thread) -> bytes:
    return _threads.dump_json([thread], exclude_none=True)[1:-1]


def from_json(line: bytes) -> Thread:
    return _threads.validate_json(b"[" + line + b"]")[0]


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
