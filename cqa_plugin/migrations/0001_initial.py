import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="AbilityState",
            fields=[
                ("kind", models.CharField(max_length=16, primary_key=True, serialize=False)),
                ("problem", models.TextField(default="")),
                ("last_version", models.PositiveIntegerField(default=0)),
                ("needs_rescoring", models.BooleanField(default=False)),
                ("live_results", models.PositiveBigIntegerField(default=0)),
                ("live_seconds", models.FloatField(default=0)),
                ("retrain_every_days", models.PositiveSmallIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="KnownThread",
            fields=[
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("scope", models.CharField(default="", max_length=64)),
                ("title", models.TextField(default="")),
                ("excerpt", models.TextField(default="")),
                ("tag_lines", models.TextField(default="")),
                ("asker", models.CharField(default="", max_length=64)),
                ("asked_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("active_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("solved", models.BooleanField(default=False)),
                ("closed", models.BooleanField(default=False)),
                ("discussion", models.BooleanField(default=False)),
                ("is_gone", models.BooleanField(default=True)),
                ("digest", models.CharField(default="", max_length=32)),
                ("changed_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=16)),
                ("number", models.PositiveIntegerField()),
                ("folder", models.CharField(max_length=100)),
                ("manifest", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("promoted_at", models.DateTimeField(null=True)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("kind", "number"), name="cqa_one_version")],
            },
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("author", models.CharField(default="", max_length=64)),
                ("created_at", models.DateTimeField()),
                ("position", models.PositiveIntegerField()),
                ("excerpt", models.TextField()),
                ("digest", models.CharField(max_length=32)),
                ("votes", models.IntegerField(default=0)),
                ("accepted", models.BooleanField(default=False)),
                (
                    "label",
                    models.CharField(
                        choices=[("good", "Good"), ("potential", "Potential"), ("bad", "Bad")], default="", max_length=9
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="cqa_plugin.knownthread"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["author", "created_at"], name="cqa_plugin__author_ff97fd_idx")],
            },
        ),
        migrations.CreateModel(
            name="Mark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=16)),
                ("priority", models.SmallIntegerField(choices=[(0, "Live"), (1, "Bulk")])),
                ("active_at", models.DateTimeField()),
                ("marked_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("lease", models.UUIDField(null=True)),
                ("free_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.PositiveIntegerField(default=0)),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="marks", to="cqa_plugin.knownthread"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["kind", "priority", "-active_at"], name="cqa_plugin__kind_e444e3_idx")
                ],
                "constraints": [models.UniqueConstraint(fields=("kind", "thread"), name="cqa_one_mark")],
            },
        ),
        migrations.CreateModel(
            name="TrainingRun",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=16)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("succeeded", "Succeeded"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=9,
                    ),
                ),
                ("options", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("heartbeat_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                ("attempt", models.PositiveSmallIntegerField(default=0)),
                ("device", models.CharField(default="", max_length=100)),
                ("progress", models.FloatField(default=0)),
                ("seconds_left", models.FloatField(null=True)),
                ("losses", models.JSONField(default=list)),
                ("log", models.TextField(default="")),
                ("error", models.TextField(default="")),
                ("comparison", models.JSONField(null=True)),
                (
                    "version",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="run",
                        to="cqa_plugin.modelversion",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("status__in", ("queued", "running"))), fields=("kind",), name="cqa_one_run"
                    )
                ],
            },
        ),
    ]
