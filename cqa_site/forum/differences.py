"""What changed between two versions of a text."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import takewhile

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

MOST_PIECES = 3000  # comparing is quadratic at worst, so a longer change is compared by lines, or shown whole
WORD = re.compile(r"[A-Za-z0-9]+|\s+|.", re.DOTALL)


def marked_up(before: str, after: str) -> SafeString:
    parts = []
    for removed, added in _changes(before.splitlines(keepends=True), after.splitlines(keepends=True)):
        if removed == added:
            parts.append(escape(added))
        else:
            parts += [
                format_html("<{0}>{1}</{0}>", tag, text) for tag, text in (("del", removed), ("ins", added)) if text
            ]
    return mark_safe("".join(parts))


def _changes(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    """Both texts, cut into stretches that are either the same or not."""
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    start, end = "".join(old[:head]), "".join(old[len(old) - tail :])
    lines = [each[head : len(each) - tail] for each in (old, new)]
    words, whole = [WORD.findall("".join(each)) for each in lines], [["".join(each)] for each in lines]
    old, new = next(pieces for pieces in (words, lines, whole) if max(map(len, pieces)) <= MOST_PIECES)
    yield start, start
    for _, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        yield "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
    yield end, end


def _shared_start(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, old, new)))
