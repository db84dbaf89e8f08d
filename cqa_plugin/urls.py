from django.urls import path

from cqa_plugin import views

app_name = "cqa_plugin"
urlpatterns = [
    path("", views.models_page, name="models"),
    path("models/<slug:kind>/status/", views.status, name="status"),
    path("models/<slug:kind>/retrain/", views.retrain, name="retrain"),
    path("models/<slug:kind>/schedule/", views.schedule, name="schedule"),
    path("runs/<int:run_id>/", views.run_page, name="run"),
    path("runs/<int:run_id>/cancel/", views.cancel, name="cancel"),
    *(
        path(f"versions/<int:version_id>/{verb}/", views.change_version, {"verb": verb}, name=verb)
        for verb in views.VERSION_ACTIONS
    ),
]
