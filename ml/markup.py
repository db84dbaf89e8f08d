"""A post's source as HTML that is safe to show."""

import re
from collections.abc import Callable
from functools import cache
from html import escape

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.token import STANDARD_TYPES
from pygments.util import ClassNotFound

from ml.markup_limits import TooIntricate, bound, check_nesting
from ml.records import Format

HIGHLIGHT_PREFIX = "hl-"
# Left out so that a post cannot pose as a part of the page around it.
PAGE_STRUCTURE = {"article", "header", "footer", "nav", "map", "area"}
MENTION = re.compile(r"(?<![A-Za-z0-9_/@.])@(\w(?:[\w.-]{0,38}\w)?)")
VERBATIM_TAG = re.compile(r"<(/?)(?:a|code|kbd|pre|samp)\b", re.IGNORECASE)

Profiles = Callable[[str], str | None]  # from a mentioned name to its page


def _highlight(code: str, language: str, _attributes: str) -> str:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        return ""
    return highlight(code, lexer, HtmlFormatter(nowrap=True, classprefix=HIGHLIGHT_PREFIX))


def _link_mentions(state: StateCore) -> None:
    profile_of: Profiles | None = state.env.get("profile_of")

    def linked(mention: re.Match[str]) -> str:
        url = profile_of and profile_of(mention[1])
        return f'<a href="{escape(url)}">{mention[0]}</a>' if url else mention[0]

    for block in state.tokens:
        depth = 0  # inside links and code
        for token in block.children or ():
            if token.type in ("link_open", "link_close"):
                depth += token.nesting
            elif token.type == "html_inline" and (tag := VERBATIM_TAG.match(token.content)):
                depth += -1 if tag[1] else 1
            elif token.type == "text" and depth <= 0 and "@" in token.content:
                token.type, token.content = "html_inline", MENTION.sub(linked, escape(token.content))


@cache
def _markdown(highlighted: bool) -> MarkdownIt:
    options = {"highlight": _highlight if highlighted else None, "linkify": True, "breaks": True}
    markdown = MarkdownIt("commonmark", options).enable(["table", "strikethrough", "linkify"])
    markdown.linkify.set({"fuzzy_link": False})  # type: ignore[union-attr]  # or setup.py would be a link
    markdown.core.ruler.push("mentions", _link_mentions)
    bound(markdown)
    return markdown


_cleaner = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS - PAGE_STRUCTURE,
    link_rel="nofollow ugc noopener",
    url_schemes={"http", "https", "mailto"},
    allowed_classes={"span": {HIGHLIGHT_PREFIX + name for name in STANDARD_TYPES.values()}},
)


def safe_html(body: str, body_format: Format, profile_of: Profiles | None = None) -> str:
    """Raises TooIntricate, for a text whose author can still change it."""
    return _cleaner.clean(_html(body, body_format, True, profile_of))


def stored_html(body: str, body_format: Format) -> str:
    """Safe too. For a post that was written elsewhere and cannot be refused: if too intricate, it is shown as text."""
    return _cleaner.clean(unsafe_html(body, body_format, highlighted=True))


def unsafe_html(body: str, body_format: Format, *, highlighted: bool = False) -> str:
    try:
        return _html(body, body_format, highlighted, None)
    except TooIntricate:
        return _html(body, "text", highlighted, None)


def _html(body: str, body_format: Format, highlighted: bool, profile_of: Profiles | None) -> str:
    if body_format == "text":
        return "<p>" + escape(body.strip()).replace("\n", "<br>") + "</p>"
    html = body if body_format == "html" else str(_markdown(highlighted).render(body, {"profile_of": profile_of}))
    check_nesting(html)
    return html
