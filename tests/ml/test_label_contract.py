"""What holds for every label model."""

import json
import math
import shutil
from copy import deepcopy
from dataclasses import replace
from itertools import chain

import pytest
import torch

from ml import toy
from ml.errors import BadModel
from ml.labels import inference, loop
from ml.labels.config import LabelConfig
from ml.labels.labeller import Labeller, Machine
from ml.labels.lessons import to_lessons
from ml.labels.training import train
from ml.records import Reply
from tests.support import CHINESE, train_toy

pytestmark = pytest.mark.once
UNSEEN = toy.forum(12, seed=1)


@pytest.fixture(scope="module", params=["fused", "tbert", "hnnma"])
def folder(request, backbone, tmp_path_factory):
    path = tmp_path_factory.mktemp("contract") / request.param
    train_toy(request.param, backbone, toy.forum(100)).save(path)
    return path


@pytest.fixture(scope="module")
def model(folder):
    return Labeller.load(folder, Machine())


def chances(predictions):
    return [chance for each in predictions for chance in each[1:]]


def test_it_labels_unseen_threads(model):
    said = [each for thread in model.label(UNSEEN) for each in thread]
    assert [each.label for each in said] == [reply.label for thread in UNSEEN for reply in thread.replies]
    assert all(each.good + each.potential + each.bad == pytest.approx(1) for each in said)


def test_a_result_does_not_depend_on_the_rest_of_the_batch(model):
    other = replace(UNSEEN[1], body="word " * 300, replies=[Reply(id="x", body="much longer text " * 90)])
    alone, together = model.label(UNSEEN[:1])[0], model.label([UNSEEN[0], other])[0]
    assert chances(alone) == pytest.approx(chances(together), abs=2e-3)


def test_several_cores_say_what_one_says(model, monkeypatch):
    monkeypatch.setattr(inference, "BATCH_CHARACTERS", 1)
    alone, threads = model.label(UNSEEN), torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        assert chances(chain(*model.label(UNSEEN))) == pytest.approx(chances(chain(*alone)), abs=2e-3)
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(threads)


def test_labels_votes_and_accepted_marks_are_not_looked_at(model):
    changed = deepcopy(UNSEEN)
    for thread in changed:
        for reply in thread.replies:
            reply.label, reply.score, reply.accepted = "bad", 99, True
    assert model.label(changed) == model.label(UNSEEN)


@pytest.mark.parametrize(
    "body", ["", "```\ncode\n```", "> quoted", "![](https://a.example/b.png)", "[SEP] [CLS]", "the word " * 7000]
)
def test_an_odd_reply_gets_a_finite_score(model, body):
    [[said]] = model.label([replace(UNSEEN[0], body="", replies=[Reply(id="1", body=body)])])
    assert said.label
    assert math.isfinite(said.score)


def test_a_thread_of_two_thousand_replies(model):
    replies = [replace(UNSEEN[2].replies[place % 3], id=str(place)) for place in range(2000)]
    [said] = model.label([replace(UNSEEN[0], replies=replies)])
    assert sum(each.label is not None for each in said) == 2000


def test_another_language_gets_no_label_and_keeps_its_order(model):
    [said] = model.label(toy.forum(3, CHINESE)[2:])
    assert [each.label for each in said] == [None] * 3
    assert said[0].score > said[1].score > said[2].score


@pytest.mark.parametrize("body", ["ok", "lol", "+1", "Si", "de facto no"])
def test_a_short_reply_is_not_taken_for_another_language(model, body):
    assert model.label([replace(UNSEEN[0], replies=[Reply(id="1", body=body)])])[0][0].label


def test_a_damaged_folder_is_refused_by_name(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "weights.safetensors").write_bytes(b"junk")
    with pytest.raises(BadModel, match=r"copy is damaged: weights\.safetensors"):
        Labeller.load(copy, Machine())


def test_a_newer_format_is_refused(folder, tmp_path):
    manifest = shutil.copytree(folder, tmp_path / "copy") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 2}))
    with pytest.raises(BadModel, match="newer release"):
        Labeller.load(manifest.parent, Machine())


@pytest.mark.parametrize(
    ("kind", "switch"),
    [
        ("tbert", {"adversarial_bound": 0}),
        ("tbert", {"mean_pooling": False}),
        ("tbert", {"topic_interaction": False}),
        ("tbert", {"steep_activation": False}),
        ("hnnma", {"user_history": False}),
        ("hnnma", {"thread_layer": False}),
    ],
)
def test_each_ablation_changes_the_model(backbone, kind, switch):
    whole, ablated = (train_toy(kind, backbone, toy.forum(20), epochs=1, **each) for each in ({}, switch))
    assert whole.label(UNSEEN[:2]) != ablated.label(UNSEEN[:2])


def _train(backbone, **options):
    config = LabelConfig.of("fused", **toy.SMALL, backbone=backbone)
    lessons = to_lessons(toy.forum(100), 4)
    return train(config, lessons[:90], lessons[90:], Machine(), **options)


def test_a_stopped_run_goes_on_from_its_checkpoint(backbone, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)

    def stop(progress):
        if (progress.done or 0) > 0.6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        _train(backbone, checkpoint=tmp_path / "state", listen=stop)
    heard = []
    model = _train(backbone, checkpoint=tmp_path / "state", listen=heard.append)
    assert min(each.done for each in heard if each.done) > 0.6
    assert [each.label for each in model.label(UNSEEN)[0]] == [reply.label for reply in UNSEEN[0].replies]


def test_running_out_of_memory_halves_the_batch(backbone, monkeypatch):
    step, heard = loop.Loop._step, []

    def small_memory(self, batch, done):
        if self.batch_replies > 8:
            raise torch.OutOfMemoryError
        return step(self, batch, done)

    monkeypatch.setattr(loop.Loop, "_step", small_memory)
    _train(backbone, listen=heard.append)
    assert [each.message for each in heard if "memory" in each.message] == [
        "Out of memory: batches now hold 8 replies."
    ]
