"""What the models read of a post: its author's own prose, and its words."""

import re
import unicodedata
from dataclasses import dataclass

import regex
from selectolax.lexbor import LexborHTMLParser

from ml.markup import unsafe_html
from ml.records import Post

EXCERPT_CHARACTERS = 1200
CODE_CHARACTERS = 60
URL = re.compile(r"(?:https?://(?:www\.)?|\bwww\.)([^\s/]+)\S*")
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}ー"
WORD = regex.compile(rf"([{UNSPACED}]+)|([[\w]--[{UNSPACED}]]+(?:\+\+|#)?)", regex.V1)
ASCII_WORD = re.compile(r"\w+(?:\+\+|#)?", re.ASCII)


@dataclass(frozen=True)
class Prose:
    excerpt: str
    length: int
    has_link: bool
    has_code: bool


def prose(post: Post) -> Prose:
    """Quotes, code and images shrink to markers, so that they do not use up a model's few tokens."""
    text, has_link, has_code = post.body, False, False
    if post.format != "text":
        page = LexborHTMLParser(unsafe_html(post.body, post.format))
        page.strip_tags(["script", "style"])
        whole = page.text(separator=" ")
        _mark(page, "aside.quote, blockquote", "[quote]")
        has_link = page.css_first("a[href]:not(.mention)") is not None
        has_code = page.css_first("pre, code") is not None
        _mark(page, "img:not(.emoji)", "[image]")
        for block in reversed(page.css("pre")):
            block.replace_with(f"[code] {block.text().strip()[:CODE_CHARACTERS]}")
        text = page.text(separator=" ")
        if text.strip() == "[quote]":
            text = whole
    text, links = URL.subn(r"[link] \1", " ".join(text.split()))
    return Prose(text[:EXCERPT_CHARACTERS], len(text), has_link or links > 0, has_code)


def _mark(page: LexborHTMLParser, selector: str, marker: str) -> None:
    for node in reversed(page.css(selector)):  # innermost first
        node.replace_with(marker)


def words(text: str) -> list[str]:
    """Lower-case words. Scripts written without spaces give overlapping pairs of characters."""
    if text.isascii():  # the same words, several times sooner
        return ASCII_WORD.findall(text.lower())
    found: list[str] = []
    for unspaced, word in WORD.findall(unicodedata.normalize("NFKC", text).casefold()):
        if word:
            found.append(word)
        else:
            found.extend(unspaced[start : start + 2] for start in range(max(1, len(unspaced) - 1)))
    return found
