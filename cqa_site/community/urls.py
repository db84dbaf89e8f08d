from django.urls import path

from cqa_site.community import views

app_name = "community"
urlpatterns = [
    path("admin/settings/", views.site_settings, name="settings"),
    path("language/", views.language, name="language"),
    path("robots.txt", views.robots, name="robots"),
    path("healthz", views.healthz, name="healthz"),
]
