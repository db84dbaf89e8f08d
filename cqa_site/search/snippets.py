"""The part of a text that a search matched, with the words marked."""

import re
from collections.abc import Iterator
from html import escape

import regex
from django.utils.safestring import SafeString, mark_safe

from cqa_site.search import terms
from ml.text import UNSPACED, words

LENGTH, LEAD = 240, 60
LONGEST_ENDING = 5
# Apart from a query's own pattern, since compiling them takes longer than the search.
LETTERS = regex.compile(rf"[\w--[{UNSPACED}]]*", regex.V1)
AFTER_A_LETTER = regex.compile(rf"(?<=[\w--[{UNSPACED}]])", regex.V1)


class Marker:
    def __init__(self, query: str) -> None:
        telling = {word for word in words(query) if terms.stem(word) not in terms.SAY_NOTHING}
        forms = sorted(map(_form, telling), key=len, reverse=True)
        self.roots = re.compile("|".join(forms) or "(?!)", re.IGNORECASE)

    def whole(self, text: str) -> SafeString:
        parts, done = [], 0
        for start, end in self._spans(text):
            parts += [escape(text[done:start]), "<mark>", escape(text[start:end]), "</mark>"]
            done = end
        return mark_safe("".join([*parts, escape(text[done:])]))

    def snippet(self, text: str) -> SafeString:
        first, _end = next(self._spans(text), (0, 0))
        if start := max(0, first - LEAD):
            start = max(start, text.find(" ", start, start + LEAD // 2) + 1)
        return self.whole("…" * bool(start) + text[start : start + LENGTH] + "…" * (len(text) > start + LENGTH))

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        for root in self.roots.finditer(text):
            if terms.UNSPACED_CHARACTER.match(root[0]):
                yield root.span()
            elif not AFTER_A_LETTER.match(text, root.start()):
                ending = LETTERS.match(text, root.end())[0]
                if len(ending) <= (LONGEST_ENDING if len(root[0]) > 2 else 0):
                    yield root.start(), root.end() + len(ending)


def _form(word: str) -> str:
    if terms.UNSPACED_CHARACTER.match(word):
        return f"{re.escape(word)}|(?<={re.escape(word[0])}){re.escape(word[-1])}"  # pairs overlap
    stem = terms.stem(word)
    return re.escape(stem if word.startswith(stem) else stem[:-1])  # as in "tri" for "try"
