"""Text as search terms. They are made here, so that both databases find the same things."""

from functools import lru_cache

import regex
import snowballstemmer

from ml.text import UNSPACED, words

LONGEST_TERM = 60
MOST_TERMS = 30_000  # of one post; Postgres holds a megabyte
UNSPACED_CHARACTER = regex.compile(f"[{UNSPACED}]")


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(word[:LONGEST_TERM]))  # a stemmer is not thread-safe


def of_query(text: str) -> list[str]:
    return list(dict.fromkeys(map(stem, words(text))))


def of_post(text: str) -> list[str]:
    """Single characters too, since many Chinese words are one."""
    return [*map(stem, words(text)[:MOST_TERMS]), *set(UNSPACED_CHARACTER.findall(text))]
