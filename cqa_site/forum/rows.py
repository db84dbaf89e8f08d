"""Questions as the rows of a list."""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.html import escape

from cqa_plugin.models import KnownThread
from cqa_plugin.prepared import prepared
from cqa_site.forum import fragments
from cqa_site.forum.models import Question


class Row(NamedTuple):
    url: str
    title: str
    heading: str  # this and the rest are HTML
    meta: str
    counts: str
    snippet: str = ""


def stamps_of(question_ids: Sequence[int]) -> dict[int, UUID]:
    """Of those that are public, in the order given."""
    stamps = dict(_stamps([*map(str, question_ids)])) if question_ids else {}
    return {key: stamps[str(key)] for key in question_ids if str(key) in stamps}


def as_list(stamps: dict[int, UUID]) -> tuple[str, bool]:
    """The HTML, and whether it or all its rows had been kept."""
    key = ("rows", hashlib.blake2b(repr(stamps).encode()).digest())
    if kept := fragments.find(*key):
        return kept, True
    rows, is_hit = rows_of(stamps)
    return fragments.keep(render_to_string("forum/_rows.html", {"rows": rows.values()}), *key), is_hit


def rows_of(stamps: dict[int, UUID]) -> tuple[dict[int, Row], bool]:
    """Also says whether all had been kept."""
    rows = {key: fragments.find("row", key, stamp) for key, stamp in stamps.items()}
    missing = [key for key, row in rows.items() if not row]
    for question in Question.objects.listed().filter(pk__in=missing) if missing else ():
        rows[question.pk] = fragments.keep(_row(question), "row", question.pk, stamps[question.pk])
    return {key: row for key, row in rows.items() if row}, not missing


@prepared
def _stamps(ids: list[str]) -> QuerySet[Any]:
    return KnownThread.objects.filter(id__in=ids, is_gone=False).values_list("id", "stamp")


def _row(question: Question) -> Row:
    meta, counts = (render_to_string(f"forum/_row_{part}.html", {"question": question}) for part in ("meta", "counts"))
    return Row(question.get_absolute_url(), question.title, escape(question.title), meta, counts)
