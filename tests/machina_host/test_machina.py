import sys

import pytest
from django.core import checks, mail
from django.core.management import call_command
from django.test import Client
from machina import MACHINA_MAIN_TEMPLATE_DIR
from machina.apps.forum_permission.shortcuts import assign_perm
from playwright.sync_api import expect

from cqa_machina.host import Forum, Post, Topic
from cqa_plugin.contract import HostContract
from cqa_plugin.host import get_host
from cqa_plugin.models import Answer
from tests.machina_host.models import Person
from tests.support import BAD, GOOD, TITLE, work

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("starter", "_permissions")]
USUAL = ("can_see_forum", "can_read_forum", "can_reply_to_topics", "can_post_without_approval")


@pytest.fixture
def _permissions():
    from machina.apps.forum_permission.receivers import create_permissions

    create_permissions()


def forum(name="Help"):
    return Forum.objects.filter(name=name).first() or Forum.objects.create(name=name, type=Forum.FORUM_POST)


def member(name, *forums, moderator=False):
    user = Person.objects.create_user(name, f"{name}@example.org")
    for permission in (*USUAL, *(["can_approve_posts"] if moderator else [])):
        for each in forums or ["Help"]:
            assign_perm(permission, user, forum(each))
    return user


def post(user, topic, body, **fields):
    guest = {} if user else {"anonymous_key": "key", "username": "guest"}
    return Post.objects.create(topic=topic, poster=user, subject=topic.subject, content=body, **guest, **fields)


def ask(user, title=TITLE, body="It worked yesterday.", where="Help"):
    topic = Topic.objects.create(forum=forum(where), poster=user, subject=title, type=0, status=0)
    post(user, topic, body)
    return topic


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


class TestMachina(HostContract):
    def new_member(self, name, *, moderator=False):
        return member(name, moderator=moderator)

    def ask(self, user, title, body):
        return str(ask(user, title, body).pk)

    def reply(self, user, thread_id, body):
        return str(post(user, Topic.objects.get(pk=thread_id), body).pk)

    def edit_reply(self, user, reply_id, body):
        reply = Post.objects.get(pk=reply_id)
        reply.content = body
        reply.save()

    def delete_reply(self, user, reply_id):
        Post.objects.get(pk=reply_id).delete()

    def delete_thread(self, moderator, thread_id):
        Topic.objects.get(pk=thread_id).delete()


def test_in_a_browser_a_reply_is_labelled_and_rises_and_an_invitation_arrives(live_server, new_page, tmp_path):
    ana, bo, cy, moderator = member("ana"), member("bo"), member("cy"), member("mod", moderator=True)
    post(cy, ask(moderator), GOOD)
    topic = ask(ana)
    chatter = [post(user, topic, f"{BAD} {number}") for number, user in enumerate((None, moderator, moderator))]
    work()

    def browser_of(user, address):
        page = new_page(f"{live_server.url}/community/")
        page.context.add_cookies(
            [{"name": "sessionid", "value": signed_in(user).session.session_key, "url": live_server.url}]
        )
        page.goto(live_server.url + address)
        return page

    page = browser_of(bo, get_host().thread_url(topic.pk))
    page.get_by_role("link", name="Post reply").first.click()
    page.locator(".CodeMirror").click()
    page.keyboard.type(GOOD)
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("Label pending")).to_be_visible()
    work()
    expect(page.locator(".cqa-badge")).to_have_text("Good answer suggested")

    page = browser_of(ana, get_host().thread_url(topic.pk))
    expect(page.locator(".post-content").nth(1)).to_have_text(GOOD)
    page.screenshot(path=tmp_path / "topic.png", full_page=True)
    page.get_by_role("button", name="Invite cy").click()
    expect(page.get_by_text("Invited: cy")).to_be_visible()
    assert f"https://forum.example/community/topic/{topic.pk}/" in mail.outbox[0].body
    expect(browser_of(cy, "/community/for-you/").get_by_text("You were invited")).to_be_visible()

    page.goto(f"{page.url}?post={chatter[1].pk}")
    expect(page.locator(f"[id='{chatter[1].pk}']")).to_be_visible()

    page = browser_of(moderator, "/community/review/")
    page.screenshot(path=tmp_path / "review.png")
    with page.expect_response("**/decide/"):
        page.keyboard.press("2")
    assert Answer.objects.filter(label="potential").count() == 1


def test_each_forums_permissions_hold():
    insider, colleague = member("insider", "Help", "Staff"), member("colleague", "Help", "Staff")
    outsider, moderator = member("outsider"), member("mod", moderator=True)
    post(outsider, ask(insider), GOOD)
    secret = ask(insider, "Secret: why does my printer stop?", where="Staff")
    reply = post(colleague, secret, GOOD)
    wanting, public = ask(insider, where="Staff"), ask(outsider)
    work()

    def box(user, topic):
        return signed_in(user).get(f"/community/invitations/thread/{topic.pk}/").text

    assert ("colleague" in box(insider, wanting), "outsider" in box(insider, wanting)) == (True, False)
    assert "Secret" not in box(outsider, public)
    assert "Secret" not in signed_in(moderator).get("/community/review/").text
    assert signed_in(moderator).post(f"/community/labels/{reply.pk}/decide/", {"label": "bad"}).status_code == 404
    for address in (f"/community/labels/thread/{secret.pk}/", f"/community/topic/{secret.pk}/"):
        assert signed_in(outsider).get(address).status_code == 404
    signed_in(insider).post(f"/community/invitations/thread/{wanting.pk}/invite/", {"name": "outsider"})
    assert not mail.outbox


def test_unapproved_posts_and_deleted_users_leave_no_history():
    ana, bo = member("ana"), member("bo")
    topic = ask(ana)
    post(ana, topic, "Held", approved=False)
    post(bo, topic, GOOD)
    assert Answer.objects.count() == 1
    bo.delete()
    assert not Answer.objects.exists()


def test_backfill_scores_a_forum_that_was_there_first():
    post(member("bo"), ask(member("ana")), GOOD)
    Answer.objects.get().thread.delete()
    call_command("backfill")
    work()
    assert Answer.objects.get().label == "good"


def test_the_plugins_pages_open_in_machinas_frame_without_the_site():
    forum()
    client = signed_in(Person.objects.create_superuser("root"))
    for address in ("models/", "labels/settings/", "invitations/overview/", "invitations/preferences/", "review/bulk/"):
        assert "navbar-brand" in client.get(f"/community/{address}").text
    assert not {"cqa_site", "allauth", "rest_framework"} & sys.modules.keys()


def test_checks_name_each_mistake(settings):
    def found():
        return {message.id for message in checks.run_checks() if message.id.startswith("cqa.")}

    assert found() == set()
    settings.CQA_HOST, settings.CQA_DEVICE, settings.CQA_ORIGIN = "no.Such", "tpu", ""
    settings.STORAGES = {name: each for name, each in settings.STORAGES.items() if name != "cqa_models"}
    settings.ROOT_URLCONF = "machina.urls"
    settings.TEMPLATES = [settings.TEMPLATES[0] | {"DIRS": [MACHINA_MAIN_TEMPLATE_DIR], "OPTIONS": {}}]
    settings.INSTALLED_APPS = settings.INSTALLED_APPS[:-1]
    assert found() == {f"cqa.E{number:03}" for number in (1, 2, 3, 4, 5, 6, 101, 102, 103)}
