from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cqa_plugin.prepared import the_one


class SignUp(models.TextChoices):
    USUAL = "", _("Open to anyone on a public site, by invitation on a members-only one")
    OPEN = "open", _("Open to anyone")
    INVITATION = "invitation", _("By invitation")
    CLOSED = "closed", _("Closed")


class Community(models.Model):
    """The one row of what an admin sets in the browser."""

    name = models.CharField(_("Site name"), max_length=60, default="Questions")
    tagline = models.CharField(_("Tagline"), max_length=200, blank=True, default="")
    logo = models.CharField(max_length=100, blank=True, default="")  # an upload's address
    members_only = models.BooleanField(_("Members only: nothing can be read without signing in"), default=False)
    sign_up = models.CharField(_("Sign-up"), max_length=10, choices=SignUp, blank=True, default=SignUp.USUAL)
    hold_links = models.BooleanField(_("New members' posts with links wait for approval"), default=True)
    posts_per_hour = models.PositiveSmallIntegerField(_("Posts and edits an hour"), default=120)
    posts_per_hour_when_new = models.PositiveSmallIntegerField(
        _("Posts and edits an hour, for a new member"), default=30
    )
    votes_per_hour = models.PositiveSmallIntegerField(_("Votes and flags an hour"), default=200)
    votes_per_hour_when_new = models.PositiveSmallIntegerField(
        _("Votes and flags an hour, for a new member"), default=40
    )
    blocked_words = models.TextField(
        _("Blocked words"), blank=True, default="", help_text=_("One word or phrase a line.")
    )
    blocked_domains = models.TextField(
        _("Blocked domains"),
        blank=True,
        default="",
        help_text=_("One a line. Applies to links and to e-mail addresses."),
    )

    def __str__(self) -> str:
        return self.name

    @classmethod
    def get(cls) -> Self:
        return the_one(cls)

    @classmethod
    def lock(cls) -> None:
        """Makes changes to who is an admin take turns."""
        cls.objects.select_for_update().get_or_create(pk=1)

    @property
    def is_private(self) -> bool:
        return self.members_only or settings.CQA_PRIVATE

    @property
    def sign_up_rule(self) -> str:
        return self.sign_up or (SignUp.INVITATION if self.is_private else SignUp.OPEN)


class Quota(models.Model):
    """How much of an hour's allowance a member has used."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    action = models.CharField(max_length=10)
    since = models.DateTimeField(default=timezone.now)
    used = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["user", "action"], name="cqa_one_quota"),)

    def __str__(self) -> str:
        return f"{self.action}: {self.used}"


class Deed(models.TextChoices):
    EDIT = "edit", _("edited a post")
    DELETE = "delete", _("deleted a post")
    RESTORE = "restore", _("restored a post")
    APPROVE = "approve", _("approved a post")
    DISMISS = "dismiss", _("dismissed flags")
    QUESTION = "question", _("changed a question's state")
    TO_COMMENT = "to_comment", _("turned a reply into a comment")
    TO_QUESTION = "to_question", _("turned a reply into a question")
    SUSPEND = "suspend", _("changed a suspension")
    SPAMMER = "spammer", _("removed a spammer")
    TAG = "tag", _("changed a tag")
    MEMBER = "member", _("changed an account")
    SETTINGS = "settings", _("changed the site's settings")


class AuditEntry(models.Model):
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    deed = models.CharField(max_length=20, choices=Deed)
    url = models.TextField(default="")
    detail = models.TextField(default="")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.deed} {self.url}"
