import pytest

from cqa_plugin.models import ModelVersion
from ml import toy
from tests.support import BAD, Person, command, import_threads, work


def names(person, question):
    return [each["username"] for each in person.invitees(question)]


def test_a_new_site_has_nobody_to_suggest(ana, question):
    assert ana.invitees(question) == []
    assert "Nobody to suggest yet" in ana.reads(question["url"])


def test_the_asker_sees_five_with_true_reasons(ana, experts, question):
    suggested = ana.invitees(question)
    assert len(suggested) == 5
    assert suggested[0] == {
        "username": "expert0",
        "reason": "answered 3 similar questions in the last 30 days",
        "can_invite": True,
    }
    assert "Printer trouble number 2" in ana.page(question["url"]).css_first("#cqa-invitees").text()


def test_nobody_else_sees_them(bo, visitor, moderator, experts, question):
    bo.api("get", f"questions/{question['id']}/suggested-invitees", expect=403)
    visitor.api("get", f"questions/{question['id']}/suggested-invitees", expect=401)
    assert len(moderator.invitees(question)) == 5
    assert "expert0" not in bo.reads(question["url"])


def test_a_minute_old_answer_or_a_followed_tag_is_enough(ana, bo, cy, admin, question):
    work()
    bo.reply(admin.ask("Printer jams", tags=["printer"]))
    cy.api("put", f"tags/{cy.api('get', 'tags')['results'][0]['id']}/follow")
    reasons = {each["username"]: each["reason"] for each in ana.invitees(ana.ask("Printer smudges", tags=["printer"]))}
    assert reasons == {"bo": "answered 1 similar question in the last 30 days", "cy": "follows the tag printer"}


def test_a_reply_labelled_bad_is_no_evidence(starter, ana, bo, admin):
    bo.reply(admin.ask(tags=["printer"]), BAD)
    work()
    assert names(ana, ana.ask("Printer smudges", tags=["printer"])) == []


def test_a_deleted_thread_leaves_the_reasons(ana, admin, experts, question):
    ana.invitees(question)
    deleted = admin.api("get", "questions", search="trouble number 0")["results"][0]["id"]
    opening = admin.api("get", f"questions/{deleted}")["post"]
    admin.api("delete", f"posts/{opening}")
    assert ana.invitees(question)[0]["reason"] == "answered 2 similar questions in the last 30 days"
    assert "number 0" not in ana.reads(question["url"])


@pytest.mark.parametrize("cause", ["replied", "invited", "suspended", "opted out", "paused", "muted", "capped", "left"])
def test_the_next_best_takes_the_place_of_a_member_who_is_not_to_be_asked(ana, admin, experts, question, cause):
    best, settings = experts[0], "me/invitation-settings"
    assert names(ana, question)[0] == "expert0"
    {
        "replied": lambda: best.reply(question),
        "invited": lambda: ana.invite(question, "expert0"),
        "suspended": lambda: admin.api("put", f"members/{best.user.pk}/suspension", days=1),
        "opted out": lambda: best.api("patch", settings, opted_out=True),
        "paused": lambda: best.api("patch", settings, paused_until="2999-01-01"),
        "muted": lambda: best.api("patch", settings, muted_tags=["Printer"]),
        "capped": lambda: [best.api("patch", settings, per_week=1), admin.invite(admin.ask("Other"), "expert0")],
        "left": lambda: best.post("/settings/leave/", {"username": "expert0"}),
    }[cause]()
    assert len(set(names(ana, question)) - {"expert0"}) == 5
    ana.invite(question, "expert0", expect=400)


def test_an_import_queues_training_and_its_authors_follow_those_who_can_be_reached(ana, admin, tmp_path):
    import_threads(toy.forum(150), tmp_path)
    work()
    assert ModelVersion.objects.get().manifest["kind"] == "mdsiur"
    assert "Promoted, as asked" in command("train_experts", "--promote", "--set", "epochs=8")
    Person("local").reply(admin.ask(toy.ENGLISH.question.format("camera"), tags=["camera"]))
    question = ana.ask(toy.ENGLISH.question.format("camera"), tags=["camera"])
    local, *imported = ana.invitees(question)
    assert (local["username"], local["can_invite"]) == ("local", True)
    assert [each["can_invite"] for each in imported] == [False] * 4
    assert "answered this before" in {each["username"]: each["reason"] for each in imported}["camera_expert"]
    assert len(ana.page(question["url"]).css("#cqa-suggestions button")) == 1
    ana.invite(question, "camera_expert", expect=400)


def test_questions_for_you_are_open_and_on_your_subjects(ana, experts, question):
    ana.ask("Which tent for winter?", tags=["camping"])
    text = experts[3].reads("/for-you/")
    assert question["title"] in text
    assert "tent" not in text
    experts[3].reply(question)
    assert question["title"] not in experts[3].reads("/for-you/")
