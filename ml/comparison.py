"""The rule by which a new model replaces the active one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ml.metrics import share_of_wins

LEAST_EXAMPLES = 100
LEAST_WINS = 0.9

Verdict = Literal["better", "too_few", "not_clearly_better", "orders_worse", "learned_nothing"]


@dataclass
class Comparison:
    examples: int
    wins: float
    verdict: Verdict
    figures: dict[str, tuple[float, float]]  # the rival's, then the new model's
    details: dict[str, Any] = field(default_factory=dict)


def compare(
    gains: Sequence[float], figures: dict[str, tuple[float, float]], *, orders_worse: bool = False
) -> Comparison:
    """`gains` holds, for each held-out example, by how much the new model did better."""
    wins = share_of_wins(gains) if len(gains) else 0.0
    verdict: Verdict = "better"
    if len(gains) < LEAST_EXAMPLES:
        verdict = "too_few"
    elif wins < LEAST_WINS:
        verdict = "not_clearly_better"
    elif orders_worse:
        verdict = "orders_worse"
    return Comparison(len(gains), wins, verdict, figures)
