from functools import cached_property
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template import Context
from django.urls import reverse
from machina.core.loading import get_class

from cqa_machina.host import Topic
from cqa_plugin.access import get_thread
from cqa_plugin.models import KnownThread
from ranking.display import TABS
from ranking.templatetags.cqa_ranking import in_order

MachinaTopicView: Any = get_class("forum_conversation.views", "TopicView")


class TopicView(MachinaTopicView):
    template_name = "cqa_machina/topic.html"

    @cached_property
    def known(self) -> KnownThread | None:
        return KnownThread.objects.filter(pk=self.get_topic().pk, is_gone=False).first()

    @cached_property
    def tab(self) -> str:
        """Kept in the session, since machina's page links drop the query."""
        if self.request.GET.get("tab") in TABS:
            self.request.session["cqa_tab"] = self.request.GET["tab"]
        return str(self.request.session.get("cqa_tab", "best"))

    def get_queryset(self) -> list[Any]:
        posts = list(super().get_queryset())
        replies = in_order(Context({"request": self.request}), self.known, posts[1:], self.tab)
        for post, label in replies:
            post.cqa_label = label
        return posts[:1] + [post for post, _label in replies]

    def paginate_queryset(self, posts: list[Any], size: int) -> Any:
        """Machina works out a permalink's page from the posted order."""
        for place, post in enumerate(posts):
            if str(post.pk) == self.request.GET.get("post"):
                self.kwargs["page"] = place // size + 1
        return super().paginate_queryset(posts, size)

    def get_context_data(self, **values: Any) -> dict[str, Any]:
        ours = {"cqa_thread": self.known, "cqa_tab": self.tab, "cqa_tabs": TABS.items()}
        return dict(super().get_context_data(**values), **ours)


def permalink(request: HttpRequest, topic_id: int, post_id: int | None = None) -> HttpResponse:
    get_thread(request.user, str(topic_id))  # the address holds the title
    topic = get_object_or_404(Topic, pk=topic_id)
    address = reverse("forum_conversation:topic", args=[topic.forum.slug, topic.forum.pk, topic.slug, topic.pk])
    return redirect(address + (f"?post={post_id}#{post_id}" if post_id else ""))
