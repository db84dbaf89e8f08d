"""Images, which are decoded and written anew, and attachments, which are only ever downloaded."""

import re
from functools import partial
from io import BytesIO
from pathlib import PurePath
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.text import slugify
from django.utils.translation import gettext as _
from PIL import Image, ImageOps, ImageSequence

from cqa_site.accounts.access import require_writer
from cqa_site.accounts.models import User
from cqa_site.community.limits import spend
from cqa_site.community.models import Community
from cqa_site.forum.models import Post, Upload

MOST_MEGABYTES = 10
MOST_MEGAPIXELS = 60  # over all frames
LONGEST_SIDE = 2560
IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
ATTACHMENTS = (".pdf", ".txt", ".log", ".md", ".csv", ".json", ".yaml", ".yml", ".patch", ".diff", ".zip", ".gz")
ADDRESS = re.compile(r"/uploads/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/")


def store(owner: User, file: "File[Any]") -> Upload:
    require_writer(owner)
    with transaction.atomic():
        spend(owner, "posts")
    return keep(file, owner)


def keep(file: "File[Any]", owner: User | None = None) -> Upload:
    name = PurePath(file.name or "")
    suffix = name.suffix.lower()
    if suffix not in IMAGES + ATTACHMENTS:
        raise ValidationError(
            _("Only these kinds of file can be added: %(kinds)s") % {"kinds": " ".join(IMAGES + ATTACHMENTS)}
        )
    if file.size > MOST_MEGABYTES << 20:
        raise ValidationError(_("A file can be %(most)d MB at most.") % {"most": MOST_MEGABYTES})
    content_type = "application/octet-stream"
    if suffix in IMAGES:
        file, suffix, content_type = ContentFile(_redrawn(file)), ".webp", "image/webp"
    upload = Upload(
        owner=owner, name=(slugify(name.stem, allow_unicode=True)[:80] or "file") + suffix, content_type=content_type
    )
    default_storage.save(str(upload.pk), file)
    upload.save()
    return upload


def used_by(posts: QuerySet[Post]) -> set[str]:
    return {
        key
        for body in posts.filter(body__contains="/uploads/").values_list("body", flat=True)
        for key in ADDRESS.findall(body)
    }


def is_the_logo() -> Q:
    return Q(pk__in=ADDRESS.findall(Community.get().logo))


def delete_all(uploads: QuerySet[Upload]) -> None:
    keys = [str(upload.pk) for upload in uploads]
    Upload.objects.filter(pk__in=keys).delete()
    for key in keys:
        transaction.on_commit(partial(default_storage.delete, key))


def _redrawn(file: "File[Any]") -> bytes:
    """Only the pixels survive: no location, and nothing hidden behind the picture."""
    too_large = ValidationError(_("An image can have %(most)d megapixels at most.") % {"most": MOST_MEGAPIXELS})
    try:
        with Image.open(file, formats=["PNG", "JPEG", "GIF", "WEBP"]) as image:
            count = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)  # a phone's photo with extra layers
            if image.width * image.height * count > MOST_MEGAPIXELS * 1_000_000:
                raise too_large
            frames = [ImageOps.exif_transpose(ImageSequence.Iterator(image)[at]).convert("RGBA") for at in range(count)]
            for frame in frames:
                frame.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            out, durations = BytesIO(), [frame.info.get("duration", 100) for frame in frames]
            is_drawing = image.format == "PNG"
            frames[0].save(
                out, "WEBP", save_all=True, append_images=frames[1:], duration=durations, lossless=is_drawing, method=1
            )
            return out.getvalue()
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError, EOFError, IndexError) as error:
        raise ValidationError(_("That file is not a PNG, JPEG, GIF or WebP image, or it is damaged.")) from error
