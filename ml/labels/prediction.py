"""What a label model says of one reply."""

from typing import NamedTuple, Self

from ml.records import Label


class Prediction(NamedTuple):
    label: Label | None
    good: float | None
    potential: float | None
    bad: float | None
    score: float

    @classmethod
    def abstention(cls, place: int) -> Self:
        """No opinion, with a score that keeps the posted order."""
        return cls(None, None, None, None, float(-place))
