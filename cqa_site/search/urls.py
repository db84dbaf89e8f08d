from django.urls import path

from cqa_site.search import views

app_name = "search"
urlpatterns = [
    path("search", views.search, name="results"),
    path("search/similar/", views.similar, name="similar"),
]
