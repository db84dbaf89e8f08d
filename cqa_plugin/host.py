"""The one interface through which labels and invitees reach a forum. All ids are strings."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

from ml.records import Thread

Viewer = Any  # the host's user model, or AnonymousUser


@dataclass(frozen=True)
class Member:
    id: str
    name: str
    url: str = ""
    reachable: bool = True  # False for an imported author who has never signed in
    barred: bool = False  # suspended or deactivated
    is_new: bool = False


class Host(ABC):
    """Beside implementing this, a host calls `cqa_plugin.changes.threads_changed` whenever a thread changes."""

    @abstractmethod
    def thread_ids(self) -> Iterable[str]:
        """Every thread that `load_threads` would return."""

    @abstractmethod
    def load_threads(self, ids: Collection[str]) -> list[Thread]:
        """Without deleted or unapproved threads and replies. Reply ids are unique across the forum."""

    @abstractmethod
    def members(self, ids: Collection[str]) -> Mapping[str, Member]: ...

    @abstractmethod
    def member_named(self, name: str) -> str | None: ...

    @abstractmethod
    def visible_scopes(self, user: Viewer) -> Collection[str]: ...

    @abstractmethod
    def moderated_scopes(self, user: Viewer) -> Collection[str]: ...

    @abstractmethod
    def who_can_see(self, member_ids: Collection[str], scope: str) -> Collection[str]: ...

    @abstractmethod
    def thread_url(self, thread_id: str) -> str: ...

    @abstractmethod
    def reply_url(self, thread_id: str, reply_id: str) -> str: ...

    @abstractmethod
    def notify_invited(self, member_id: str, thread_id: str, sender_id: str, text: str) -> None:
        """Tell a member, in the words of `text` or the host's own. Send mail only once the transaction commits."""

    def member_id(self, user: Viewer) -> str | None:
        return str(user.pk) if user.is_authenticated else None

    def is_admin(self, user: Viewer) -> bool:
        return bool(user.is_active and user.is_superuser)

    def followers(self, tags: Collection[str]) -> Mapping[str, Collection[str]]:
        """Members who follow any of the tags, each with all the tags they follow."""
        return {}

    def followed_tags(self, member_id: str) -> Collection[str]:
        return ()


def get_host() -> Host:
    host: Host = import_string(settings.CQA_HOST)()
    return host
