"""Stack Exchange dumps. A thread's rows lie far apart, so they are gathered in a temporary database."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from ml.errors import BadFile
from ml.formats.parsing import elements, to_thread
from ml.records import Thread

FILES = ("posts.xml", "users.xml", "comments.xml", "postlinks.xml")
DUPLICATE = "3"
QUESTION, ANSWER = "1", "2"
Row = dict[str, str]


def read(posts: Path, skipped: Counter[str]) -> Iterator[Thread]:
    with closing(sqlite3.connect("")) as database:  # "" is a file that SQLite removes on closing
        dump = _Dump(database, posts)
        for question in dump.rows("kind = ?", QUESTION):
            yield to_thread(dump.thread(question), f"{posts.name}, question {question['Id']}")
        skipped += dump.left_over()


class _Dump:
    def __init__(self, database: sqlite3.Connection, posts: Path) -> None:
        self.database = database
        self.used: Counter[str] = Counter()
        beside = {file.name.lower(): file for file in posts.parent.iterdir()}
        database.execute("CREATE TABLE rows (kind, parent, created, row)")
        database.execute("CREATE TABLE users (id PRIMARY KEY, name)")
        insert = "INSERT INTO rows VALUES (?, ?, ?, ?)"
        database.executemany(insert, (_stored(row, _kind(row), "ParentId") for row in _rows(posts)))
        database.executemany(insert, (_stored(row, "comment", "PostId") for row in _rows(beside.get("comments.xml"))))
        duplicates = (row for row in _rows(beside.get("postlinks.xml")) if row.get("LinkTypeId") == DUPLICATE)
        database.executemany(insert, (_stored(row, "duplicate", "PostId") for row in duplicates))
        users = ((row["Id"], row.get("DisplayName")) for row in _rows(beside.get("users.xml")))
        database.executemany("INSERT OR REPLACE INTO users VALUES (?, ?)", users)
        database.execute("CREATE INDEX children ON rows (kind, parent, created)")

    def rows(self, condition: str, *values: str) -> Iterator[Row]:
        query = f"SELECT kind, row FROM rows WHERE {condition} ORDER BY created, rowid"
        for kind, row in self.database.execute(query, values):
            self.used[kind] += 1
            yield json.loads(row)

    def thread(self, question: Row) -> dict[str, Any]:
        originals = [
            link.get("RelatedPostId") for link in self.rows("kind = 'duplicate' AND parent = ?", question["Id"])
        ]
        return {
            **self._post(question),
            "url": f"/questions/{question['Id']}",
            "closed": "ClosedDate" in question,
            "duplicate_of": originals[0] if originals else None,
            "title": question.get("Title", ""),
            "tags": re.findall(r"[^<>|]+", question.get("Tags", "")),
            "replies": [
                {**self._post(answer), "accepted": answer["Id"] == question.get("AcceptedAnswerId")}
                for answer in self.rows("kind = ? AND parent = ?", ANSWER, question["Id"])
            ],
        }

    def left_over(self) -> Counter[str]:
        causes = {ANSWER: "answers to a missing question", "comment": "comments on a missing post"}
        causes |= {"duplicate": "duplicate marks on a missing question", "deleted": "deleted posts"}
        left: Counter[str] = Counter()
        for kind, count in self.database.execute("SELECT kind, count(*) FROM rows GROUP BY kind"):
            left[causes.get(kind, "posts that are neither question nor answer")] += count - self.used[kind]
        return +left

    def _post(self, row: Row) -> dict[str, Any]:
        comments = [
            {**self._common(comment, "User"), "id": f"comment-{comment['Id']}", "body": comment.get("Text", "")}
            for comment in self.rows("kind = 'comment' AND parent = ?", row["Id"])
        ]
        body = {"body": row.get("Body", ""), "format": "html", "url": f"/a/{row['Id']}"}
        return {**self._common(row, "Owner"), **body, "id": row["Id"], "comments": comments}

    def _common(self, row: Row, role: str) -> dict[str, Any]:
        author = row.get("OwnerUserId" if role == "Owner" else "UserId") or None
        user = self.database.execute("SELECT name FROM users WHERE id = ?", (author,)).fetchone()
        return {
            "author": author,
            "author_name": user[0] if user else row.get(f"{role}DisplayName"),
            "created_at": row.get("CreationDate") or None,
            "score": row.get("Score") or 0,
            "licence": row.get("ContentLicense") or "CC BY-SA",
        }


def _rows(path: Path | None) -> Iterator[Row]:
    if path:
        for number, element in enumerate(elements(path, "row"), 1):
            if "Id" not in element.attrib:
                raise BadFile(f"{path.name}, row {number}: there is no Id.")
            yield element.attrib


def _kind(post: Row) -> str:
    return "deleted" if post.get("DeletionDate") else post.get("PostTypeId", "")


def _stored(row: Row, kind: str, parent_key: str) -> tuple[str | None, ...]:
    return kind, row.get(parent_key), row.get("CreationDate"), json.dumps(row)
