from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from cqa_plugin.web import admin_page
from cqa_site.accounts.access import signed_in
from cqa_site.community import audit
from cqa_site.community.models import Community, Deed
from cqa_site.forum import uploads


class CommunityForm(forms.ModelForm):
    new_logo = forms.ImageField(label=_("Logo"), required=False)
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)
    field_order = ("name", "tagline", "new_logo", "remove_logo")

    class Meta:
        model = Community
        fields = (
            "name",
            "tagline",
            "members_only",
            "sign_up",
            "hold_links",
            "posts_per_hour",
            "posts_per_hour_when_new",
            "votes_per_hour",
            "votes_per_hour_when_new",
            "blocked_words",
            "blocked_domains",
        )


@admin_page
def site_settings(request: HttpRequest) -> HttpResponse:
    community, admin = Community.get(), signed_in(request)
    form = CommunityForm(request.POST or None, request.FILES or None, instance=community)
    if settings.CQA_PRIVATE:
        form.fields["members_only"].disabled = True
        form.fields["members_only"].help_text = _("CQA_PRIVATE keeps this site members-only.")
    if not community.logo:
        del form.fields["remove_logo"]
    if form.is_valid():
        try:
            with transaction.atomic():
                if form.cleaned_data["new_logo"]:
                    community.logo = uploads.store(admin, form.cleaned_data["new_logo"]).get_absolute_url()
                elif form.cleaned_data.get("remove_logo"):
                    community.logo = ""
                form.save()
                audit.record(admin, Deed.SETTINGS, changed=" ".join(form.changed_data))
        except ValidationError as refusal:
            form.add_error("new_logo", refusal)
        else:
            messages.success(request, _("Saved."))
            return redirect("community:settings")
    return render(request, "community/settings.html", {"form": form})


@login_not_required
def language(request: HttpRequest) -> HttpResponse:
    return render(request, "community/language.html")


@login_not_required
def robots(_request: HttpRequest) -> HttpResponse:
    rule = (
        "Disallow: /" if Community.get().is_private else f"Disallow: /search\nSitemap: {settings.CQA_URL}/sitemap.xml"
    )
    return HttpResponse(f"User-agent: *\n{rule}\n", content_type="text/plain")


@login_not_required
def healthz(_request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok", content_type="text/plain")
