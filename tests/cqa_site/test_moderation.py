import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from cqa_site.api.guards import Throttle
from cqa_site.community.models import Community
from tests.cqa_site.test_writing import picture
from tests.support import Person


@pytest.fixture
def newcomer(db):
    return Person("newcomer", date_joined=timezone.now())


def test_a_flag_waits_beside_the_label_queue_until_dismissed(ana, bo, moderator):
    reply = bo.reply(ana.ask())
    ana.post(f"/p/{reply['id']}/flag/", {"reason": "Rude"})
    assert "Flags 1" in moderator.reads("/review/")
    assert "ana : Rude" in moderator.reads("/review/flags/")
    moderator.post(f"/p/{reply['id']}/dismiss/")
    assert moderator.api("get", "flags")["results"] == []
    assert "mod dismissed flags" in moderator.reads("/review/log/")


def test_a_new_members_link_waits_for_approval(ana, newcomer, moderator, visitor):
    question = ana.ask()
    reply = newcomer.reply(question, "See https://shop.example")
    assert (visitor.replies(question), ana.inbox(), visitor.search("shop")) == ([], [], [])
    assert "Waiting for approval" in newcomer.reads(question["url"])
    moderator.post(f"/p/{reply['id']}/approve/")
    newcomer.reply(question, "And https://more.example")
    assert (len(visitor.replies(question)), len(ana.inbox())) == (2, 2)


@pytest.mark.parametrize("trick", ["edit", "restore"])
def test_a_link_cannot_be_slipped_past_approval(ana, newcomer, visitor, trick):
    question = ana.ask()
    reply = newcomer.reply(question, "Harmless.")
    if trick == "restore":
        newcomer.api("delete", f"posts/{reply['id']}")
    newcomer.edit(reply["id"], "[x](//shop.example)")
    newcomer.api("post", f"posts/{reply['id']}/restore")
    assert visitor.replies(question) == []


def test_closed_locked_and_duplicate(ana, bo, moderator):
    original, question = ana.ask("The original"), ana.ask()
    moderator.post(f"/questions/{question['id']}/duplicate/", {"original": original["url"]})
    assert "asked before: The original" in bo.reads(question["url"])
    bo.reply(question, expect=400)
    bo.api("post", f"posts/{question['post']}/comments", body="Still possible.")
    moderator.post(f"/questions/{question['id']}/state/", {"is_locked": "on"})
    bo.api("post", f"posts/{question['post']}/comments", body="Not now.", expect=403)
    bo.api("put", f"posts/{question['post']}/vote", value=1, expect=403)
    moderator.post(f"/questions/{question['id']}/state/", {"next": "/"})
    bo.reply(question)


def test_a_reply_becomes_a_comment_or_a_question(ana, bo, moderator):
    question = ana.ask(tags=["printer"])
    remark, aside = bo.reply(question, "Nice one."), bo.reply(question, "What about scanners?")
    ana.api("post", f"posts/{aside['id']}/comments", body="Good point.")
    ana.api("put", f"replies/{remark['id']}/accepted")
    moderator.post(f"/p/{remark['id']}/to-comment/")
    moved = moderator.api("post", f"replies/{aside['id']}/to-question", title="Scanners")
    assert (ana.replies(question), bo.api("get", "me")["reputation"]) == ([], 0)
    assert "Nice one." in ana.page(question["url"]).css_first(".comments").text()
    assert (moved["author"], moved["tags"], ana.search("scanners")) == ("bo", ["printer"], ["Scanners"])
    assert "Good point." in ana.reads(aside["url"])


def test_a_suspension_stops_writing_and_says_why(ana, bo, moderator, admin):
    question = ana.ask()
    moderator.post(f"/members/{bo.user.pk}/suspend/", {"days": 3, "reason": "Cool off."})
    assert "Cool off." in bo.reply(question, expect=403)["detail"]
    assert question["title"] in bo.reads("/")
    moderator.api("put", f"members/{bo.user.pk}/suspension", days=0)
    bo.reply(question)
    moderator.api("put", f"members/{admin.user.pk}/suspension", days=1, expect=403)


def test_a_spammer_goes_with_all_their_posts(ana, bo, moderator, visitor):
    question = ana.ask()
    bo.ask("Cheap pills")
    bo.reply(question, "Cheap pills")
    bo.api("post", f"posts/{question['post']}/comments", body="Cheap pills")
    moderator.post(f"/members/{bo.user.pk}/remove/")
    assert "pills" not in visitor.reads("/") + visitor.reads(question["url"])
    assert (visitor.search("pills"), visitor.get("/u/bo/").status_code) == ([], 404)
    bo.api("get", "me", expect=401)


def test_merging_tags_moves_questions_and_followers(ana, bo, moderator):
    ana.ask("One", tags=["js"])
    [tag] = ana.api("get", "tags")["results"]
    bo.api("put", f"tags/{tag['id']}/follow")
    moderator.post(f"/tags/{tag['id']}/merge/", {"into": "JavaScript"})
    ana.ask("Two", tags=["javascript"])
    assert [(tag["name"], tag["questions"]) for tag in ana.api("get", "tags")["results"]] == [("javascript", 2)]
    assert len(bo.inbox()) == 1


def test_rate_limits_are_tighter_for_new_members_and_spare_admins(ana, newcomer, admin):
    Community.objects.create(pk=1, posts_per_hour=2, posts_per_hour_when_new=1, votes_per_hour_when_new=1)
    for person, statuses in ((newcomer, (201, 429)), (ana, (201, 201, 429)), (admin, (201, 201, 201))):
        for number, status in enumerate(statuses):
            asked = person.api("post", "questions", title=f"Question {number}", expect=status)
    newcomer.api("put", f"posts/{asked['post']}/vote", value=1)
    assert "Try again in" in newcomer.api("put", f"posts/{asked['post']}/vote", value=-1, expect=429)["detail"]


def test_the_api_is_throttled_except_for_admins(ana, admin, monkeypatch):
    monkeypatch.setattr(Throttle, "THROTTLE_RATES", {"user": "2/minute"})
    assert [person.get("/api/v1/me/").status_code for person in (ana, admin) for _ in range(3)] == [
        200,
        200,
        429,
        200,
        200,
        200,
    ]


def test_the_admin_sets_name_logo_and_blocklists_in_the_browser(ana, admin):
    form = {
        field.attributes["name"]: field.attributes.get("value") or ""
        for field in admin.page("/admin/settings/").css("main [type=number]")
    }
    logo = SimpleUploadedFile("logo.png", picture())
    admin.post(
        "/admin/settings/",
        form | {"name": "Bikes", "new_logo": logo, "blocked_words": "Casino", "blocked_domains": "spam.example"},
    )
    brand = ana.page("/").css_first(".brand")
    assert (brand.text(), brand.css_first("img").attributes["src"][:9]) == ("Bikes", "/uploads/")
    question = ana.ask("Casinos of Monaco", "https://notspam.example")
    for body in ("A ＣＡＳＩＮＯ!", "Cas**in**o", "[x](https://www.spam.example/a)"):
        assert "not allowed" in ana.reply(question, body, expect=400)["detail"]
