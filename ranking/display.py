"""What a viewer sees of a thread's labels, and in what order its replies stand."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from cqa_plugin.access import moderates
from cqa_plugin.host import Viewer, get_host
from cqa_plugin.models import KnownThread, Label
from cqa_plugin.prepared import prepared
from ranking.models import Audience, LabelPolicy, ReplyLabel

VOTE_WORTH = 0.5  # scores span a few units, so a handful of votes outweighs the model
TABS = {"best": _("Best"), "oldest": _("Oldest"), "votes": _("Votes")}
PUBLIC_NAMES = {"good": _("Good answer"), "potential": _("Potentially useful"), "bad": _("Not an answer")}


class Section(IntEnum):
    ACCEPTED = 0
    GOOD = 1
    POTENTIAL = 2
    DISCUSSION = 3
    UNLABELLED = 4


SECTIONS = {"good": Section.GOOD, "potential": Section.POTENTIAL, "bad": Section.DISCUSSION, "": Section.UNLABELLED}
HEADINGS = {Section.DISCUSSION: _("Discussion"), Section.UNLABELLED: _("Not sorted yet")}


@dataclass
class Shown:
    """One reply, as one viewer may know it."""

    row: ReplyLabel
    thread: KnownThread
    audience: str
    for_moderator: bool
    for_author: bool
    heading: str = ""  # set on the first reply of a named section

    @property
    def id(self) -> str:
        return str(self.row.pk)

    @property
    def sees_labels(self) -> bool:
        return not self.thread.discussion and (self.for_moderator or self.audience != Audience.MODERATORS)

    @property
    def label(self) -> str | None:
        is_public = self.row.label != Label.BAD or self.row.confirmed or self.audience == Audience.EVERYONE
        return self.row.label or None if self.sees_labels and (is_public or self.for_moderator) else None

    @property
    def name(self) -> str:
        return str(PUBLIC_NAMES.get(self.label or "", ""))

    @property
    def source(self) -> str:
        if self.thread.discussion:
            return "abstained"
        if self.row.confirmed:
            return "moderator"
        return "model" if self.row.suggested else "abstained" if self.row.is_scored else "pending"

    @property
    def is_folded(self) -> bool:
        return self.sees_labels and self.row.confirmed == Label.BAD and not self.row.answer.accepted

    @property
    def can_dispute(self) -> bool:
        is_wanting = self.row.label in (Label.POTENTIAL, Label.BAD)
        return (
            self.for_author and self.sees_labels and is_wanting and self.row.disputed_digest != self.row.answer.digest
        )

    @property
    def section(self) -> Section:
        return Section.ACCEPTED if self.row.answer.accepted else SECTIONS[self.row.label]

    @property
    def merit(self) -> float:
        is_ranked = self.section in (Section.GOOD, Section.POTENTIAL)
        model = self.row.score if self.row.suggested else 0
        return model + VOTE_WORTH * self.row.answer.votes if is_ranked else 0


def arrange(thread: KnownThread, viewer: Viewer, tab: str = "best") -> list[Shown]:
    """The thread's replies in the order of one of the `TABS`."""
    shown = _as_shown(_rows_in(thread.id), thread, viewer)
    if tab == "votes":
        shown.sort(key=lambda reply: -reply.row.answer.votes)
    elif tab == "best" and not thread.discussion:
        shown.sort(key=lambda reply: (reply.section, -reply.merit))
        if any(reply.row.label for reply in shown):  # without labels there are no sections, only the posted order
            for section, replies in groupby(shown, lambda reply: reply.section):
                first = next(replies)
                first.heading = str(HEADINGS.get(section, "")) if first.sees_labels else ""
    return shown


def one_reply(thread: KnownThread, viewer: Viewer, reply_id: str) -> Shown | None:
    return next(iter(_as_shown(_rows().filter(pk=reply_id, answer__thread=thread), thread, viewer)), None)


def _as_shown(rows: Iterable[ReplyLabel], thread: KnownThread, viewer: Viewer) -> list[Shown]:
    audience, member = LabelPolicy.get().audience, get_host().member_id(viewer)
    for_moderator = moderates(viewer, thread)
    return [Shown(row, thread, audience, for_moderator, row.answer.author == member) for row in rows]


def _rows() -> QuerySet[ReplyLabel]:
    return ReplyLabel.objects.select_related("answer", "decision").defer("answer__excerpt", "decision__text")


@prepared
def _rows_in(thread_id: str) -> QuerySet[ReplyLabel]:
    return _rows().filter(answer__thread=thread_id).order_by("answer__position")
