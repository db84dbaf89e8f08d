"""The project's own format: one JSON thread per line."""

import gzip
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ml.errors import BadFile
from ml.files import replacing
from ml.formats.parsing import to_json, to_thread
from ml.records import Thread

LONGEST_LINE = 50_000_000  # a small .gz can hold one without end
CASELESS = ("label", "format")


def read(path: Path) -> Iterator[Thread]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig") as lines:
        for number, line in enumerate(iter(lambda: lines.readline(LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE:
                raise BadFile(f"{path.name}, line {number}: a thread can have {LONGEST_LINE:,} characters.")
            if line.strip():
                yield _thread(line, f"{path.name}, line {number}")


def write(threads: Iterable[Thread], path: Path) -> int:
    """Write whole or not at all, and return the number of threads."""
    count = 0
    with replacing(path) as draft, (gzip.open if path.suffix.lower() == ".gz" else open)(draft, "wb") as file:
        for count, thread in enumerate(threads, 1):  # noqa: B007 (the count is returned)
            file.write(to_json(thread) + b"\n")
    return count


def _thread(line: str, where: str) -> Thread:
    try:
        fields = json.loads(line, object_hook=_tidy)
    except (ValueError, RecursionError) as error:
        raise BadFile(f"{where}: not one whole JSON object ({error}).") from error
    if not isinstance(fields, dict):
        raise BadFile(f"{where}: expected a JSON object.")
    replies = fields.get("replies")
    for reply in replies if isinstance(replies, list) else ():
        if isinstance(reply, dict):
            reply.setdefault("format", fields.get("format", "markdown"))
    thread = to_thread(fields, where)
    if all(reply.created_at for reply in thread.replies):
        thread.replies.sort(key=lambda reply: reply.created_at.timestamp() if reply.created_at else 0)
    return thread


def _tidy(fields: dict[str, Any]) -> dict[str, Any]:
    """Null and empty values mean that an optional key was left out."""
    tidy = {key.strip().lower(): value for key, value in fields.items() if value is not None}
    tidy = {key: value for key, value in tidy.items() if value != "" or key == "title"}
    return tidy | {key: tidy[key].strip().lower() for key in CASELESS if isinstance(tidy.get(key), str)}
