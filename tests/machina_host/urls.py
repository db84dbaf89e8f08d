from django.urls import include, path
from machina import urls as machina_urls

urlpatterns = [
    path("community/", include("cqa_machina.urls")),
    path("community/", include(machina_urls)),
]
