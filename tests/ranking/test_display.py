import pytest

from tests.support import BAD, GOOD, POTENTIAL, work

pytestmark = pytest.mark.usefixtures("starter")


@pytest.fixture
def question(ana, bo):
    question = ana.ask(tags=["chat"])
    for body in (BAD, POTENTIAL, GOOD):
        bo.reply(question, body)
    work()
    return question


def seen(person, question):
    return [(reply["body"], reply["label"]) for reply in person.replies(question)]


def test_a_reply_is_pending_until_a_worker_scores_it(ana, bo):
    question = ana.ask()
    assert bo.reply(question)["label_source"] == "pending"
    watcher = bo.page(question["url"]).css_first("[hx-trigger^=load]").attributes["hx-get"]
    work()
    assert "Good answer" in bo.get(watcher).text
    assert "hx-trigger" not in bo.get(watcher).text
    assert [(reply["label"], reply["label_source"]) for reply in bo.replies(question)] == [("good", "model")]


def test_members_see_the_best_first_and_no_verdict_for_a_suggested_bad(visitor, question):
    assert seen(visitor, question) == [(GOOD, "good"), (POTENTIAL, "potential"), (BAD, None)]
    text = visitor.reads(question["url"])
    assert (
        text.index("Good answer suggested")
        < text.index("Potentially useful")
        < text.index("Discussion")
        < text.index(BAD)
    )
    assert "Not an answer" not in text
    assert visitor.replies(question)[0]["probabilities"] is None


def test_moderators_see_all_three_with_probabilities(moderator, question):
    assert seen(moderator, question)[-1] == (BAD, "bad")
    assert moderator.replies(question)[-1]["probabilities"]["bad"] > 0.5
    assert "%" in moderator.reads(question["url"])


def test_the_accepted_reply_leads_and_the_other_tabs_ignore_labels(ana, question):
    _good, potential, bad = ana.replies(question)
    ana.api("put", f"replies/{bad['id']}/accepted")
    ana.api("put", f"posts/{potential['id']}/vote", value=1)

    def order(tab):
        return [node.text().strip() for node in ana.page(question["url"], tab=tab).css(".post .prose")][1:]

    assert order("best") == [BAD, GOOD, POTENTIAL]
    assert order("oldest") == [BAD, POTENTIAL, GOOD]
    assert order("votes") == [POTENTIAL, BAD, GOOD]


def test_votes_outweigh_the_model_among_good_replies(ana, bo, cy, question):
    cy.reply(question, "Reset the printer and then install the firmware.")
    work()
    second = ana.replies(question)[1]
    ana.api("put", f"posts/{second['id']}/vote", value=1)
    assert ana.replies(question)[0]["id"] == second["id"]


def test_only_a_confirmed_bad_folds(moderator, visitor, question):
    assert not visitor.page(question["url"]).css(".folded")
    moderator.label(moderator.replies(question)[-1], "bad")
    assert BAD in visitor.page(question["url"]).css_first("details.folded").text()


@pytest.mark.parametrize(
    ("audience", "labels"), [("moderators", [None] * 3), ("everyone", ["good", "potential", "bad"])]
)
def test_an_admin_chooses_who_sees_labels(admin, visitor, question, audience, labels):
    admin.post("/labels/settings/", {"audience": audience})
    assert [label for _, label in seen(visitor, question)] == labels


@pytest.mark.parametrize("what", ["thread", "tag"])
def test_a_discussion_has_no_labels_order_or_invitations(ana, cy, moderator, question, what):
    from cqa_site.forum.tasks import announce_tag_changes

    if what == "thread":
        moderator.api("patch", f"questions/{question['id']}/state", is_discussion=True)
    else:
        moderator.api("put", f"tags/{ana.api('get', 'tags')['results'][0]['id']}/discussion")
        announce_tag_changes()
    assert seen(moderator, question) == [(BAD, None), (POTENTIAL, None), (GOOD, None)]
    assert "discussion" in ana.invite(question, "cy", expect=400)["detail"]


def test_a_reply_to_a_reply_can_show_it_in_place(ana, question):
    ana.reply(question, "Which driver?", reply_to=ana.replies(question)[0]["id"])
    shown = ana.page(question["url"]).css_first("details.answers").text()
    assert "In reply to bo" in shown
    assert GOOD in shown


def test_another_language_is_left_in_posted_order(ana, bo):
    question = ana.ask("Warum funktioniert mein Drucker nicht mehr?", "Seit gestern druckt er nur leere Seiten.")
    bodies = ["Bei mir ist das auch so.", "Installiere den neuen Treiber und starte ihn neu."]
    for body in bodies:
        bo.reply(question, body)
    work()
    assert [(each["body"], each["label_source"]) for each in ana.replies(question)] == [
        (b, "abstained") for b in bodies
    ]
