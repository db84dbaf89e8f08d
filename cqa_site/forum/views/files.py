"""Receiving and serving uploads. They pass through Django so that a members-only site covers them."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.http import FileResponse, HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from cqa_site.accounts.access import signed_in
from cqa_site.forum import uploads
from cqa_site.forum.models import Upload


@require_POST
@login_required
def receive(request: HttpRequest) -> JsonResponse:
    files = request.FILES.getlist("file")
    if not files:
        return JsonResponse({"detail": _("No file was sent.")}, status=400)
    try:
        upload = uploads.store(signed_in(request), files[0])
    except ValidationError as refusal:
        return JsonResponse({"detail": " ".join(refusal.messages)}, status=400)
    return JsonResponse({"markdown": upload.markdown})


@cache_control(private=True, max_age=86_400)
def serve(_request: HttpRequest, key: UUID, name: str) -> HttpResponseBase:
    upload = get_object_or_404(Upload, pk=key, name=name)
    file = default_storage.open(str(upload.pk))
    return FileResponse(file, content_type=upload.content_type, as_attachment=not upload.is_image, filename=name)
