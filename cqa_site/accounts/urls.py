from django.urls import path

from cqa_site.accounts import admin_views, views

app_name = "accounts"
urlpatterns = [
    path("setup/<str:token>/", views.setup, name="setup"),
    path("demo/<str:token>/", views.demo, name="demo"),
    path("join/<str:secret>/", views.join, name="join"),
    path("settings/", views.preferences, name="preferences"),
    path("settings/tokens/", views.create_token, name="create-token"),
    path("settings/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("settings/export/", views.export, name="export"),
    path("settings/leave/", views.leave, name="leave"),
    path("admin/members/", admin_views.members, name="members"),
    path("admin/members/invite/", admin_views.invite, name="invite"),
    path("admin/members/<int:user_id>/", admin_views.change_account, name="change"),
    path("admin/members/<int:user_id>/password-link/", admin_views.password_link, name="password-link"),
]
