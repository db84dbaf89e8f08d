"""The part of a text that a search matched, with the words marked."""

import regex
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from cqa_site.search import terms
from ml.text import UNSPACED, words

LENGTH, LEAD = 240, 60
LETTER = rf"[\w--[{UNSPACED}]]"


class Marker:
    def __init__(self, query: str) -> None:
        forms = [_forms(word) for word in set(words(query)) if terms.stem(word) not in terms.SAY_NOTHING]
        self.pattern = regex.compile(f"({'|'.join(forms) or '(?!)'})", regex.IGNORECASE | regex.V1)

    def whole(self, text: str) -> SafeString:
        parts = enumerate(self.pattern.split(text))
        return mark_safe(
            "".join(format_html("<mark>{}</mark>", part) if at % 2 else escape(part) for at, part in parts)
        )

    def snippet(self, text: str) -> SafeString:
        first = self.pattern.search(text)
        start = max(0, first.start() - LEAD) if first else 0
        if start:
            start = max(start, text.find(" ", start, start + LEAD // 2) + 1)
        return self.whole("…" * bool(start) + text[start : start + LENGTH] + "…" * (len(text) > start + LENGTH))


def _forms(word: str) -> str:
    if terms.UNSPACED_CHARACTER.match(word):
        return f"{regex.escape(word)}|(?<={regex.escape(word[0])}){regex.escape(word[-1])}"  # pairs overlap
    root = terms.stem(word) if word.startswith(terms.stem(word)) else terms.stem(word)[:-1]  # as in "tri" for "try"
    return rf"(?<!{LETTER}){regex.escape(root)}{LETTER}{{0,{5 if len(root) > 2 else 0}}}(?!{LETTER})"
