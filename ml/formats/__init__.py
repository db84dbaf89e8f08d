"""Reads a forum from a file or folder, recognising the format by itself."""

import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ml.errors import BadFile
from ml.formats import discourse, posts_table, semeval, stackexchange, threads
from ml.formats.archives import unpacked
from ml.records import Thread

KNOWN = "SemEval XML, a Stack Exchange dump, Discourse topics (.json), CSV or threads (.jsonl, .jsonl.gz)"


def read_threads(path: Path, skipped: Counter[str] | None = None) -> Iterator[Thread]:
    """Yield the forum's threads, counting in `skipped`, by cause, whatever belongs to no thread."""
    if not path.exists():
        raise BadFile(f"{path}: no such file or folder.")
    seen: set[str] = set()
    try:
        for thread in _read(path, Counter() if skipped is None else skipped):
            if thread.id in seen:
                raise BadFile(f"{path.name}: two threads have the id {thread.id}.")
            if len({reply.id for reply in thread.replies}) < len(thread.replies):
                raise BadFile(f"{path.name}: two replies in thread {thread.id} have the same id.")
            seen.add(thread.id)
            yield thread
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise BadFile(f"{path.name} cannot be read: {error}") from error
    if not seen:
        raise BadFile(f"{path.name} holds no threads. Expected {KNOWN}.")


def _read(path: Path, skipped: Counter[str]) -> Iterator[Thread]:
    name = path.name.lower()
    if path.is_dir():
        yield from _read_folder(path, skipped)
    elif name.endswith((".zip", ".7z")):
        with unpacked(path, wanted=_is_forum_file) as folder:
            yield from _read_folder(folder, skipped)
    elif name == "posts.xml":
        yield from stackexchange.read(path, skipped)
    elif name.endswith(".xml"):
        yield from semeval.read(path)
    elif name.endswith((".jsonl", ".jsonl.gz")):
        yield from threads.read(path)
    elif name.endswith((".csv", ".tsv", ".txt")):
        yield from posts_table.read(path, skipped)
    elif name.endswith(".json"):
        yield from discourse.read([path], skipped)
    else:
        raise BadFile(f"{path.name} is not a known format. Expected {KNOWN}.")


def _is_forum_file(path: Path) -> bool:
    known = path.name.lower() in stackexchange.FILES or path.suffix.lower() == ".json"
    return known and not path.name.startswith("._")  # macOS adds these to archives


def _read_folder(folder: Path, skipped: Counter[str]) -> Iterator[Thread]:
    files = sorted(filter(_is_forum_file, folder.rglob("*")))
    dumps = [file for file in files if file.name.lower() == "posts.xml"]
    if len(dumps) > 1:
        names = ", ".join(str(dump.relative_to(folder)) for dump in dumps)
        raise BadFile(f"There are several dumps here ({names}). Give one at a time.")
    if dumps:
        return stackexchange.read(dumps[0], skipped)
    return discourse.read([file for file in files if file.suffix.lower() == ".json"], skipped)
