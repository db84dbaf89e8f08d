from celery import shared_task
from django.core.management import call_command

from cqa_site import database


@shared_task
def tidy_up() -> None:
    call_command("clearsessions")
    database.refresh_statistics()
