"""What changed between two versions of a text."""

import re
from difflib import SequenceMatcher

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

MOST_WORDS = 3000  # comparing is quadratic at worst, so longer texts are compared by lines
WORD = re.compile(r"[A-Za-z0-9]+|\s+|.", re.DOTALL)


def marked_up(before: str, after: str) -> SafeString:
    old, new = WORD.findall(before), WORD.findall(after)
    if max(len(old), len(new)) > MOST_WORDS:
        old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    parts = []
    for change, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        removed, added = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        if change == "equal":
            parts.append(escape(added))
        else:
            parts += [
                format_html("<{0}>{1}</{0}>", tag, text) for tag, text in (("del", removed), ("ins", added)) if text
            ]
    return mark_safe("".join(parts))
