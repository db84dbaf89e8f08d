from django.contrib.auth.decorators import login_not_required
from django.urls import include, path

from cqa_site.api.metrics import Metrics

handler400 = "cqa_site.community.failures.bad_request"
handler500 = "cqa_site.community.failures.server_error"
urlpatterns = [
    path("", include("cqa_site.forum.urls")),
    path("", include("cqa_site.search.urls")),
    path("", include("cqa_site.accounts.urls")),
    path("", include("cqa_site.notifications.urls")),
    path("", include("cqa_site.moderation.urls")),
    path("", include("cqa_site.community.urls")),
    path("", include("cqa_site.exchange.urls")),
    path("", include("ranking.urls")),
    path("", include("experts.urls")),
    path("admin/", include("cqa_plugin.urls")),
    path("accounts/", include("allauth.urls")),
    path("api/", include("cqa_site.api.urls")),
    path("metrics", login_not_required(Metrics.as_view()), name="metrics"),
    path("language/", include("django.conf.urls.i18n")),
]
