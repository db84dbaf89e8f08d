"""CSV with one post per row. A thread's rows may lie far apart, so they are gathered in a temporary database."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any

from ml.errors import BadFile
from ml.formats.dates import DateColumn
from ml.formats.parsing import to_thread
from ml.formats.table import Columns, Row, read_table
from ml.records import Thread

COLUMNS = Columns(
    required={"thread": ("thread id", "topic", "topic id", "question id"), "body": ("text", "content", "message")},
    optional={
        "id": ("post id", "reply id"),
        "title": ("subject",),
        "author": ("user", "username"),
        "created_at": ("created", "date", "posted", "posted at"),
        "tags": (),
        "score": ("votes",),
        "accepted": ("is accepted",),
        "label": (),
        "reply_to": (),
        "format": (),
    },
)
YES = ("true", "yes", "y", "1", "x", "wahr", "vrai", "verdadero", "是")
NO = ("false", "no", "n", "0", "falsch", "faux", "falso", "否")
TRUTHS = dict.fromkeys(YES, True) | dict.fromkeys(NO, False)


def read(path: Path, skipped: Counter[str]) -> Iterator[Thread]:
    dates, unread = DateColumn(), set[str]()
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE rows (thread, row)")
        for row in read_table(path, COLUMNS, unread):
            if not row.cells["thread"].strip():
                raise BadFile(f"{row.where}: the thread column is empty.")
            dates.see(row.cells["created_at"].strip(), row.where)
            database.execute("INSERT INTO rows VALUES (?, ?)", (row.cells["thread"].strip(), json.dumps(row)))
        in_order = "SELECT thread, row FROM rows ORDER BY min(rowid) OVER (PARTITION BY thread), rowid"
        for thread_id, stored in groupby(database.execute(in_order), key=lambda found: found[0]):
            yield _thread(thread_id, [Row(*json.loads(row)) for _, row in stored], dates)
    if unread:
        skipped[f"columns with unknown names ({', '.join(sorted(unread))})"] += len(unread)


def _thread(thread_id: str, rows: list[Row], dates: DateColumn) -> Thread:
    """The question is the row with a title; of several, the earliest."""
    posts = [_post(row, place, dates) for place, row in enumerate(rows)]
    # Each row is checked as a reply of its own, so that a fault is reported with its line.
    checked = [
        to_thread({"id": "", "title": "", "replies": [post]}, row.where).replies[0]
        for post, row in zip(posts, rows, strict=True)
    ]
    order = list(range(len(rows)))
    if all(post.created_at for post in checked):
        order.sort(key=lambda place: checked[place].created_at or 0)
    first = next((place for place in order if "title" in posts[place]), None)
    if first is None:
        raise BadFile(f"{rows[0].where}: no row of thread {thread_id} has a title, so its question is missing.")
    thread = to_thread(posts[first] | {"id": thread_id}, rows[first].where)
    thread.replies = [checked[place] for place in order if place != first]
    for reply in thread.replies:
        reply.reply_to = None if reply.reply_to == posts[first]["id"] else reply.reply_to
    return thread


def _post(row: Row, place: int, dates: DateColumn) -> dict[str, Any]:
    post: dict[str, Any] = {name: cell.strip() for name, cell in row.cells.items() if cell.strip()}
    post |= {name: post[name].casefold() for name in ("label", "format", "accepted") if name in post}
    post["body"] = row.cells["body"].replace("\r\n", "\n").strip("\n").rstrip()
    post["tags"] = [tag.strip() for tag in re.split(r"[,;|，]", post.get("tags", "")) if tag.strip()]
    post["accepted"] = TRUTHS.get(post.get("accepted", "no"), post.get("accepted"))
    if "created_at" in post:
        post["created_at"] = dates.read(post["created_at"], row.where)
    post.setdefault("id", f"row-{place}")
    return post
