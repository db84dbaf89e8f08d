"""The tests that download a real backbone."""

import json

import pytest

from ml import toy
from ml.formats import threads as threads_format
from ml.labels.labeller import Labeller, Machine
from ml.manifest import STARTER
from ml.records import Reply, Thread
from ranking.ability import Ranking
from tests.support import CHINESE, command, train_toy

pytestmark = pytest.mark.once


def test_the_starter_puts_the_answer_first(db, settings, tmp_path):
    settings.CQA_STARTER = STARTER
    bodies = [
        "lol same here, my cat does that too",
        "Did you ever find out?",
        "Descale it: fill it with half white vinegar and half water, boil it, leave it an hour, then rinse twice.",
    ]
    replies = [Reply(id=str(place), author=f"member{place}", body=body) for place, body in enumerate(bodies)]
    thread = Thread(id="1", title="How do I get the white crust out of my kettle?", author="asker", replies=replies)
    threads_format.write([thread], tmp_path / "in.jsonl")
    command("label_file", tmp_path / "in.jsonl", "--out", tmp_path / "out.jsonl")
    lines = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [line["label"] for line in lines] == ["bad", "bad", "good"]
    assert max(lines, key=lambda line: line["score"])["reply"] == "2"
    assert list(lines[0]) == ["thread", "reply", "label", "good", "potential", "bad", "score"]
    assert sum(file.stat().st_size for file in STARTER.iterdir()) <= 30_000_000


@pytest.mark.full
@pytest.mark.parametrize("name", [name for name, _ in Ranking.backbones])
def test_each_offered_backbone_loads_and_trains(name, tmp_path):
    language = CHINESE if "multilingual" in name else toy.ENGLISH
    options = {"epochs": 2, "backbone_learning_rate": 3e-5, "learning_rate": 5e-3, "hidden_units": 64}
    train_toy("fused", name, toy.forum(60, language), **options).save(tmp_path / "model")
    unseen = toy.forum(5, language, seed=1)
    said = Labeller.load(tmp_path / "model", Machine()).label(unseen)
    assert [each.label for thread in said for each in thread] == [r.label for t in unseen for r in t.replies]
