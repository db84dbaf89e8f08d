"""SemEval Task 3 XML, in its 2015 and 2016 forms."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from ml.errors import BadFile
from ml.formats.parsing import elements, to_thread
from ml.records import Thread

GOLD = {
    "good": "good",
    "potential": "potential",
    "potentiallyuseful": "potential",
    **dict.fromkeys(("bad", "dialogue", "not english", "other"), "bad"),
    **dict.fromkeys(("", "?"), None),
}


def read(path: Path) -> Iterator[Thread]:
    for number, element in enumerate(elements(path, "Question", "Thread"), 1):
        where = f"{path.name}, thread {number}"
        fields = _form_2015(element) if element.tag == "Question" else _form_2016(element, where)
        yield to_thread(fields, where)


def _form_2015(question: Element) -> dict[str, Any]:
    return {
        "id": question.get("QID"),
        "title": question.findtext("QSubject", "").strip(),
        "body": question.findtext("QBody", "").strip(),
        "format": "text",
        "author": question.get("QUSERID") or None,
        "created_at": question.get("QDATE") or None,
        "tags": _category(question.get("QCATEGORY")),
        "replies": [
            {
                "id": comment.get("CID"),
                "body": _with_subject(comment.findtext("CSubject", "").strip(), comment.findtext("CBody", "").strip()),
                "format": "text",
                "author": comment.get("CUSERID") or None,
                "label": _label(comment.get("CGOLD", "")),
            }
            for comment in question.iter("Comment")
        ],
    }


def _form_2016(thread: Element, where: str) -> dict[str, Any]:
    question = thread.find("RelQuestion")
    if question is None:
        raise BadFile(f"{where}: there is no RelQuestion.")
    return {
        **_post_2016(question, "RELQ", "RelQBody"),
        "title": question.findtext("RelQSubject", "").strip(),
        "tags": _category(question.get("RELQ_CATEGORY")),
        "replies": [
            {**_post_2016(comment, "RELC", "RelCText"), "label": _label(comment.get("RELC_RELEVANCE2RELQ", ""))}
            for comment in thread.iter("RelComment")
        ],
    }


def _post_2016(post: Element, prefix: str, body_tag: str) -> dict[str, Any]:
    name = post.get(f"{prefix}_USERNAME")
    is_known = name != "anonymous"  # one account that stands for many people
    return {
        "id": post.get(f"{prefix}_ID"),
        "body": post.findtext(body_tag, "").strip(),
        "format": "text",
        "author": (post.get(f"{prefix}_USERID") or None) if is_known else None,
        "author_name": name if is_known else None,
        "created_at": post.get(f"{prefix}_DATE") or None,
    }


def _with_subject(subject: str, body: str) -> str:
    """The forum filled in a missing subject from the thread's title or the body's first words."""
    is_automatic = subject.upper().startswith("RE:") or " ".join(body.split()).startswith(subject.rstrip(". "))
    return body if is_automatic else f"{subject}\n{body}"


def _label(gold: str) -> str | None:
    return GOLD.get(gold.strip().lower(), gold)  # an unknown one is refused with the record's other faults


def _category(name: str | None) -> list[str]:
    return [name] if name else []
