from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cqa_site.accounts.models import User
from cqa_site.forum.models import Post


class Flag(models.Model):
    post = models.ForeignKey(Post, models.CASCADE, related_name="flags")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    reason = models.CharField(_("What is wrong with it?"), max_length=300)
    created_at = models.DateTimeField(default=timezone.now)
    is_open = models.BooleanField(default=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["post", "user"], name="cqa_one_flag"),)
        indexes = (models.Index(fields=["post"], condition=models.Q(is_open=True), name="cqa_open_flags"),)

    def __str__(self) -> str:
        return self.reason
