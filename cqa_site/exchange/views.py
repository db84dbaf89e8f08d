from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from cqa_plugin.models import UNFINISHED
from cqa_plugin.web import action, admin_page, cleaned
from cqa_site.accounts.access import signed_in
from cqa_site.exchange import claims, exporter, jobs, old_addresses
from cqa_site.exchange.models import ImportJob, Origin
from cqa_site.forum.access import get_post


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Forum file"),
        help_text=_("A Stack Exchange dump, Discourse topics in a .zip, SemEval XML, CSV, or this site's own .jsonl."),
    )
    site_url = forms.URLField(
        label=_("The old forum's address"),
        required=False,
        assume_scheme="https",
        help_text=_("With it, posts link to their originals, and links between threads are moved here."),
    )


class MergeForm(forms.Form):
    imported = forms.CharField(label=_("Imported author"))
    member = forms.CharField(label=_("Member"))


@admin_page
def imports(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        jobs.submit(signed_in(request), **form.cleaned_data)
        return redirect("exchange:imports")
    latest = list(ImportJob.objects.order_by("-pk")[:10])
    is_busy = any(job.status in UNFINISHED for job in latest)
    context = {"form": form, "merge_form": MergeForm(), "jobs": latest, "is_busy": is_busy}
    return render(request, "exchange/imports.html", context)


@admin_page
@action
def merge(request: HttpRequest) -> None:
    claims.merge(signed_in(request), **cleaned(MergeForm(request.POST)))
    messages.success(request, _("Saved."))


@admin_page
def labels(_request: HttpRequest) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="labels.csv"'}
    response = HttpResponse("\ufeff", content_type="text/csv; charset=utf-8", headers=headers)  # the mark is for Excel
    exporter.write_labels(response)  # type: ignore[arg-type]
    return response


def old_address(request: HttpRequest) -> HttpResponse:
    origin = old_addresses.find(Origin.objects.all(), request.path_info)
    if not origin:
        raise Http404
    return redirect(get_post(request.user, origin.pk).thread_url, permanent=True)
