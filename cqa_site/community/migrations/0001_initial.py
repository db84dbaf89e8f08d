import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Community",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(default="Questions", max_length=60, verbose_name="Site name")),
                ("tagline", models.CharField(blank=True, default="", max_length=200, verbose_name="Tagline")),
                ("logo", models.CharField(blank=True, default="", max_length=100)),
                (
                    "members_only",
                    models.BooleanField(
                        default=False, verbose_name="Members only: nothing can be read without signing in"
                    ),
                ),
                (
                    "sign_up",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "Open to anyone on a public site, by invitation on a members-only one"),
                            ("open", "Open to anyone"),
                            ("invitation", "By invitation"),
                            ("closed", "Closed"),
                        ],
                        default="",
                        max_length=10,
                        verbose_name="Sign-up",
                    ),
                ),
                (
                    "hold_links",
                    models.BooleanField(default=True, verbose_name="New members' posts with links wait for approval"),
                ),
                (
                    "posts_per_hour",
                    models.PositiveSmallIntegerField(default=120, verbose_name="Posts and edits an hour"),
                ),
                (
                    "posts_per_hour_when_new",
                    models.PositiveSmallIntegerField(
                        default=30, verbose_name="Posts and edits an hour, for a new member"
                    ),
                ),
                (
                    "votes_per_hour",
                    models.PositiveSmallIntegerField(default=200, verbose_name="Votes and flags an hour"),
                ),
                (
                    "votes_per_hour_when_new",
                    models.PositiveSmallIntegerField(
                        default=40, verbose_name="Votes and flags an hour, for a new member"
                    ),
                ),
                (
                    "blocked_words",
                    models.TextField(
                        blank=True, default="", help_text="One word or phrase a line.", verbose_name="Blocked words"
                    ),
                ),
                (
                    "blocked_domains",
                    models.TextField(
                        blank=True,
                        default="",
                        help_text="One a line. Applies to links and to e-mail addresses.",
                        verbose_name="Blocked domains",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "deed",
                    models.CharField(
                        choices=[
                            ("edit", "edited a post"),
                            ("delete", "deleted a post"),
                            ("restore", "restored a post"),
                            ("approve", "approved a post"),
                            ("dismiss", "dismissed flags"),
                            ("question", "changed a question's state"),
                            ("to_comment", "turned a reply into a comment"),
                            ("to_question", "turned a reply into a question"),
                            ("suspend", "changed a suspension"),
                            ("spammer", "removed a spammer"),
                            ("tag", "changed a tag"),
                            ("member", "changed an account"),
                            ("settings", "changed the site's settings"),
                        ],
                        max_length=20,
                    ),
                ),
                ("url", models.TextField(default="")),
                ("detail", models.TextField(default="")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Quota",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("action", models.CharField(max_length=10)),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
                ("used", models.PositiveIntegerField(default=0)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("user", "action"), name="cqa_one_quota")],
            },
        ),
    ]
