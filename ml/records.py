"""The one record that file readers and host forums yield, and that models and the importer consume."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, get_args

Label = Literal["good", "potential", "bad"]
LABELS: tuple[Label, ...] = get_args(Label)
Format = Literal["markdown", "html", "text"]


@dataclass(kw_only=True)
class Post:
    id: str
    body: str = ""
    format: Format = "markdown"
    author: str | None = None
    author_name: str | None = None
    created_at: datetime | None = None
    score: int = 0
    url: str | None = None  # where it was first published: a whole address, or a path on its forum
    licence: str | None = None

    def __post_init__(self) -> None:
        if self.created_at and not self.created_at.tzinfo:
            self.created_at = self.created_at.replace(tzinfo=UTC)


@dataclass(kw_only=True)
class Reply(Post):
    accepted: bool = False
    label: Label | None = None
    reply_to: str | None = None
    comments: list[Post] = field(default_factory=list)


@dataclass(kw_only=True)
class Thread(Post):
    """A question with its replies in posted order."""

    title: str
    tags: list[str] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    comments: list[Post] = field(default_factory=list)
    scope: str = ""  # who may see it, in the host's terms: a sub-forum, say
    discussion: bool = False  # has no answer to find, so no labels and no invitations
    closed: bool = False  # takes no more replies
    duplicate_of: str | None = None  # another thread's id

    @property
    def commentable(self) -> "list[Thread | Reply]":
        return [self, *self.replies]

    def is_by_asker(self, post: Post) -> bool:
        return post.author is not None and post.author == self.author
