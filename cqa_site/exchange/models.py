from urllib.parse import urljoin, urlsplit

from django.db import models
from django.utils import timezone

from cqa_plugin.models import RunStatus
from cqa_site.accounts.models import User
from cqa_site.forum.models import Post


class Source(models.Model):
    """A forum that was imported. Ids mean something only within one."""

    name = models.TextField()
    site_url = models.TextField(default="")

    def __str__(self) -> str:
        return self.name


class Origin(models.Model):
    """Where an imported post came from."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="origin")
    source = models.ForeignKey(Source, models.CASCADE, related_name="origins", db_index=False)
    thread = models.TextField()
    key = models.TextField(db_index=True)  # a reply's id; empty for the opening post
    fingerprint = models.CharField(max_length=32, default="")  # of a thread, to know its forum again
    url = models.TextField(default="")
    licence = models.TextField(default="")
    duplicate_of = models.TextField(default="")  # until that thread is here
    has_old_links = models.BooleanField(default=False)
    was_relinked = models.BooleanField(default=False)  # some of its links are this site's already

    class Meta:
        constraints = (models.UniqueConstraint(fields=["thread", "source", "key"], name="cqa_one_origin"),)

    def __str__(self) -> str:
        return f"{self.thread} {self.key}"

    @property
    def link(self) -> str:
        try:
            address = urljoin(self.source.site_url, self.url) if self.url else ""
            return address if urlsplit(address).scheme in ("http", "https") else ""
        except ValueError:
            return ""


class ImportedAuthor(models.Model):
    source = models.ForeignKey(Source, models.CASCADE, related_name="authors")
    key = models.TextField()
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # empty once they have left
    email = models.TextField(default="", db_index=True)  # whoever verifies it may claim the history

    class Meta:
        constraints = (models.UniqueConstraint(fields=["source", "key"], name="cqa_one_imported_author"),)

    def __str__(self) -> str:
        return self.key


class ImportJob(models.Model):
    """A file that an admin uploaded, for a worker to import."""

    name = models.TextField()
    stored_as = models.TextField()
    site_url = models.TextField(default="")
    status = models.CharField(max_length=9, choices=RunStatus, default=RunStatus.QUEUED)
    progress = models.FloatField(default=0)
    report = models.TextField(default="")
    touched_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
