"""Include these just before machina's own, under the same prefix."""

from django.urls import include, path

from cqa_machina import views

topics = [
    path("forum/<str:forum_slug>-<int:forum_pk>/topic/<str:slug>-<int:pk>/", views.TopicView.as_view()),
    path("topic/<int:topic_id>/", views.permalink, name="topic"),
    path("topic/<int:topic_id>/<int:post_id>/", views.permalink, name="post"),
]
urlpatterns = [
    path("", include((topics, "cqa_machina"))),
    path("", include("ranking.urls")),
    path("", include("experts.urls")),
    path("models/", include("cqa_plugin.urls")),
]
