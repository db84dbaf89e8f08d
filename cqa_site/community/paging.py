"""Pages of a list, without counting it. A link to a page says where it starts, so a deep page costs no more."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.core import signing
from django.db.models import Field, Func, QuerySet, Value
from django.db.models.lookups import GreaterThan, LessThan
from django.http import Http404, HttpRequest

SIZE = 25


@dataclass
class Page:
    items: list[Any]
    number: int
    previous: str  # a query string, or empty where there is no such page
    next: str


def page_of(request: HttpRequest, everything: Any, size: int = SIZE) -> Page:
    text = request.GET.get("page", "1")
    if not (text.isdecimal() and len(text) < 8 and int(text) > 0):
        raise Http404
    number, keys = int(text), _sort_keys(everything)
    start, cursors = (number - 1) * size, signing.Signer(salt=repr(("page", keys)))
    is_forward, edge = True, None
    with suppress(signing.BadSignature):  # then the number alone says where
        is_forward, edge = cursors.unsign_object(request.GET.get("from", ""))
    if edge:
        everything, start = _beyond(everything, keys, edge, is_forward), 0
    found = list(everything[start : start + size + 1])
    items = found[:size] if is_forward else found[:size][::-1]

    def link(step: int, place: int) -> str:
        query = request.GET.copy()
        query["page"] = str(number + step)
        query.pop("from", None)
        if keys and items and number + step > 1:
            query["from"] = cursors.sign_object([step > 0, [str(getattr(items[place], key)) for key in keys]])
        return f"?{query.urlencode(safe=':')}"

    has_next = len(found) > size or not is_forward
    return Page(items, number, link(-1, 0) if number > 1 else "", link(1, -1) if has_next else "")


def _sort_keys(everything: Any) -> list[str]:
    """Only a descending order that ends with the id can be taken up after a given row."""
    order = [*map(str, everything.query.order_by)] if isinstance(everything, QuerySet) else []
    return [name[1:] for name in order] if order[-1:] == ["-id"] and all(name[0] == "-" for name in order) else []


def _beyond(rows: QuerySet[Any], keys: list[str], edge: list[str], is_forward: bool) -> QuerySet[Any]:
    fields = map(rows.model._meta.get_field, keys)
    values = [Value(field.to_python(text), field) for field, text in zip(fields, edge, strict=True)]
    sides = [Func(*side, function="", output_field=Field()) for side in (keys, values)]
    return rows.filter(LessThan(*sides)) if is_forward else rows.filter(GreaterThan(*sides)).reverse()
