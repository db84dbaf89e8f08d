"""The orders in which questions are listed."""

from django.utils.translation import gettext_lazy as _

from cqa_site.forum.models import QuestionQuerySet

TABS = {"newest": _("Newest"), "active": _("Active"), "votes": _("Most voted"), "unanswered": _("No Good reply yet")}
ORDERS = {"active": "-active_at", "votes": "-score"}


def in_order(questions: QuestionQuerySet, tab: str) -> QuestionQuerySet:
    if tab == "unanswered":
        questions = questions.wanting_an_answer()
    return questions.order_by("-is_pinned", ORDERS.get(tab, "-created_at"), "-id")
