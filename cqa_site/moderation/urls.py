from django.urls import path

from cqa_site.forum.views.buttons import press
from cqa_site.moderation import flags, members, threads, views

app_name = "moderation"
urlpatterns = [
    path("review/flags/", views.queue, name="queue"),
    path("review/log/", views.audit_log, name="log"),
    path("p/<int:key>/flag/", views.flag, name="flag"),
    path("p/<int:key>/dismiss/", press, {"write": flags.dismiss}, name="dismiss"),
    path("p/<int:key>/approve/", press, {"write": flags.approve}, name="approve"),
    path("p/<int:key>/to-comment/", press, {"write": threads.to_comment}, name="to-comment"),
    path("p/<int:key>/to-question/", views.to_question, name="to-question"),
    path("questions/<int:key>/state/", views.switches, name="switches"),
    path("questions/<int:key>/duplicate/", views.duplicate, name="duplicate"),
    path("members/<int:key>/suspend/", views.suspend, name="suspend"),
    path("members/<int:key>/remove/", press, {"write": members.remove_spammer}, name="remove-spammer"),
    path("tags/<int:key>/merge/", views.merge, name="merge"),
]
