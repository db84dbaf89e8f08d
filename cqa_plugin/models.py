from typing import Self
from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from cqa_plugin.host import Viewer, get_host

ID_LENGTH = 64


class Label(models.TextChoices):
    GOOD = "good", pgettext_lazy("label", "Good")
    POTENTIAL = "potential", pgettext_lazy("label", "Potential")
    BAD = "bad", pgettext_lazy("label", "Bad")


class ThreadQuerySet(models.QuerySet["KnownThread"]):
    def visible_to(self, user: Viewer) -> Self:
        return self.filter(is_gone=False, scope__in=get_host().visible_scopes(user))

    def open(self) -> Self:
        """Still looking for an answer."""
        return self.filter(is_gone=False, solved=False, discussion=False, closed=False)

    def locked(self) -> list["KnownThread"]:
        """Every write about a thread holds this lock first, so that such writes never cross."""
        return list(self.select_for_update().order_by("id"))


class KnownThread(models.Model):
    """The question's side of the answer history. A deleted thread leaves an empty row, for workers to notice."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH)
    scope = models.CharField(max_length=ID_LENGTH, default="")
    title = models.TextField(default="")
    excerpt = models.TextField(default="")
    tag_lines = models.TextField(default="")  # each between line breaks, which both databases can search
    asker = models.CharField(max_length=ID_LENGTH, default="")
    asked_at = models.DateTimeField(default=timezone.now, db_index=True)
    active_at = models.DateTimeField(default=timezone.now, db_index=True)
    solved = models.BooleanField(default=False)
    closed = models.BooleanField(default=False)
    discussion = models.BooleanField(default=False)
    is_gone = models.BooleanField(default=True)
    digest = models.CharField(max_length=32, default="")  # of all that a label depends on
    changed_at = models.DateTimeField(default=timezone.now, db_index=True)
    stamp = models.UUIDField(default=uuid4)  # new after any change to the thread or its labels, for caches to key by

    objects = ThreadQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return get_host().thread_url(self.id)

    @property
    def tags(self) -> list[str]:
        return [tag for tag in self.tag_lines.split("\n") if tag]

    @tags.setter
    def tags(self, tags: list[str]) -> None:
        self.tag_lines = "\n".join(["", *tags, ""])

    @property
    def is_open(self) -> bool:
        return not (self.is_gone or self.solved or self.discussion or self.closed)


class AnswerQuerySet(models.QuerySet["Answer"]):
    def visible_to(self, user: Viewer) -> Self:
        return self.filter(thread__scope__in=get_host().visible_scopes(user))

    def showing_expertise(self) -> Self:
        return self.exclude(author="").exclude(label=Label.BAD).exclude(author=models.F("thread__asker"))


class Answer(models.Model):
    """The answer history: one row per reply."""

    id = models.CharField(primary_key=True, max_length=ID_LENGTH)
    thread = models.ForeignKey(KnownThread, models.CASCADE, related_name="answers")
    author = models.CharField(max_length=ID_LENGTH, default="")
    created_at = models.DateTimeField()
    position = models.PositiveIntegerField()
    excerpt = models.TextField()
    digest = models.CharField(max_length=32)  # of the source text: the reply's revision
    votes = models.IntegerField(default=0)
    accepted = models.BooleanField(default=False)
    label = models.CharField(max_length=9, choices=Label, default="")  # confirmed, or else suggested

    objects = AnswerQuerySet.as_manager()

    class Meta:
        indexes = (models.Index(fields=["author", "created_at"]),)

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return get_host().reply_url(self.thread_id, self.id)


class Priority(models.IntegerChoices):
    LIVE = 0
    BULK = 1


class Mark(models.Model):
    """A thread that needs scoring. This row is the truth; a Celery message is only a nudge."""

    kind = models.CharField(max_length=16)
    thread = models.ForeignKey(KnownThread, models.CASCADE, related_name="marks")
    priority = models.SmallIntegerField(choices=Priority)
    active_at = models.DateTimeField()
    marked_at = models.DateTimeField(default=timezone.now)
    lease = models.UUIDField(null=True)
    free_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["kind", "thread"], name="cqa_one_mark"),)
        indexes = (models.Index(fields=["kind", "priority", "-active_at"]),)

    def __str__(self) -> str:
        return f"{self.kind} {self.thread_id}"


class AbilityState(models.Model):
    kind = models.CharField(primary_key=True, max_length=16)
    problem = models.TextField(default="")  # what the admin is told
    last_version = models.PositiveIntegerField(default=0)
    needs_rescoring = models.BooleanField(default=False)
    live_results = models.PositiveBigIntegerField(default=0)
    live_seconds = models.FloatField(default=0)  # that those were waited for, in all
    retrain_every_days = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return self.kind

    @classmethod
    def of(cls, kind: str) -> Self:
        return cls.objects.get_or_create(kind=kind)[0]

    @classmethod
    def change(cls, kind: str, **values: object) -> None:
        cls.of(kind)
        cls.objects.filter(kind=kind).exclude(**values).update(**values)


class VersionQuerySet(models.QuerySet["ModelVersion"]):
    def promoted(self, kind: str) -> Self:
        """The active version, then those that a rollback would return to."""
        return self.filter(kind=kind, promoted_at__isnull=False).order_by("-promoted_at")


class ModelVersion(models.Model):
    kind = models.CharField(max_length=16)
    number = models.PositiveIntegerField()
    folder = models.CharField(max_length=100)  # in the models' storage
    manifest = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
    promoted_at = models.DateTimeField(null=True)

    objects = VersionQuerySet.as_manager()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["kind", "number"], name="cqa_one_version"),)

    def __str__(self) -> str:
        return f"{self.kind} version {self.number}"


class RunStatus(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    SUCCEEDED = "succeeded", _("Succeeded")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


UNFINISHED = ("queued", "running")


class TrainingRun(models.Model):
    kind = models.CharField(max_length=16)
    status = models.CharField(max_length=9, choices=RunStatus, default=RunStatus.QUEUED)
    options = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)
    heartbeat_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    device = models.CharField(max_length=100, default="")
    progress = models.FloatField(default=0)
    seconds_left = models.FloatField(null=True)
    losses = models.JSONField(default=list)
    log = models.TextField(default="")
    error = models.TextField(default="")
    comparison = models.JSONField(null=True)
    version = models.OneToOneField(ModelVersion, models.SET_NULL, null=True, related_name="run")

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["kind"], condition=Q(status__in=UNFINISHED), name="cqa_one_run"),
        )

    def __str__(self) -> str:
        return f"{self.kind} run {self.pk}"

    @property
    def is_unfinished(self) -> bool:
        return self.status in UNFINISHED
