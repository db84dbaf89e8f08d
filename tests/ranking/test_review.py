import pytest

from cqa_plugin import jobs
from cqa_plugin.models import KnownThread, Priority
from ml import toy
from ranking.models import Decision, ReplyLabel
from tests.support import BAD, GOOD, Person, at_once, import_threads, work

pytestmark = pytest.mark.usefixtures("starter")


@pytest.fixture
def reply(ana, bo):
    posted = bo.reply(ana.ask(tags=["printer"]), BAD)
    work()
    return posted


def now(person, reply):
    [found] = [each for each in person.replies({"id": reply["question"]}) if each["id"] == reply["id"]]
    return found["label"], found["label_source"]


def queue(moderator, **filters):
    items = moderator.page("/review/", **filters).css(".cqa-item")
    return [int(item.attributes["id"].removeprefix("cqa-item-")) for item in items]


@pytest.fixture
def many(db, tmp_path):
    threads = toy.forum(10)
    for each in (reply for thread in threads for reply in thread.replies):
        each.label = None
    import_threads(threads, tmp_path)
    work()


def test_a_decision_wins_and_is_kept_with_its_circumstances(moderator, visitor, reply):
    moderator.post(f"/labels/{reply['id']}/decide/", {"label": "good"})
    assert now(visitor, reply) == ("good", "moderator")
    kept = Decision.objects.get()
    assert (kept.moderator, kept.text, kept.suggested, kept.model_version) == (str(moderator.user.pk), BAD, "bad", 0)
    assert queue(moderator) == []


def test_a_member_cannot_label(ana, reply):
    ana.label(reply, "good", expect=403)
    assert ana.get("/review/").status_code == 403


def test_rescoring_leaves_a_confirmed_label(moderator, reply):
    moderator.label(reply, "good")
    jobs.mark("ranking", KnownThread.objects.all(), Priority.BULK)
    work()
    assert now(moderator, reply) == ("good", "moderator")


def test_a_moderator_overrules_another_only_knowingly(moderator, admin, reply):
    moderator.label(reply, "good")
    assert "mod has labelled this reply Good" in admin.label(reply, "bad", expect=409)["detail"]
    assert admin.label(reply, "bad", replaces="good")["label"] == "bad"
    assert Decision.objects.count() == 2


def test_of_two_moderators_at_once_one_is_told(transactional_db, moderator, admin, reply):
    said = at_once(
        *(
            lambda p=p, label=label: p.label(reply, label, expect=(200, 409))
            for p, label in ((moderator, "good"), (admin, "bad"))
        )
    )
    assert sorted("detail" in each for each in said) == [False, True]


def test_undo_brings_back_what_was_there(moderator, admin, reply):
    moderator.label(reply, "good")
    admin.api("delete", f"replies/{reply['id']}/label", expect=409)
    moderator.api("delete", f"replies/{reply['id']}/label")
    assert now(moderator, reply) == ("bad", "model")


def test_only_a_substantial_edit_returns_a_reply_to_the_queue(bo, moderator, reply):
    moderator.label(reply, "bad")
    bo.edit(reply["id"], BAD.replace("lovely", "lovley"))
    assert queue(moderator) == []
    bo.edit(reply["id"], GOOD)
    work()
    assert (queue(moderator), now(moderator, reply)) == ([reply["id"]], ("good", "model"))


def test_a_label_for_text_that_has_changed_is_refused(bo, moderator, reply):
    revision = moderator.page("/review/").css_first("[name=revision]").attributes["value"]
    bo.edit(reply["id"], GOOD)
    assert "was edited while" in moderator.submit(f"/labels/{reply['id']}/decide/", label="bad", revision=revision)
    assert not Decision.objects.exists()


def test_an_author_asks_for_a_review_once_per_revision(ana, bo, moderator, many, reply):
    address = f"replies/{reply['id']}/dispute"
    ana.api("post", address, expect=403)
    bo.api("post", address)
    assert queue(moderator)[0] == reply["id"]
    assert queue(moderator, disputed="on") == [reply["id"]]
    moderator.label(reply, "bad")
    bo.api("post", address, expect=400)
    bo.edit(reply["id"], BAD + " Really.")
    bo.api("post", address)


def test_a_suggestion_at_odds_with_votes_comes_early(ana, cy, moderator, many, reply):
    for voter in (ana, cy):
        voter.api("put", f"posts/{reply['id']}/vote", value=1)
    ReplyLabel.objects.filter(pk=reply["id"]).update(ticket=1)
    assert queue(moderator)[0] == reply["id"]


def test_one_in_ten_is_drawn_at_random_and_measures_agreement(moderator, many):
    items = moderator.page("/review/").css(".cqa-item")
    drawn = [item for item in items if item.css_first("[name=drawn_at_random]")]
    assert (len(items), len(drawn)) == (20, 2)
    for item, choice in zip(
        [items[0], *drawn], ["[data-enter]", "[data-enter]", "[name=label]:not([data-enter])"], strict=True
    ):
        hidden = {field.attributes["name"]: field.attributes["value"] or "" for field in item.css("input")}
        moderator.post(
            item.css_first("form").attributes["action"], hidden | {"label": item.css_first(choice).attributes["value"]}
        )
    assert "agreed with 1 of 2 suggestions" in moderator.reads("/review/")


def test_filters(moderator, many, reply):
    assert len(queue(moderator, label="good")) == sum(r.label == "good" for t in toy.forum(10) for r in t.replies)
    assert queue(moderator, since="2026-01-01") == [reply["id"]]
    assert reply["id"] in queue(moderator, tag="Printer")
    assert reply["id"] not in queue(moderator, tag="print")
    ReplyLabel.objects.update(good=0.9, potential=0.05, bad=0.05)
    ReplyLabel.objects.filter(pk=reply["id"]).update(good=0.5)
    assert queue(moderator, confidence="unsure") == [reply["id"]]


def test_a_skipped_reply_waits_for_the_others(moderator, many):
    first = queue(moderator)[0]
    moderator.post(f"/labels/{first}/skip/")
    assert first not in queue(moderator)
    assert first in queue(Person("other", is_moderator=True))


def test_the_bulk_view_saves_what_is_ticked(moderator, many):
    form = moderator.page("/review/bulk/").css_first("form.card")
    values = {
        field.attributes["name"]: field.attributes["value"] or "" for field in form.css("[type=hidden], [checked]")
    }
    values["reply"] = [field.attributes["value"] for field in form.css("[name=reply]")]
    values[f"{values['reply'][0]}-label"] = ""
    assert "Saved 19 labels" in moderator.submit("/review/bulk/save/", **values)


def test_a_reply_without_a_suggestion_can_be_labelled(settings, ana, bo, moderator):
    settings.CQA_STARTER = ""
    reply = bo.reply(ana.ask())
    work()
    assert queue(moderator, label="none") == [reply["id"]]
    assert moderator.label(reply, "good")["label"] == "good"
