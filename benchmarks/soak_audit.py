"""The soak's side in the database: its members and questions, and the audit afterwards."""

from collections import Counter

from django.core.management import call_command

from cqa_plugin.models import Answer, Mark
from cqa_site.accounts import tokens
from cqa_site.accounts.models import User
from cqa_site.forum import posting, voting
from cqa_site.forum.models import Kind, Post, Question, Tag, Vote
from cqa_site.notifications.models import Notification
from cqa_site.search.models import Document
from ml import toy
from ranking.models import ReplyLabel


def set_up(clients: int, questions: int) -> tuple[dict[str, str], list[int]]:
    """Each client's token by name, and the questions' ids."""
    call_command("migrate", verbosity=0)
    asker, title = User.objects.create_superuser("asker"), toy.ENGLISH.question.format("printer")
    members = [User.objects.create_user(f"client{number}", is_moderator=True) for number in range(clients)]
    asked = [posting.ask(asker, title, f"It worked {days} days ago.", ["printer"]).pk for days in range(questions)]
    return {member.username: tokens.create(member, "soak") for member in members}, asked


def is_idle() -> bool:
    return not Mark.objects.exists()


def problems(replies: dict[str, int], votes: dict[tuple[str, int], int], labels: dict[int, str]) -> list[str]:
    stored = list(Post.objects.filter(kind=Kind.REPLY))
    scores, reputations = Counter[int](), Counter[int | None]()
    authors = {post.pk: post.author_id for post in stored}
    for (_, reply), value in votes.items():
        scores[reply] += value
        reputations[authors.get(reply)] += voting.worth(Kind.REPLY, value)
    ids, rows = sorted(replies.values()), list(ReplyLabel.objects.select_related("decision", "answer"))
    cast = Vote.objects.values_list("user__username", "post", "value")
    holds = {
        "each reply is there once": sorted((post.body, post.pk) for post in stored) == sorted(replies.items()),
        "each vote stands": {(name, post): value for name, post, value in cast} == votes,
        "each review stands": {int(row.pk): row.confirmed for row in rows if row.decision} == labels,
        "no reply is pending": sorted(int(row.pk) for row in rows if row.is_scored) == ids,
        "the history has each reply's label": all(row.answer.label == row.label for row in rows),
        "the history has each score": all(each.votes == scores[int(each.pk)] for each in Answer.objects.all()),
        "scores match votes": all(post.score == scores[post.pk] for post in stored),
        "reputations match votes": all(user.reputation == reputations[user.pk] for user in User.objects.all()),
        "reply counts match": Counter(dict(Question.objects.values_list("pk", "reply_count")))
        == Counter(post.question_id for post in stored),
        "the tag's count matches": Tag.objects.get().uses == Question.objects.count(),
        "the asker was told once of each": sorted(Notification.objects.values_list("post", flat=True)) == ids,
        "each post can be found": Document.objects.count() == Post.objects.count(),
    }
    return [f"It is not so that {claim}." for claim, is_so in holds.items() if not is_so]
