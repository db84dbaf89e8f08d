import random
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cqa_plugin.models import ID_LENGTH, Answer, Label
from cqa_plugin.prepared import the_one

KIND = "ranking"
ABSTAINED_URGENCY = 0.5


class Decision(models.Model):
    """One moderator's label, kept whatever later becomes of it. An imported label has no moderator."""

    reply_id = models.CharField(max_length=ID_LENGTH, db_index=True)
    label = models.CharField(max_length=9, choices=Label)
    moderator = models.CharField(max_length=ID_LENGTH, default="")
    created_at = models.DateTimeField(default=timezone.now)
    text = models.TextField()
    suggested = models.CharField(max_length=9, choices=Label, default="")
    model_version = models.PositiveIntegerField(null=True)
    drawn_at_random = models.BooleanField(default=False, db_index=True)
    replaced = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    settled_dispute_of = models.DateTimeField(null=True)
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.reply_id}: {self.label}"


def lottery_ticket() -> float:
    return random.random()


class ReplyLabel(models.Model):
    """Where a reply stands. The row outlives a deleted reply, so that restoring it restores its label."""

    answer = models.OneToOneField(
        Answer, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="cqa_label"
    )
    decision = models.ForeignKey(Decision, models.SET_NULL, null=True, related_name="+", db_index=False)

    is_scored = models.BooleanField(default=False)
    suggested = models.CharField(max_length=9, choices=Label, default="")
    good = models.FloatField(null=True)
    potential = models.FloatField(null=True)
    bad = models.FloatField(null=True)
    score = models.FloatField(default=0)
    model_version = models.PositiveIntegerField(null=True)

    urgency = models.FloatField(default=0)
    ticket = models.FloatField(default=lottery_ticket)
    disputed_at = models.DateTimeField(null=True)  # until a moderator decides
    disputed_digest = models.CharField(max_length=32, default="")

    class Meta:
        indexes = (
            # With the empty ones in this index, SQLite would take it for the queue and sort every row.
            models.Index(fields=["decision"], condition=models.Q(decision__isnull=False), name="cqa_decided"),
            models.Index(fields=["-urgency"], condition=models.Q(decision=None), name="cqa_review_urgency"),
            models.Index(fields=["ticket"], condition=models.Q(decision=None), name="cqa_review_ticket"),
            models.Index(fields=["disputed_at"], condition=models.Q(disputed_at__isnull=False), name="cqa_disputes"),
        )

    def __str__(self) -> str:
        return f"{self.answer_id}: {self.label}"

    @property
    def confirmed(self) -> str:
        return self.decision.label if self.decision else ""

    @property
    def label(self) -> str:
        return self.confirmed or self.suggested

    def reckon_urgency(self) -> None:
        """A decision teaches most where the model is unsure, or at odds with the votes."""
        if self.good is None or self.potential is None or self.bad is None:
            self.urgency = ABSTAINED_URGENCY
            return
        self.urgency = 1 - max(self.good, self.potential, self.bad)
        if self.answer.accepted or self.answer.votes >= 2:
            self.urgency += self.bad
        elif self.answer.votes < 0:
            self.urgency += self.good / 2


class Audience(models.TextChoices):
    MODERATORS = "moderators", _("Only moderators see labels")
    HELPFUL = "helpful", _("Members see Good and Potential; only moderators see a suggested Bad")
    EVERYONE = "everyone", _("Everyone sees all three labels")


class LabelPolicy(models.Model):
    audience = models.CharField(_("Who sees labels"), max_length=10, choices=Audience, default=Audience.HELPFUL)

    def __str__(self) -> str:
        return self.audience

    @classmethod
    def get(cls) -> Self:
        return the_one(cls)


class PairVector(models.Model):
    """The encoder's output for one question and reply, so that unchanged text is not encoded again."""

    key = models.CharField(primary_key=True, max_length=48)  # the model's checksum, then the texts' digest
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.key
