import json
import shutil
import threading
from datetime import timedelta

import pytest
from django.template import Context, Template
from django.utils import timezone

from cqa_plugin import jobs, tasks
from cqa_plugin.abilities import ABILITIES
from cqa_plugin.models import KnownThread, Mark, Priority
from cqa_site.forum.models import Post
from ml import toy
from ml.errors import BadModel
from ml.labels import backbone as backbones
from ml.labels.tbert import PairFeatures
from ml.records import Reply, Thread
from ranking.engine import LabelEngine
from ranking.models import ReplyLabel
from tests.support import BAD, GOOD, TITLE, command, import_threads, work

pytestmark = pytest.mark.usefixtures("starter")


def test_a_dead_broker_loses_nothing(transactional_db, ana, bo, monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(tasks.score, "apply_async", refuse)
    question = ana.ask()
    bo.reply(question)
    monkeypatch.setattr(tasks.score, "apply_async", lambda arguments, **_: tasks.score(*arguments))
    tasks.sweep()
    assert ana.replies(question)[0]["label"] == "good"


def test_a_result_for_older_text_is_not_stored(ana, bo, monkeypatch):
    question = ana.ask()
    reply, score, stored = bo.reply(question, BAD), LabelEngine.score, []

    def edited_meanwhile(engine, thread_ids):
        results = score(engine, thread_ids)
        stored.append(ana.replies(question)[0]["label_source"])
        bo.edit(reply["id"], GOOD)
        return results

    monkeypatch.setattr(LabelEngine, "score", edited_meanwhile)
    work()
    assert stored == ["pending", "pending"]
    assert ana.replies(question)[0]["label"] == "good"


def test_a_dead_workers_lease_runs_out(ana, bo):
    question = ana.ask()
    bo.reply(question)
    Mark.objects.update(free_at=timezone.now() + timedelta(seconds=45), attempts=1)
    work()
    assert ana.replies(question)[0]["label_source"] == "pending"
    Mark.objects.update(free_at=timezone.now())
    work()
    assert ana.replies(question)[0]["label"] == "good"


def test_only_new_text_is_encoded(admin, tmp_path, monkeypatch):
    replies = [Reply(id=str(number), author=f"member{number % 9}", body=f"{GOOD} {number}") for number in range(199)]
    import_threads([Thread(id="1", title=TITLE, replies=replies)], tmp_path)
    [question], encoded, encode = admin.api("get", "questions")["results"], [], PairFeatures.encode
    work()
    monkeypatch.setattr(PairFeatures, "encode", lambda self, pairs: encoded.extend(pairs) or encode(self, pairs))
    admin.reply(question, BAD)
    work()
    assert [pair.reply for pair in encoded] == [BAD]


def test_the_site_says_what_label_file_says(db, tmp_path):
    import_threads(toy.forum(15), tmp_path)
    work()
    command("label_file", tmp_path / "forum.jsonl", "--out", tmp_path / "out.jsonl")
    from_file = [json.loads(line)["score"] for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    on_site = ReplyLabel.objects.order_by("answer__created_at").values_list("score", flat=True)
    assert list(on_site) == pytest.approx(from_file, abs=1e-3)


def test_without_its_backbone_the_site_works_and_tells_the_admin(
    settings, toy_model, backbone, ana, admin, tmp_path, monkeypatch
):
    settings.CQA_STARTER = shutil.copytree(toy_model, tmp_path / "starter")
    manifest = settings.CQA_STARTER / "manifest.json"
    manifest.write_text(manifest.read_text().replace(backbone, "example/tiny"))
    may_fail = threading.Event()

    def unreachable(name, _revision):
        may_fail.wait()
        raise BadModel(f"The backbone {name} could not be downloaded: no route.")

    monkeypatch.setattr(backbones, "download", unreachable)
    question = ana.ask()
    for body in (BAD, GOOD):
        admin.reply(question, body)
    work()
    assert [reply["body"] for reply in ana.replies(question)] == [BAD, GOOD]
    assert "example/tiny is downloading" in admin.reads("/")
    assert "example/tiny" not in ana.reads("/")
    may_fail.set()
    ABILITIES["ranking"].engine.download.thread.join()
    work()
    assert "set CQA_BACKBONE_DIR" in admin.reads("/")
    settings.CQA_BACKBONE_DIR, ABILITIES["ranking"]._engine = backbone, None
    work()
    assert [reply["body"] for reply in ana.replies(question)] == [GOOD, BAD]
    assert "example/tiny" not in admin.reads("/")


def test_backfill_finds_a_change_that_sent_no_signal(ana, bo):
    question = ana.ask()
    reply = bo.reply(question, BAD)
    work()
    Post.objects.filter(pk=reply["id"]).update(body=GOOD)
    command("backfill")
    work()
    assert ana.replies(question)[0]["label"] == "good"


def test_the_template_tags_give_any_host_order_and_labels(rf, ana, bo):
    question = ana.ask()
    for body in (BAD, GOOD):
        bo.reply(question, body)
    work()
    request = rf.get("/")
    request.user = ana.user
    page = Template(
        "{% load cqa_plugin cqa_ranking cqa_experts %}{% known_thread key as thread %}"
        "{% in_order thread posts as replies %}{% for post, label in replies %}{% reply_label label %}{{ post.body }}"
        "{% endfor %}{% label_watcher thread %}{% invitation_notice thread %}{% invitee_box thread %}"
    )
    values = {"request": request, "posts": Post.objects.filter(kind="reply").order_by("pk"), "csrf_token": "t"}
    known, unknown = (page.render(Context(values | {"key": key})) for key in (question["id"], "other"))
    assert known.index("Good answer") < known.index(GOOD) < known.index(BAD) < known.index("Invite someone")
    assert " ".join(unknown.split()) == f"{BAD} {GOOD}"


def test_batch_scoring_takes_recent_threads_first_and_then_the_oldest(db, tmp_path, monkeypatch):
    import_threads(toy.forum(59), tmp_path)
    engine, taken = ABILITIES["ranking"].engine, []
    monkeypatch.setitem(jobs.BATCH_THREADS, Priority.BULK, 1)
    monkeypatch.setattr(engine, "score", lambda ids: taken.extend(ids) or {})
    monkeypatch.setattr(jobs, "TURN_SECONDS", 600)
    work()
    newest_first = list(KnownThread.objects.order_by("-active_at").values_list("id", flat=True))
    assert taken == newest_first[:25] + newest_first[:24:-1]
