from typing import Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cqa_plugin.models import ID_LENGTH, KnownThread
from cqa_plugin.prepared import the_one

KIND = "experts"


class Shortlist(models.Model):
    """A question's candidates as a worker ranked them. Who may be shown is decided when someone looks."""

    thread = models.OneToOneField(KnownThread, models.CASCADE, primary_key=True, related_name="cqa_shortlist")
    ranked_at = models.DateTimeField(default=timezone.now, db_index=True)
    model_version = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.thread_id


class Candidate(models.Model):
    shortlist = models.ForeignKey(Shortlist, models.CASCADE, related_name="candidates")
    member = models.CharField(max_length=ID_LENGTH, db_index=True)
    rank = models.PositiveSmallIntegerField()
    similar_threads = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.member


class Outcome(models.TextChoices):
    OPEN = "open"
    ANSWERED = "answered"
    DECLINED = "declined"
    IGNORED = "ignored"
    WITHDRAWN = "withdrawn"


class Invitation(models.Model):
    thread = models.ForeignKey(KnownThread, models.CASCADE, related_name="cqa_invitations")
    member = models.CharField(max_length=ID_LENGTH)
    sender = models.CharField(max_length=ID_LENGTH, default="")  # empty when the site sent it
    created_at = models.DateTimeField(default=timezone.now)
    outcome = models.CharField(max_length=9, choices=Outcome, default=Outcome.OPEN)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["thread", "member"], name="cqa_one_invitation"),)
        indexes = (
            models.Index(fields=["member", "created_at"]),
            models.Index(fields=["sender", "created_at"]),
            models.Index(fields=["outcome", "created_at"]),
        )

    def __str__(self) -> str:
        return f"{self.member} to {self.thread_id}"


class Preferences(models.Model):
    member = models.CharField(primary_key=True, max_length=ID_LENGTH)
    opted_out = models.BooleanField(_("Never suggest or invite me"), default=False)
    paused_until = models.DateField(_("Pause invitations until"), null=True, blank=True)
    per_week = models.PositiveSmallIntegerField(
        _("Invitations a week, at most"), default=5, validators=[MinValueValidator(1), MaxValueValidator(100)]
    )
    muted_tags = models.JSONField(default=list, blank=True)

    def __str__(self) -> str:
        return self.member

    @classmethod
    def of(cls, member_id: str) -> Self:
        return cls.objects.filter(pk=member_id).first() or cls(member=member_id)

    def mutes(self, thread: KnownThread) -> bool:
        return not {tag.casefold() for tag in thread.tags}.isdisjoint(self.muted_tags)


class InvitationPolicy(models.Model):
    per_question = models.PositiveSmallIntegerField(_("Invitations to one question"), default=10)
    per_day = models.PositiveSmallIntegerField(_("Invitations a day from one member"), default=20)
    per_day_when_new = models.PositiveSmallIntegerField(_("Invitations a day from a new member"), default=5)
    automatic_after_hours = models.PositiveSmallIntegerField(
        _("Invite automatically when a question has no Good reply after this many hours"),
        null=True,
        blank=True,
        help_text=_("Leave empty to send no automatic invitations."),
        validators=[MaxValueValidator(24 * 14)],
    )

    def __str__(self) -> str:
        return "invitation policy"

    @classmethod
    def get(cls) -> Self:
        return the_one(cls)
