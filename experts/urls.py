from django.urls import path

from experts import views

app_name = "cqa_experts"
urlpatterns = [
    path("for-you/", views.questions_for_you, name="for-you"),
    path("invitations/preferences/", views.preferences, name="preferences"),
    path("invitations/overview/", views.overview, name="overview"),
    path("invitations/thread/<str:thread_id>/", views.box, name="box"),
    path("invitations/thread/<str:thread_id>/invite/", views.invite, name="invite"),
    path("invitations/thread/<str:thread_id>/decline/", views.decline, name="decline"),
]
