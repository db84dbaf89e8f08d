from django.contrib.sitemaps import views as sitemaps
from django.urls import path

from cqa_site.forum import editing, following, tags, voting
from cqa_site.forum.discovery import QuestionFeed, QuestionSitemap
from cqa_site.forum.views import buttons, files, lists, threads, writing

SITEMAPS = {"sitemaps": {"questions": QuestionSitemap}}

app_name = "forum"
urlpatterns = [
    path("", lists.questions, name="list"),
    path("bookmarks/", lists.bookmarks, name="bookmarks"),
    path("u/<str:username>/", lists.profile, name="profile"),
    path("tags/", lists.all_tags, name="tags"),
    path("tags/complete/", lists.complete_tags, name="complete-tags"),
    path("tags/<int:key>/follow/", buttons.switch, {"write": following.follow_tag}, name="follow-tag"),
    path("tags/<int:key>/discussion/", buttons.switch, {"write": tags.set_discussion}, name="tag-discussion"),
    path("tags/<int:tag_id>/feed/", QuestionFeed(), name="tag-feed"),
    path("tag/<int:tag_id>/<str:slug>", lists.tagged, name="tag"),
    path("ask/", writing.ask, name="ask"),
    path("preview/", writing.preview, name="preview"),
    path("q/<int:question_id>/", threads.thread, name="thread-by-id"),
    path("q/<int:question_id>/<str:slug>", threads.thread, name="thread"),
    path("questions/<int:question_id>/reply/", writing.reply, name="reply"),
    path("questions/<int:key>/follow/", buttons.switch, {"write": following.follow_question}, name="follow"),
    path("questions/<int:key>/bookmark/", buttons.switch, {"write": following.bookmark}, name="bookmark"),
    path("p/<int:post_id>/", threads.permalink, name="post"),
    path("p/<int:post_id>/history/", threads.history, name="history"),
    path("p/<int:post_id>/comment/", writing.comment, name="comment"),
    path("p/<int:post_id>/edit/", writing.edit, name="edit"),
    path("p/<int:post_id>/vote/", buttons.vote, name="vote"),
    path("p/<int:key>/accept/", buttons.switch, {"write": voting.accept}, name="accept"),
    path("p/<int:key>/delete/", buttons.press, {"write": editing.delete}, name="delete"),
    path("p/<int:key>/restore/", buttons.press, {"write": editing.restore}, name="restore"),
    path("uploads/", files.receive, name="receive"),
    path("uploads/<uuid:key>/<str:name>", files.serve, name="upload"),
    path("feed/", QuestionFeed(), name="feed"),
    path("sitemap.xml", sitemaps.index, {**SITEMAPS, "sitemap_url_name": "forum:sitemap-part"}, name="sitemap"),
    path("sitemap-<str:section>.xml", sitemaps.sitemap, SITEMAPS, name="sitemap-part"),
]
