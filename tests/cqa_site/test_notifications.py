from datetime import timedelta

from django.core import mail
from django.core.mail import EmailMessage
from django.test import Client
from django.utils import timezone

from cqa_site.notifications.models import Notification
from cqa_site.notifications.tasks import send_mail


def time_passes():
    Notification.objects.exclude(mail_at=None).update(mail_at=timezone.now() - timedelta(seconds=1))


def test_a_follower_of_two_tags_gets_exactly_one_notification(ana, bo):
    ana.ask("First", tags=["a", "b"])
    for tag in bo.api("get", "tags")["results"]:
        bo.post(f"/tags/{tag['id']}/follow/", {"on": 1})
    question = ana.ask("Second", tags=["a", "b"])
    ana.edit(question["post"], "Hello @bo")
    assert (bo.inbox(), ana.inbox()) == (["ana asked in a tag you follow"], [])


def test_following_a_question_and_reading_it(ana, bo, cy):
    question = ana.ask()
    cy.api("put", f"questions/{question['id']}/follow")
    ana.api("delete", f"questions/{question['id']}/follow")
    bo.reply(question)
    assert (cy.inbox(), ana.inbox()) == (["bo replied"], [])
    assert cy.page("/").css_first(".own .new").text() == "1"
    cy.page(question["url"])
    assert not cy.page("/").css(".own .new")


def test_mail_goes_once_as_plain_text_with_one_click_unsubscribe(ana, bo):
    question = ana.ask("Fish & chips")
    bo.reply(question, "<img src=x onerror=alert(1)> Fry them.")
    send_mail()
    send_mail()
    [message] = mail.outbox
    assert message.subject == "[Questions] bo replied: Fish & chips"
    assert ("Fry them." in message.body, "onerror" in message.body, message.content_subtype) == (True, False, "plain")
    link, mail_program = message.extra_headers["List-Unsubscribe"].strip("<>"), Client(enforce_csrf_checks=True)
    assert mail_program.post(link[:-2] + "/").status_code == 404
    assert mail_program.post(link, {"List-Unsubscribe": "One-Click"}).status_code == 200
    bo.reply(question, "More.")
    send_mail()
    assert (len(mail.outbox), len(ana.inbox())) == (1, 2)


def test_a_digest_waits_and_gathers(ana, bo):
    ana.post("/settings/", {"mail": "daily"})
    question = ana.ask()
    bo.reply(question, "One.")
    bo.reply(question, "Two.")
    send_mail()
    assert not mail.outbox
    time_passes()
    send_mail()
    assert [message.subject for message in mail.outbox] == ["[Questions] 2 notifications"]


def test_mail_that_fails_is_sent_later(ana, bo, monkeypatch):
    def refuse(_message):
        raise ConnectionRefusedError

    bo.reply(ana.ask())
    with monkeypatch.context() as outage:
        outage.setattr(EmailMessage, "send", refuse)
        send_mail()
    time_passes()
    send_mail()
    assert len(mail.outbox) == 1


def test_without_a_mail_server_the_inbox_works_and_the_admin_is_told(settings, ana, bo, admin):
    assert "No mail server" not in admin.reads("/admin/")
    settings.CQA_SENDS_MAIL = False
    bo.reply(ana.ask())
    send_mail()
    assert (ana.inbox(), mail.outbox) == (["bo replied"], [])
    assert "No mail server" in admin.reads("/admin/")
