"""Pages of a list, without counting it."""

from dataclasses import dataclass
from typing import Any

from django.http import Http404, HttpRequest

SIZE = 25


@dataclass
class Page:
    items: list[Any]
    number: int
    has_next: bool


def page_of(request: HttpRequest, everything: Any, size: int = SIZE) -> Page:
    text = request.GET.get("page", "1")
    if not (text.isdecimal() and len(text) < 8 and int(text) > 0):
        raise Http404
    start = (int(text) - 1) * size
    found = list(everything[start : start + size + 1])
    return Page(found[:size], int(text), len(found) > size)
