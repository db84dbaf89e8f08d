import json
import random
from datetime import timedelta

import pytest
from django.core.files.storage import storages
from django.core.management import CommandError
from django.utils import timezone

from cqa_plugin import tasks, trainer
from cqa_plugin.abilities import ABILITIES
from cqa_plugin.models import Answer, ModelVersion, TrainingRun
from ml import toy
from ml.formats import threads as threads_format
from ml.labels import config
from ml.labels.split import part_of
from ml.records import LABELS
from ranking import retraining
from ranking.ability import Ranking
from ranking.models import ReplyLabel
from tests.support import CHINESE, GOOD, POTENTIAL, Person, command, import_threads, work

STRICTER = {"good": "bad", "bad": "bad", "potential": "potential"}


@pytest.fixture(autouse=True)
def _small_models(monkeypatch, backbone):
    monkeypatch.setattr(Ranking, "backbones", [(backbone, "Tiny")])
    monkeypatch.setitem(config.PAPERS, "fused", toy.SMALL)
    monkeypatch.setitem(config.FURTHER_TRAINING, "learning_rate", 1e-2)


def bring(folder, relabel, language=toy.ENGLISH):
    threads = toy.forum(260, language)
    for reply in (reply for thread in threads for reply in thread.replies):
        reply.label = relabel(reply.label)
    import_threads(threads, folder)
    TrainingRun.objects.all().delete()
    return threads


def retrain(admin, **values):
    run = admin.api("post", "training-runs", **{"kind": "ranking"} | values)
    work()
    return admin.api("get", f"training-runs/{run['id']}")


def label_of(admin, body):
    number = Answer.objects.count()
    question = admin.ask(body=f"my printer stop working {number}")
    Person(f"newcomer{number}").reply(question, body)
    work()
    return admin.replies(question)[0]["label"]


def test_too_little_data_is_named(admin):
    assert "needs 50 replies labelled by moderators or imported, and there are 0" in retrain(admin)["error"]
    assert "needs 60 questions answered" in retrain(admin, kind="experts")["error"]


def test_a_better_model_is_promoted_rescored_with_and_rolled_back(starter, admin, tmp_path):
    bring(tmp_path, STRICTER.get)
    assert label_of(admin, GOOD) == "good"
    run = retrain(admin)
    assert (run["status"], run["verdict"], run["version"], run["device"][:3]) == ("succeeded", "better", 1, "cpu")
    assert set(ReplyLabel.objects.values_list("model_version", flat=True)) == {1}
    assert (label_of(admin, GOOD), label_of(admin, POTENTIAL)) == ("bad", "potential")
    page = admin.page(f"/admin/runs/{run['id']}/")
    for part in (
        "Log loss",
        "(rows) against the model's",
        "Replies whose label would change",
        "Training loss",
        "Epoch 1",
    ):
        assert part in page.text()
    version = ModelVersion.objects.get()
    assert version.manifest["parent"] == "starter"
    assert "cannot be deleted" in admin.submit(f"/admin/versions/{version.pk}/delete/")
    admin.post(f"/admin/versions/{version.pk}/roll-back/")
    assert label_of(admin, GOOD) == "good"
    admin.post(f"/admin/versions/{version.pk}/delete/")
    assert not storages["cqa_models"].exists(f"{version.folder}/manifest.json")


def test_shuffled_labels_do_not_replace_a_good_model(starter, admin, tmp_path):
    chance = random.Random(0)
    bring(tmp_path, lambda _label: chance.choice(LABELS))
    assert retrain(admin)["verdict"] in ("learned_nothing", "orders_worse")
    assert label_of(admin, GOOD) == "good"


def test_shuffled_labels_are_not_promoted_over_the_class_prior(admin, backbone, tmp_path):
    chance = random.Random(0)
    bring(tmp_path, lambda _label: chance.choice(LABELS))
    assert retrain(admin, backbone=backbone)["verdict"] in ("not_clearly_better", "learned_nothing")
    assert label_of(admin, GOOD) is None


def test_held_out_threads_and_suggestions_are_never_taught(starter, admin, tmp_path, monkeypatch):
    bring(tmp_path, lambda label: None if label == "potential" else label)
    work()
    taught, train = [], retraining.train

    def spy(settings, training, development, *more, **options):
        taught.extend([*training, *development])
        return train(settings, training, development, *more, **options)

    monkeypatch.setattr(retraining, "train", spy)
    retrain(admin)
    threads = Answer.objects.filter(pk__in=[lesson.reply_ids[0] for lesson in taught]).values_list("thread", flat=True)
    assert set(map(part_of, threads)) == {"training", "development"}
    assert not any(target.chances[1] for lesson in taught for target in lesson.targets)


def test_a_chinese_site_goes_from_no_suggestions_to_labels_and_invitees(starter, admin, backbone, tmp_path):
    gold = {
        text.format(s): label for label, texts in CHINESE.replies.items() for text in texts for s in CHINESE.subjects
    }
    bring(tmp_path, lambda _label: None, CHINESE)
    work()
    assert not ReplyLabel.objects.exclude(suggested="").exists()
    while batch := admin.api("get", "review")["results"]:
        for item in batch:
            admin.label({"id": item["reply"]}, gold[item["excerpt"]])
    assert retrain(admin, backbone=backbone)["verdict"] == "better"
    assert retrain(admin, kind="experts")["status"] == "succeeded"
    question = admin.ask(CHINESE.question.format("相机"), "", ["相机"])
    assert admin.invitees(question)[0]["username"] == "相机_expert"
    admin.reply(question, CHINESE.replies["good"][0].format("相机"))
    work()
    assert admin.replies(question)[0]["label"] == "good"


def test_one_run_at_a_time_and_cancelling_stops_it(starter, admin, tmp_path):
    bring(tmp_path, STRICTER.get)
    run = admin.api("post", "training-runs", kind="ranking")
    admin.api("post", "training-runs", kind="ranking", expect=409)

    def cancel_midway(progress):
        if progress.done:
            admin.post(f"/admin/runs/{run['id']}/cancel/")

    trainer.execute(trainer.claim(run["id"]), cancel_midway)
    assert admin.api("get", f"training-runs/{run['id']}")["status"] == "cancelled"
    assert not ModelVersion.objects.exists()


def test_a_run_whose_workers_keep_dying_is_failed(starter, admin, tmp_path):
    bring(tmp_path, STRICTER.get)
    run = admin.api("post", "training-runs", kind="ranking")
    for expected in ("queued", "queued", "failed"):
        trainer.claim(run["id"])
        TrainingRun.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=5))
        assert admin.api("get", f"training-runs/{run['id']}")["status"] == expected
    assert "worker died 3 times" in admin.reads("/admin/")


def test_a_schedule_starts_one_run_per_period(starter, admin, tmp_path):
    bring(tmp_path, STRICTER.get)
    tasks.sweep()
    assert not TrainingRun.objects.exists()
    admin.post("/admin/models/ranking/schedule/", {"every_days": 7})
    tasks.sweep()
    TrainingRun.objects.update(status="succeeded")
    tasks.sweep()
    assert TrainingRun.objects.count() == 1


def test_a_corrupt_version_is_named_and_the_one_before_serves(starter, settings, admin, tmp_path):
    bring(tmp_path, STRICTER.get)
    retrain(admin)
    with storages["cqa_models"].open(f"{ModelVersion.objects.get().folder}/weights.safetensors", "wb") as file:
        file.write(b"junk")
    settings.CQA_WORK_DIR, ABILITIES["ranking"]._engine = tmp_path / "another worker", None
    assert label_of(admin, GOOD) == "good"
    assert "ranking version 1" in admin.reads("/admin/")


@pytest.mark.parametrize("kind", ["tbert", "hnnma"])
def test_training_from_files_gives_a_folder_that_label_file_takes(db, backbone, tmp_path, kind):
    threads = toy.forum(120)
    threads_format.write(threads, tmp_path / "in.jsonl")
    small = [f"--set={name}={list(v) if isinstance(v, tuple) else v}" for name, v in toy.SMALL.items()]
    options = ["--data", tmp_path / "in.jsonl", "--out", tmp_path / "model", f"--set=backbone={backbone}", *small]
    command("train_ranking", "--model", kind, *options)
    command("label_file", tmp_path / "in.jsonl", "--model", tmp_path / "model", "--out", tmp_path / "out.jsonl")
    said = [json.loads(line)["label"] for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert said == [reply.label for thread in threads for reply in thread.replies]


def test_a_wrong_setting_is_refused_by_name(db):
    with pytest.raises(CommandError, match="epochz"):
        command("train_ranking", "--set", "epochz=3")
