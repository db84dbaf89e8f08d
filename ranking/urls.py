from django.urls import path

from ranking import views

app_name = "cqa_ranking"
urlpatterns = [
    path("review/", views.review, {"template": "ranking/review.html"}, name="review"),
    path("review/bulk/", views.review, {"template": "ranking/bulk.html"}, name="bulk"),
    path("review/bulk/save/", views.decide_many, name="decide-many"),
    path("labels/settings/", views.policy, name="policy"),
    path("labels/thread/<str:thread_id>/", views.labels, name="labels"),
    path("labels/<str:reply_id>/decide/", views.decide, name="decide"),
    path("labels/<str:reply_id>/undo/", views.undo, name="undo"),
    path("labels/<str:reply_id>/skip/", views.skip, name="skip"),
    path("labels/<str:reply_id>/dispute/", views.dispute, name="dispute"),
]
