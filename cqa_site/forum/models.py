from typing import Self
from uuid import uuid4

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.text import slugify

from cqa_plugin.host import Viewer
from cqa_plugin.models import Answer, Label
from cqa_site.accounts.access import moderates
from cqa_site.accounts.models import User
from cqa_site.addresses import address

TAG_LENGTH = 50


class State(models.TextChoices):
    PUBLIC = "public"
    HELD = "held"  # until a moderator approves it
    DELETED = "deleted"


class Tag(models.Model):
    name = models.CharField(max_length=TAG_LENGTH, unique=True)
    uses = models.IntegerField(default=0)  # by public questions
    is_discussion = models.BooleanField(default=False)
    has_unannounced_change = models.BooleanField(default=False)
    followers = models.ManyToManyField(User, related_name="cqa_followed_tags")

    class Meta:
        ordering = ("name",)
        indexes = (models.Index(fields=["-uses", "name"], name="cqa_tags_by_use"),)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return address("forum:tag", self.pk, self.slug)

    @property
    def slug(self) -> str:
        return slugify(self.name, allow_unicode=True) or "tag"


class QuestionQuerySet(models.QuerySet["Question"]):
    def public(self) -> Self:
        return self.filter(state=State.PUBLIC)

    def visible_to(self, viewer: Viewer) -> Self:
        """For a page of its own. Lists show only what is public."""
        if moderates(viewer):
            return self
        return self.filter(Q(state=State.PUBLIC) | Q(author=viewer)) if viewer.is_authenticated else self.public()

    def listed(self) -> Self:
        return self.public().select_related("author").prefetch_related("tags")

    def answered(self) -> Self:
        return self.exclude(_is_unanswered())

    def unanswered(self) -> Self:
        return self.filter(_is_unanswered())

    def wanting_an_answer(self) -> Self:
        return self.unanswered().filter(is_closed=False, is_discussion=False).exclude(tags__is_discussion=True)


def _is_unanswered() -> Q:
    good = Answer.objects.filter(thread=Cast(OuterRef("pk"), models.CharField()), label=Label.GOOD)
    return Q(~Exists(good), accepted=None)


class Question(models.Model):
    """A thread. Its text is in its opening post, whose author, score and state it repeats for the lists."""

    title = models.TextField()
    tags = models.ManyToManyField(Tag, related_name="questions")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="cqa_questions")
    state = models.CharField(max_length=7, choices=State, default=State.PUBLIC)
    score = models.IntegerField(default=0)
    reply_count = models.PositiveIntegerField(default=0)
    accepted = models.OneToOneField("Post", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    active_at = models.DateTimeField(default=timezone.now)

    is_pinned = models.BooleanField(default=False)
    is_closed = models.BooleanField(default=False)  # takes no replies
    is_locked = models.BooleanField(default=False)  # takes nothing at all
    is_discussion = models.BooleanField(default=False)
    duplicate_of = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    followers = models.ManyToManyField(User, related_name="cqa_followed_questions")
    bookmarked_by = models.ManyToManyField(User, related_name="cqa_bookmarks")

    objects = QuestionQuerySet.as_manager()

    class Meta:
        indexes = (
            models.Index(fields=["-created_at"], name="cqa_feed"),
            *(
                models.Index(fields=["-is_pinned", f"-{order}", "-id"], name=f"cqa_list_{order}")
                for order in ("created_at", "active_at", "score")
            ),
        )

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return address("forum:thread", self.pk, self.slug)

    @property
    def slug(self) -> str:
        return slugify(self.title, allow_unicode=True)[:80].strip("-") or "question"

    @property
    def opening(self) -> "Post":
        return self.posts.get(kind=Kind.OPENING)

    @property
    def takes_replies(self) -> bool:
        return self.state == State.PUBLIC and not (self.is_closed or self.is_locked)


class Kind(models.TextChoices):
    OPENING = "opening"
    REPLY = "reply"
    COMMENT = "comment"


IS_PUBLIC = Q(state=State.PUBLIC, question__state=State.PUBLIC) & (Q(parent=None) | Q(parent__state=State.PUBLIC))


class PostQuerySet(models.QuerySet["Post"]):
    def public(self) -> Self:
        return self.filter(IS_PUBLIC)

    def visible_to(self, viewer: Viewer) -> Self:
        """People see their own held and deleted posts, though not the title of someone else's deleted question."""
        if moderates(viewer):
            return self
        if not viewer.is_authenticated:
            return self.public()
        return self.filter(IS_PUBLIC | Q(Q(question__state=State.PUBLIC) | Q(question__author=viewer), author=viewer))


class Post(models.Model):
    question = models.ForeignKey(Question, models.CASCADE, related_name="posts")
    kind = models.CharField(max_length=7, choices=Kind)
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")  # what a comment is on
    reply_to = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="cqa_posts")
    guest_name = models.TextField(default="")  # of an imported author without an account
    body = models.TextField()
    format = models.CharField(max_length=8, default="markdown")
    html = models.TextField()
    score = models.IntegerField(default=0)
    state = models.CharField(max_length=7, choices=State, default=State.PUBLIC)
    deleted_by_author = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True)

    objects = PostQuerySet.as_manager()

    class Meta:
        indexes = (
            models.Index(fields=["author", "-created_at"]),
            models.Index(fields=["created_at"], condition=Q(state="held"), name="cqa_held_posts"),
        )

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    def get_absolute_url(self) -> str:
        return address("forum:post", self.pk)

    @property
    def thread_url(self) -> str:
        return self.question.get_absolute_url() + ("" if self.kind == Kind.OPENING else f"#post-{self.pk}")


class Revision(models.Model):
    """A version of a post that has been edited, the current one included."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="revisions")
    version = models.PositiveIntegerField()
    editor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    title = models.TextField(default="")
    tags = models.TextField(default="")
    body = models.TextField()
    created_at = models.DateTimeField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["post", "version"], name="cqa_one_revision"),)

    def __str__(self) -> str:
        return f"{self.post_id} version {self.version}"


class Vote(models.Model):
    post = models.ForeignKey(Post, models.CASCADE, related_name="votes")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    value = models.SmallIntegerField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["post", "user"], name="cqa_one_vote"),)

    def __str__(self) -> str:
        return f"{self.value:+}"


class Upload(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, related_name="cqa_uploads")
    name = models.CharField(max_length=100)
    content_type = models.CharField(max_length=50)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return address("forum:upload", self.pk, self.name)

    @property
    def is_image(self) -> bool:
        return self.content_type.startswith("image/")

    @property
    def markdown(self) -> str:
        return f"{'!' if self.is_image else ''}[{self.name}]({self.get_absolute_url()})"
