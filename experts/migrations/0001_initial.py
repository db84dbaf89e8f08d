import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("cqa_plugin", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="InvitationPolicy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "per_question",
                    models.PositiveSmallIntegerField(default=10, verbose_name="Invitations to one question"),
                ),
                (
                    "per_day",
                    models.PositiveSmallIntegerField(default=20, verbose_name="Invitations a day from one member"),
                ),
                (
                    "per_day_when_new",
                    models.PositiveSmallIntegerField(default=5, verbose_name="Invitations a day from a new member"),
                ),
                (
                    "automatic_after_hours",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Leave empty to send no automatic invitations.",
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(336)],
                        verbose_name="Invite automatically when a question has no Good reply after this many hours",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Preferences",
            fields=[
                ("member", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("opted_out", models.BooleanField(default=False, verbose_name="Never suggest or invite me")),
                ("paused_until", models.DateField(blank=True, null=True, verbose_name="Pause invitations until")),
                (
                    "per_week",
                    models.PositiveSmallIntegerField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="Invitations a week, at most",
                    ),
                ),
                ("muted_tags", models.JSONField(blank=True, default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Shortlist",
            fields=[
                (
                    "thread",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="cqa_shortlist",
                        serialize=False,
                        to="cqa_plugin.knownthread",
                    ),
                ),
                ("ranked_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("model_version", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Candidate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("member", models.CharField(db_index=True, max_length=64)),
                ("rank", models.PositiveSmallIntegerField()),
                ("similar_threads", models.JSONField(default=list)),
                (
                    "shortlist",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="candidates",
                        to="cqa_experts.shortlist",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("member", models.CharField(max_length=64)),
                ("sender", models.CharField(default="", max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("answered", "Answered"),
                            ("declined", "Declined"),
                            ("ignored", "Ignored"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="open",
                        max_length=9,
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cqa_invitations",
                        to="cqa_plugin.knownthread",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["member", "created_at"], name="cqa_experts_member_a567ca_idx"),
                    models.Index(fields=["sender", "created_at"], name="cqa_experts_sender_a9ae34_idx"),
                    models.Index(fields=["outcome", "created_at"], name="cqa_experts_outcome_196269_idx"),
                ],
                "constraints": [models.UniqueConstraint(fields=("thread", "member"), name="cqa_one_invitation")],
            },
        ),
    ]
