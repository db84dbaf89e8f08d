from django.urls import path, re_path

from cqa_site.exchange import views

app_name = "exchange"
urlpatterns = [
    path("admin/import/", views.imports, name="imports"),
    path("admin/import/merge/", views.merge, name="merge"),
    path("admin/labels.csv", views.labels, name="labels"),
    re_path(r"^(?:questions/[0-9]|a/[0-9]|t/)", views.old_address, name="old-address"),
]
