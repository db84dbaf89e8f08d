"""No branch is decoration: each task here can be solved through one of them only."""

import random
from datetime import timedelta
from statistics import fmean

import pytest

from ml import toy
from ml.labels.examples import to_examples
from ml.records import Reply, Thread
from tests.support import BAD, GOOD, POTENTIAL, TITLE, train_toy

pytestmark = pytest.mark.once


def thread(number, replies, body=""):
    at = toy.START + timedelta(hours=number)
    numbered = [Reply(id=f"{number}-{place}", created_at=at, **fields) for place, fields in enumerate(replies)]
    return Thread(id=str(number), title=TITLE, body=body, created_at=at, replies=numbered)


def settled_by_the_next_reply(chance, number):
    label, body = chance.choice([("good", GOOD), ("bad", BAD)])
    return thread(number, [{"body": POTENTIAL, "label": label}, {"body": body, "label": label}])


def settled_by_the_author(chance, number):
    """Each author first writes elsewhere, and then the same words as everyone."""
    author, is_good = str(number // 2), random.Random(number // 2).random() < 0.5
    if number % 2:
        return thread(number, [{"body": POTENTIAL, "author": author, "label": "good" if is_good else "bad"}])
    return thread(number, [{"body": GOOD if is_good else BAD, "author": author, "score": 2}])


def settled_by_the_subject(chance, number):
    """The backbone knows none of these words, so only their topics tell them apart."""
    subjects = [
        "garden flower water sunshine weather leaves",
        "money market banking interest savings shares",
        "football players season match coach stadium",
        "kitchen cooking dinner butter onions bread",
        "school teacher lesson homework students exams",
        "highway driving traffic engine wheels parking",
        "doctor hospital nurse illness medicine health",
        "music guitar singing concert drums orchestra",
    ]
    subject = chance.randrange(len(subjects))
    asked, said = (" ".join(chance.choices(subjects[subject].split(), k=8)) for _ in range(2))
    return thread(number, [{"body": said, "label": "good" if subject % 2 else "bad"}], asked)


def accuracy(kind, backbone, task, **switches):
    chance = random.Random(0)
    threads = [task(chance, number) for number in range(400)]
    model = train_toy(kind, backbone, threads[:300], **{"epochs": 8, "patience": 8, "facts": False} | switches)
    said = model.label(threads[300:])
    firsts = [(each.replies[0].label, first[0].label) for each, first in zip(threads[300:], said, strict=True)]
    return fmean(gold == guess for gold, guess in firsts if gold)


@pytest.mark.parametrize("kind", ["fused", "hnnma"])
def test_the_thread_layer_reads_later_replies(kind, backbone):
    assert accuracy(kind, backbone, settled_by_the_next_reply) > 0.95
    assert accuracy(kind, backbone, settled_by_the_next_reply, thread_layer=False) < 0.7


@pytest.mark.parametrize("kind", ["fused", "hnnma"])
def test_the_user_attention_reads_earlier_threads(kind, backbone):
    assert accuracy(kind, backbone, settled_by_the_author) > 0.95
    assert accuracy(kind, backbone, settled_by_the_author, user_history=False) < 0.7


@pytest.mark.parametrize("kind", ["fused", "tbert"])
def test_topics_know_words_that_the_backbone_does_not(kind, backbone):
    options = {"topic_counts": (24,), "topic_interaction": False}
    assert accuracy(kind, backbone, settled_by_the_subject, **options) > 0.85
    assert accuracy(kind, backbone, settled_by_the_subject, **options, topics=False) < 0.7


@pytest.mark.parametrize("is_dated", [True, False])
def test_a_history_holds_only_earlier_replies_from_other_threads(is_dated):
    texts = [["before"], ["own thread", "scored"], ["after"]]
    threads = [thread(at, [{"body": body, "author": "ana"} for body in bodies]) for at, bodies in enumerate(texts)]
    threads[1].replies[1].created_at += timedelta(minutes=1)
    if not is_dated:
        threads[0].replies[0].created_at = None
    assert [pair.reply for pair in to_examples(threads, 10)[1].histories[1]] == ["before"]
