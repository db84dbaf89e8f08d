from datetime import timedelta

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Upper
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cqa_site.addresses import address

NEW_FOR = timedelta(days=7)
TRUSTED_FROM = 10  # reputation


class Role(models.TextChoices):
    MEMBER = "member", _("Member")
    MODERATOR = "moderator", _("Moderator")
    ADMIN = "admin", _("Admin")


class Mail(models.TextChoices):
    AT_ONCE = "at_once", _("At once")
    DAILY = "daily", _("As a daily digest")
    NEVER = "never", _("Never")


class User(AbstractUser):
    """An admin is a superuser. An imported author has a row too, but no way to sign in."""

    is_moderator = models.BooleanField(default=False)
    is_imported = models.BooleanField(default=False)
    is_vouched_for = models.BooleanField(default=False)  # a moderator has approved a post of theirs
    suspended_until = models.DateTimeField(null=True, blank=True)
    suspension_reason = models.CharField(max_length=300, blank=True, default="")
    reputation = models.IntegerField(default=0)
    about = models.TextField(_("About you"), max_length=1000, blank=True, default="")
    mail = models.CharField(_("Send notifications by e-mail"), max_length=7, choices=Mail, default=Mail.AT_ONCE)

    class Meta:
        constraints = (models.UniqueConstraint(Upper("username"), name="cqa_one_name"),)

    def get_absolute_url(self) -> str:
        return address("forum:profile", self.username)

    @property
    def role(self) -> Role:
        return Role.ADMIN if self.is_superuser else Role.MODERATOR if self.is_moderator else Role.MEMBER

    @property
    def moderates(self) -> bool:
        return self.is_active and (self.is_superuser or (self.is_moderator and not self.is_suspended))

    @property
    def is_suspended(self) -> bool:
        return self.suspended_until is not None and self.suspended_until > timezone.now()

    @property
    def is_new(self) -> bool:
        is_trusted = self.moderates or self.is_vouched_for or self.reputation >= TRUSTED_FROM
        return not is_trusted and self.date_joined > timezone.now() - NEW_FOR


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="cqa_tokens")
    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField(_("What is it for?"), max_length=60)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class SignUpInvitation(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"until {self.expires_at}"
