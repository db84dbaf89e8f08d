import csv
import json
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.db import transaction
from hypothesis import given
from hypothesis import strategies as st

from cqa_site.accounts.models import User
from cqa_site.exchange import jobs, rows, spool
from cqa_site.exchange.models import ImportJob
from cqa_site.forum.models import Post, Question
from cqa_site.notifications.models import Notification
from ml import toy
from ml.formats import read_threads
from ml.records import Post as Comment
from ml.records import Reply, Thread
from tests import samples
from tests.cqa_site.test_accounts import mailed_link, sign_up
from tests.cqa_site.test_writing import assert_inert, picture
from tests.support import command, import_threads

pytestmark = pytest.mark.django_db


@pytest.fixture
def dump(tmp_path):
    return samples.write_dump(tmp_path / "beer.example.com")


def test_a_dump_comes_in_whole_with_its_credit(dump, visitor):
    report = command("import_forum", dump)
    assert "Imported 2 questions, 1 replies and 1 comments." in report
    assert "1 answers to a missing question" in report
    page = visitor.page("/questions/10/how-cold")
    assert_inert(page.html)
    for part in ("Bo_the_Brewer", "Accepted", "Celsius?", "5 votes", "CC BY-SA 4.0", "Jan. 1, 2020"):
        assert part in page.text()
    assert page.css(".credit a")[1].attributes["href"] == "https://beer.example.com/a/12"
    assert "asked before: How cold" in visitor.reads("/questions/20")
    assert visitor.search("degrees") == ["How cold should a lager be?"]
    assert visitor.api("get", "users/Bo_the_Brewer")["reputation"] == 65


def test_links_between_threads_move_and_the_rest_are_counted(dump, visitor):
    assert "1 links and images that still point at the old forum" in command("import_forum", dump)
    command("import_forum", dump)
    here, there = (link.attributes["href"] for link in visitor.page("/questions/20").css(".prose a"))
    assert (visitor.get(here).url, there) == (visitor.get("/a/12").url, "https://beer.example.com/questions/77/gone")


def test_posts_alone_and_a_very_long_title(dump, moderator):
    (dump / "Users.xml").unlink()
    (dump / "Posts.xml").write_text(samples.STACK_EXCHANGE["Posts.xml"].replace("Lager again", "long " * 80))
    command("import_forum", dump / "Posts.xml")
    question = Question.objects.get(title__startswith="long")
    assert (len(question.title), User.objects.filter(username="user2").exists()) == (399, True)
    edited = moderator.edit(question.opening.pk, "<p>Still <b>HTML</b></p>", title=question.title)
    assert edited["html"] == "<p>Still <b>HTML</b></p>"


def test_discourse_with_its_uploads_and_without_its_categories(tmp_path, visitor):
    (tmp_path / "7.json").write_text(samples.DISCOURSE)
    (tmp_path / "files/1X").mkdir(parents=True)
    (tmp_path / "files/1X/shot.png").write_bytes(picture())
    command("import_forum", tmp_path / "7.json", "--uploads", tmp_path / "files", "--skip-tag", "category-*")
    page = visitor.page("/t/black-screen/7")
    assert page.css_first(".prose img").attributes["src"].endswith("/shot.webp")
    assert (page.css(".tag"), "In reply to bo" in page.text()) == ([], True)
    assert visitor.get("/t/black-screen/7/4").url.endswith(f"#post-{Post.objects.latest('pk').pk}")


def test_imported_labels_count_as_confirmed_and_undated_replies_keep_their_order(tmp_path, visitor):
    (tmp_path / "a.xml").write_text(samples.SEMEVAL_2015)
    command("import_forum", tmp_path / "a.xml")
    replies = visitor.replies({"id": Question.objects.get().pk})
    assert [(each["label"], each["label_source"]) for each in replies] == [("good", "moderator"), ("bad", "moderator")]


def test_a_second_run_adds_only_what_is_new_and_tells_nobody(tmp_path, ana):
    threads = toy.forum(5)
    import_threads(threads[:4], tmp_path)
    ana.api("put", f"questions/{Question.objects.earliest('pk').pk}/follow")
    threads[0].replies.append(Reply(id="late", body="Hello @ana", author="member1"))
    assert "Would import 1 questions, 6 replies" in import_threads(threads, tmp_path, "--dry-run", name="renamed.jsonl")
    assert "Imported 1 questions, 6 replies" in import_threads(threads, tmp_path, name="renamed.jsonl")
    assert "Imported 0 questions, 0 replies" in import_threads(threads, tmp_path)
    assert (Question.objects.earliest("pk").reply_count, Notification.objects.count()) == (2, 0)


def test_two_forums_with_the_same_ids_and_file_name_do_not_collide(tmp_path):
    import_threads(toy.forum(3), tmp_path)
    import_threads([replace(thread, title="Another forum") for thread in toy.forum(3)], tmp_path)
    assert Question.objects.count() == len({question.author for question in Question.objects.all()}) == 6


def test_an_interrupted_import_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "BATCH_THREADS", 2)
    reward = rows.Batch._reward

    def stop_in_the_second_batch(batch, new):
        if batch.threads[0].id == "2":
            raise KeyboardInterrupt
        reward(batch, new)

    with monkeypatch.context() as patch:
        patch.setattr(rows.Batch, "_reward", stop_in_the_second_batch)
        with pytest.raises(KeyboardInterrupt):
            import_threads(toy.forum(5), tmp_path)
    assert "Imported 3 questions" in import_threads(toy.forum(5), tmp_path)
    assert Post.objects.count() == 20


def test_a_file_damaged_at_its_end_changes_nothing(tmp_path):
    (tmp_path / "a.jsonl").write_text("".join(json.dumps({"id": n, "title": "a"}) + "\n" for n in range(150)) + "{")
    with pytest.raises(CommandError, match="line 151"):
        command("import_forum", tmp_path / "a.jsonl")
    assert not Question.objects.exists()


def test_imported_names_are_reserved_and_take_no_account(ana, dump, visitor):
    command("import_forum", dump)
    assert (ana.user.cqa_posts.count(), Question.objects.earliest("pk").author.username) == (0, "Ana-2")
    assert "already exists" in sign_up(visitor, "bo_the_brewer").text


def test_people_claim_their_history_by_verifying_their_address(ana, admin, dump, tmp_path, visitor):
    (tmp_path / "members.csv").write_text("Source ID;E-mail\n2;Dee@example.org\n")
    command("import_forum", dump, "--members", tmp_path / "members.csv")
    sign_up(visitor)
    assert Post.objects.get(kind="reply").author.username == "Bo_the_Brewer"
    visitor.post(mailed_link())
    assert (Post.objects.get(kind="reply").author.username, visitor.api("get", "me")["reputation"]) == ("dee", 65)
    admin.post("/admin/import/merge/", {"imported": "ana-2", "member": "ana"})
    assert ana.user.cqa_questions.count() == 1


def test_an_admin_uploads_a_file_in_the_browser(admin):
    for name, content in (("forum.csv", samples.CSV), ("broken.xml", "<a>")):
        admin.post("/admin/import/", {"file": SimpleUploadedFile(name, content.encode())})
    assert admin.page("/admin/import/").css("#jobs[hx-get] progress")
    for job in ImportJob.objects.all():
        jobs.carry_out(job.pk)
    assert "Imported 1 questions, 1 replies" in admin.reads("/admin/import/")
    assert "broken.xml is not well-formed" in admin.reads("/admin/import/")


texts = st.text(st.characters(min_codepoint=32, codec="utf-8"), max_size=30)
posts = {
    "body": texts,
    "author": st.sampled_from([None, "ana", "bo"]),
    "score": st.integers(-5, 99),
    "created_at": st.just(toy.START),
}
posts["format"] = st.sampled_from(["markdown", "html", "text"])
comments = st.lists(st.builds(Comment, id=st.uuids().map(str), **posts), max_size=2)
replies = st.builds(
    Reply, id=st.uuids().map(str), label=st.sampled_from([None, "good", "bad"]), comments=comments, **posts
)
tags = st.lists(st.sampled_from(["c#", "数据库"]), unique=True).map(sorted)


@given(
    st.builds(
        Thread,
        id=st.just("1"),
        title=st.just("T"),
        replies=st.lists(replies, max_size=3),
        tags=tags,
        closed=st.booleans(),
        **posts,
    )
)
def test_import_then_export_gives_the_same_forum(tmp_path, thread):
    def essence(post):
        kept = {key: value for key, value in vars(post).items() if key not in ("id", "author_name")}
        return kept | {key: [essence(each) for each in kept[key]] for key in ("replies", "comments") if key in kept}

    with transaction.atomic():
        import_threads([thread], tmp_path)
        command("export_forum", tmp_path / "out.jsonl.gz")
        transaction.set_rollback(True)
    assert [essence(each) for each in read_threads(tmp_path / "out.jsonl.gz")] == [essence(thread)]


def test_an_export_keeps_marks_and_credit_and_leaves_out_the_deleted(dump, ana, tmp_path):
    command("import_forum", dump)
    ana.api("delete", f"posts/{ana.ask()['post']}")
    command("export_forum", tmp_path / "out.jsonl")
    first, second = read_threads(tmp_path / "out.jsonl")
    assert [(each.accepted, each.url, each.licence) for each in first.replies] == [
        (True, "https://beer.example.com/a/12", "CC BY-SA 4.0")
    ]
    assert second.duplicate_of == first.id


def test_no_cell_of_the_label_export_is_a_formula(ana, admin, tmp_path):
    admin.label(ana.reply(ana.ask("=1+1"), "@SUM(A1)"), "bad")
    command("export_labels", tmp_path / "labels.csv")
    [row] = csv.DictReader((tmp_path / "labels.csv").read_text("utf-8-sig").splitlines())
    assert (row["title"], row["text"], row["confirmed"]) == ("'=1+1", "'@SUM(A1)", "bad")
    assert admin.get("/admin/labels.csv").content == (tmp_path / "labels.csv").read_bytes()


def test_an_exports_links_and_images_work_on_the_next_site(settings, ana, tmp_path):
    image = ana.post("/uploads/", {"file": SimpleUploadedFile("a.png", picture())}).json()["markdown"]
    first = ana.ask("First")
    ana.ask("Second", f"{image} See {first['url']} and [this](/q/{first['id']}/).")
    command("export_forum", tmp_path / "out.jsonl")
    options = ["--uploads", settings.DATA_DIR / "uploads", "--site-url", "http://testserver"]
    command("import_forum", tmp_path / "out.jsonl", *options)
    new_first, new_second = Question.objects.order_by("pk")[2:]
    page = ana.page(new_second.get_absolute_url())
    assert page.css_first(".prose img").attributes["src"] not in image
    assert [link.attributes["href"] for link in page.css(".prose a")] == [f"/q/{new_first.pk}/"] * 2


def test_a_second_run_moves_the_links_and_uploads_that_the_first_could_not(tmp_path, visitor):
    body = "[near](/questions/2/a) [far](https://old.example.org/questions/1/b) [notes](/files/notes.txt)"
    threads = [Thread(id="2", title="Second"), Thread(id="1", title="First", body=body)]
    (tmp_path / "files").mkdir()
    (tmp_path / "files/notes.txt").write_text("Kept")
    import_threads(threads, tmp_path)
    for _ in range(2):
        import_threads(threads, tmp_path, "--site-url", "https://old.example.org", "--uploads", tmp_path / "files")
    [first] = visitor.api("get", "questions", search="first")["results"]
    near, far, notes = (link.attributes["href"] for link in visitor.page(first["url"]).css(".prose a"))
    assert [visitor.page(each).css_first("h1").text() for each in (near, far)] == ["Second", "First"]
    assert notes.startswith("/uploads/")
