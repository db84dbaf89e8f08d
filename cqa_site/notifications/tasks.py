from celery import shared_task

from cqa_site.notifications import mail


@shared_task
def send_mail() -> str:
    return f"Sent {mail.send_due()} messages."
