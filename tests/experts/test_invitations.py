from datetime import timedelta

import pytest
from django.core import mail
from django.utils import timezone

from cqa_plugin import tasks
from cqa_plugin.models import KnownThread
from cqa_site.notifications.tasks import send_mail
from experts.engine import _this_forum
from experts.models import Invitation, InvitationPolicy
from tests.support import Person, at_once, work


def test_the_invitee_is_told_on_the_site_and_by_mail(ana, bo, question):
    ana.invite(question, "@BO")
    send_mail()
    assert bo.inbox() == ["ana invited you to answer"]
    assert (mail.outbox[0].to, "/invitations/preferences/" in mail.outbox[0].body) == (["bo@example.org"], True)
    assert "You were invited to answer" in bo.reads(question["url"])


def test_only_the_asker_or_a_moderator_invites_and_never_the_asker(ana, bo, cy, moderator, question):
    bo.invite(question, "cy", expect=403)
    moderator.invite(question, "ana", expect=400)
    assert "No member is named nobody" in ana.invite(question, "nobody", expect=400)["detail"]


def test_a_decline_is_private_and_outcomes_are_training_data(ana, bo, cy, admin, question):
    for name in ("bo", "cy"):
        ana.invite(question, name)
    before = ana.page(question["url"]).css_first("#cqa-invitees").text()
    bo.api("post", f"questions/{question['id']}/decline")
    assert (ana.page(question["url"]).css_first("#cqa-invitees").text(), ana.inbox()) == (before, [])
    cy.reply(question)
    assert "Sent 2 Answered 1 Declined 1" in admin.reads("/invitations/overview/")
    assert set(_this_forum().invited[str(question["id"])]) == {str(bo.user.pk), str(cy.user.pk)}


def test_a_solved_question_withdraws_its_invitations(ana, bo, cy, question):
    ana.invite(question, "bo")
    ana.api("put", f"replies/{cy.reply(question)['id']}/accepted")
    send_mail()
    assert (bo.inbox(), Invitation.objects.get().outcome) == ([], "withdrawn")
    assert ["bo@example.org"] not in [message.to for message in mail.outbox]


def test_ignored_invitations_lower_a_members_share(admin, bo):
    questions = [admin.ask(f"Question {number}") for number in range(6)]
    for question in questions[:3]:
        admin.invite(question, "bo")
    Invitation.objects.update(created_at=timezone.now() - timedelta(days=8))
    tasks.sweep()
    for question, status in zip(questions[3:], (204, 204, 400), strict=True):
        admin.invite(question, "bo", expect=status)


def test_a_new_member_may_send_fewer(db):
    newcomer = Person("newcomer", date_joined=timezone.now())
    question = newcomer.ask()
    for number in range(5):
        newcomer.invite(question, Person(f"member{number}").user.username)
    assert "5 invitations a day" in newcomer.invite(question, Person("last").user.username, expect=400)["detail"]


@pytest.mark.parametrize(("cap", "allowed"), [("member", 5), ("question", 10), ("sender", 4)])
def test_caps_hold_under_concurrent_requests(transactional_db, cap, allowed):
    people = [Person(f"person{number}", is_moderator=True) for number in range(12)]
    questions = [person.ask(f"Question {number}") for number, person in enumerate(people)]
    invitees = [Person(f"invitee{number}").user.username for number in range(12)]
    InvitationPolicy.objects.create(pk=1, per_day=4)
    rows = {
        "member": zip(people, questions, [invitees[0]] * 12, strict=True),
        "question": zip(people, [questions[0]] * 12, invitees, strict=True),
        "sender": zip([people[0]] * 12, questions, invitees, strict=True),
    }[cap]
    at_once(*(lambda row=row: row[0].invite(*row[1:], expect=(204, 400)) for row in rows))
    assert Invitation.objects.count() == allowed


def test_automatic_invitations_are_off_until_an_admin_turns_them_on(admin, experts, question):
    work()
    KnownThread.objects.filter(pk=question["id"]).update(asked_at=timezone.now() - timedelta(hours=5))
    tasks.sweep()
    assert not Invitation.objects.exists()
    admin.post(
        "/invitations/overview/", {"per_question": 10, "per_day": 20, "per_day_when_new": 5, "automatic_after_hours": 4}
    )
    tasks.sweep()
    tasks.sweep()
    assert Invitation.objects.count() == 3
    assert experts[0].inbox() == ["You may know the answer"]
