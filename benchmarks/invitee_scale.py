"""How much processor time a warm worker takes to rank members for one question, on generated histories of two sizes."""

import argparse
import time
from collections.abc import Iterator
from statistics import median

import numpy as np
import torch

from ml.experts.candidates import Search
from ml.experts.cases import Forum, to_cases
from ml.experts.config import ExpertConfig
from ml.experts.events import Answered, Asked, Event
from ml.experts.index import AnswerIndex
from ml.experts.training import train

ANSWERS_PER_QUESTION, ANSWERS_PER_MEMBER, QUESTIONS_TIMED = 2, 10, 200


def history(members: int) -> Iterator[Event]:
    """Words and tags follow Zipf's law. Half the answers come from the busy few, and half from everyone in turn."""
    chance = np.random.default_rng(0)

    def text(length: int, vocabulary: int = 50_000) -> str:
        return " ".join(f"w{word}" for word in (vocabulary ** chance.random(length)).astype(int))

    for number in range(members * ANSWERS_PER_MEMBER // ANSWERS_PER_QUESTION):
        asked = Asked(str(number), 600.0 * number, None, text(9), text(60), tuple(set(text(3, 2000).split())))
        yield asked
        for member in (int(members ** chance.random()), number % members):
            yield Answered(asked.thread, asked.time + 60, str(member), text(60))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--members", type=int, default=100_000)
    largest = parser.parse_args().members
    torch.set_num_threads(1)
    ranker = train(ExpertConfig(epochs=1), to_cases(Forum(list(history(200))), 500))
    for members in (largest // 10, largest):
        index, questions = AnswerIndex(), []
        for event in history(members):
            if isinstance(event, Asked) and int(event.thread) < QUESTIONS_TIMED:
                questions.append(event)
            index.add(event)
        seconds = []
        for asked in questions:
            start = time.process_time()
            search = Search(index, asked, event.time)
            for member, _ in ranker.rank(search, {}):
                search.evidence(member, 20)
            seconds.append(time.process_time() - start)
        figures = f"median {1000 * median(seconds):.0f} ms, 95th percentile {1000 * np.quantile(seconds, 0.95):.0f} ms"
        print(f"{len(index.members):,} members, {len(index.timeline):,} answers: {figures}", flush=True)


if __name__ == "__main__":
    main()
