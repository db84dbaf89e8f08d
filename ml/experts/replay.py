"""Plays a forum's history forward, to show whom the site would have suggested."""

from collections.abc import Iterator, Sequence

import torch

from ml.errors import TooLittleData
from ml.experts.candidates import Search
from ml.experts.cases import Forum, to_cases
from ml.experts.config import ExpertConfig
from ml.experts.events import Asked, Event
from ml.experts.index import AnswerIndex
from ml.experts.ranker import Ranker
from ml.experts.training import train
from ml.progress import Listener, Progress, ignore

TRAINING_SHARE = 0.8


def replay(
    events: Sequence[Event], config: ExpertConfig, device: torch.device, listen: Listener = ignore
) -> Iterator[tuple[Asked, list[tuple[str, float]]]]:
    """Train on the time of the first four fifths of the questions, then rank members for each later one."""
    places = [place for place, event in enumerate(events) if isinstance(event, Asked)]
    taught = int(TRAINING_SHARE * len(places))
    cut = places[taught - 1] + 1 if taught else 0
    ranker: Ranker
    try:
        ranker = train(config, to_cases(Forum(events[:cut]), config.latest_questions), device, listen)
    except TooLittleData as reason:
        listen(Progress(message=f"{reason} Ranking by the plain rule."))
        ranker = Ranker()
    index = AnswerIndex(events[:cut])
    for event in events[cut:]:
        if isinstance(event, Asked):
            yield event, ranker.rank(Search(index, event, event.time), {})
        index.add(event)
