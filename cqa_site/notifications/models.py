from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from cqa_site.accounts.models import User
from cqa_site.forum.models import Post


class Verb(models.TextChoices):
    ASKED = "asked", _("%(name)s asked in a tag you follow")
    REPLIED = "replied", _("%(name)s replied")
    COMMENTED = "commented", _("%(name)s commented")
    MENTIONED = "mentioned", _("%(name)s mentioned you")
    ACCEPTED = "accepted", _("%(name)s accepted your reply")
    INVITED = "invited", _("%(name)s invited you to answer")
    SUGGESTED = "suggested", _("You may know the answer")


class Notification(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="cqa_notifications")
    verb = models.CharField(max_length=9, choices=Verb)
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    read_at = models.DateTimeField(null=True)
    mail_at = models.DateTimeField(null=True)  # empty once mailed, or if it is not to be

    class Meta:
        constraints = (models.UniqueConstraint(fields=["user", "post", "verb"], name="cqa_one_notification"),)
        indexes = (
            models.Index(fields=["user"], condition=models.Q(read_at=None), name="cqa_unread"),
            models.Index(fields=["mail_at"], condition=models.Q(mail_at__isnull=False), name="cqa_unmailed"),
        )

    def __str__(self) -> str:
        return str(Verb(self.verb).label % {"name": self.actor.username if self.actor else gettext("Someone")})

    @property
    def is_invitation(self) -> bool:
        return self.verb in (Verb.INVITED, Verb.SUGGESTED)
