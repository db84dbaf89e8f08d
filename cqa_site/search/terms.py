"""Text as search terms. They are made here, so that both databases find the same things."""

from functools import lru_cache

import regex
from Stemmer import Stemmer

from ml.text import UNSPACED, words

LONGEST_TERM = 60
MOST_CHARACTERS, MOST_TERMS = 100_000, 30_000  # of one post; Postgres holds a megabyte
UNSPACED_CHARACTER = regex.compile(f"[{UNSPACED}]")


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    return str(Stemmer("english", 0).stemWord(word[:LONGEST_TERM]))  # a stemmer is not thread-safe


def of_query(text: str) -> list[str]:
    return list(dict.fromkeys(map(stem, words(text))))


def of_post(text: str) -> list[str]:
    """Single characters too, since many Chinese words are one."""
    text = text[:MOST_CHARACTERS]
    return [*map(stem, words(text)[:MOST_TERMS]), *set(() if text.isascii() else UNSPACED_CHARACTER.findall(text))]


SAY_NOTHING = frozenset(
    of_query(
        "a about an and any are as at be best but by can could do does for from get have how i if in is it me my not "
        "of on or s should t that the there this to use what when where which who why will with would you"
    )
)
