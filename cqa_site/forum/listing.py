"""The orders in which questions are listed."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from cqa_site.forum.models import QuestionQuerySet

TABS = {"newest": _("Newest"), "active": _("Active"), "votes": _("Most voted"), "unanswered": _("No Good reply yet")}
ORDERS = {"active": "active_at", "votes": "score"}


def in_order(questions: QuestionQuerySet, tab: str) -> QuerySet[Any]:
    """The public ones, each as its id and what it is sorted by."""
    if tab == "unanswered":
        questions = questions.wanting_an_answer()
    keys = ["is_pinned", ORDERS.get(tab, "created_at"), "id"]
    return questions.public().order_by(*(f"-{key}" for key in keys)).values_list(*keys, named=True)
