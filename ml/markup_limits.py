"""Bounds on markup. Past them, a short text takes minutes to render or makes megabytes of HTML."""

import re
from collections import Counter

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore

from ml.errors import Refusal

MOST_BLOCKS = 20_000  # paragraphs, list items and table cells
DEEPEST = 100
MOST_NESTING = 500_000  # the depths of all tags together, since a parser may reopen those around each
LONGEST_HIGHLIGHTED, MOST_HIGHLIGHTED = 8_000, 20_000  # characters of a code block, and of a post; the rest stay plain
LINK_GROWTH = 10
NEED_NO_END = {"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
NEED_NO_END |= {"dd", "dt", "li", "option", "p", "tbody", "td", "th", "thead", "tr"}
TAG = re.compile(r"""<!--.*?(?:-->|\Z)|<(/?)([a-z][^\s/>]*+)(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+>?""", re.I | re.S)


class TooIntricate(Refusal):
    pass


def bound(markdown: MarkdownIt) -> None:
    markdown.block.ruler.before("table", "few_blocks", _few_blocks_so_far)
    markdown.core.ruler.after("block", "few_blocks", _few_blocks)
    markdown.core.ruler.after("block", "short_code", _highlight_only_short_code)
    markdown.core.ruler.after("inline", "short_links", _short_links)


def check_nesting(html: str) -> None:
    opened: Counter[str] = Counter()
    depth = total = 0
    for is_end, name in TAG.findall(html) if html.count("<") > DEEPEST else ():
        name = name.lower()
        if name and name not in NEED_NO_END and (opened[name] or not is_end):
            step = -1 if is_end else 1
            opened[name] += step
            depth += step
        total += depth
        if depth > DEEPEST or total > MOST_NESTING:
            raise TooIntricate


def _few_blocks(state: StateBlock | StateCore) -> None:
    if len(state.tokens) > 3 * MOST_BLOCKS:  # each opens, holds and closes
        raise TooIntricate


def _few_blocks_so_far(state: StateBlock, *_: object) -> bool:
    _few_blocks(state)
    return False  # it is no kind of block


def _highlight_only_short_code(state: StateCore) -> None:
    left = MOST_HIGHLIGHTED
    for token in state.tokens:
        if token.type == "fence" and len(token.content) > min(left, LONGEST_HIGHLIGHTED):
            token.info = ""
        elif token.type == "fence" and token.info:
            left -= len(token.content)


def _short_links(state: StateCore) -> None:
    """A reference can repeat a long address thousands of times."""
    values = (value for block in state.tokens for token in block.children or () for value in token.attrs.values())
    if sum(len(str(value)) for value in values) > LINK_GROWTH * len(state.src) + 10_000:
        raise TooIntricate
