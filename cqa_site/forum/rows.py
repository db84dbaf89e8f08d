"""Questions as the rows of a list."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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


def rows_of(question_ids: Sequence[int]) -> tuple[dict[int, Row], bool]:
    """Those that are public, in the order given, and whether all had been kept."""
    stamps = {int(key): stamp for key, stamp in _stamps([*map(str, question_ids)])} if question_ids else {}
    rows = {key: fragments.find("row", key, stamps[key]) for key in question_ids if key in stamps}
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
