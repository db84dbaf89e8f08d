"""Tf-idf similarity of a new text to stored ones, through an inverted index."""

import heapq
import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

QUERY_TERMS = 40
NEWEST_POSTINGS = 2000  # per term, which bounds a query's time on a site of any size


class SimilarityIndex:
    """Stored texts carry no idf (SMART's lnc.ltc), so adding one never changes another."""

    def __init__(self) -> None:
        self.size = 0
        self._frequency: Counter[str] = Counter()
        self._postings: dict[str, tuple[array[int], array[float]]] = defaultdict(lambda: (array("i"), array("f")))

    def add(self, terms: Iterable[str]) -> None:
        weights = _log_counts(terms)
        norm = math.hypot(*weights.values())
        self._frequency.update(weights.keys())
        for term, weight in weights.items():
            rows, stored = self._postings[term]
            rows.append(self.size)
            stored.append(weight / norm)
            if len(rows) > 2 * NEWEST_POSTINGS:
                del rows[:NEWEST_POSTINGS], stored[:NEWEST_POSTINGS]
        self.size += 1

    def similarities(self, terms: Iterable[str]) -> np.ndarray:
        """A cosine for each stored text, in the order added."""
        weights = {
            term: weight * math.log((self.size + 1) / self._frequency[term]) ** 2
            for term, weight in _log_counts(terms).items()
            if term in self._frequency
        }
        norm = math.hypot(*weights.values())
        found = np.zeros(self.size, dtype=np.float32)
        for term in heapq.nlargest(QUERY_TERMS, weights, key=weights.__getitem__):
            rows, stored = (np.asarray(column[-NEWEST_POSTINGS:]) for column in self._postings[term])
            found[rows] += stored * (weights[term] / norm)
        return found


def _log_counts(terms: Iterable[str]) -> dict[str, float]:
    return {term: 1 + math.log(count) for term, count in Counter(terms).items()}
