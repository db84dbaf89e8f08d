import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import ranking.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("cqa_plugin", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="LabelPolicy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "audience",
                    models.CharField(
                        choices=[
                            ("moderators", "Only moderators see labels"),
                            ("helpful", "Members see Good and Potential; only moderators see a suggested Bad"),
                            ("everyone", "Everyone sees all three labels"),
                        ],
                        default="helpful",
                        max_length=10,
                        verbose_name="Who sees labels",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PairVector",
            fields=[
                ("key", models.CharField(max_length=48, primary_key=True, serialize=False)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reply_id", models.CharField(db_index=True, max_length=64)),
                (
                    "label",
                    models.CharField(
                        choices=[("good", "Good"), ("potential", "Potential"), ("bad", "Bad")], max_length=9
                    ),
                ),
                ("moderator", models.CharField(default="", max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("text", models.TextField()),
                (
                    "suggested",
                    models.CharField(
                        choices=[("good", "Good"), ("potential", "Potential"), ("bad", "Bad")], default="", max_length=9
                    ),
                ),
                ("model_version", models.PositiveIntegerField(null=True)),
                ("drawn_at_random", models.BooleanField(db_index=True, default=False)),
                ("settled_dispute_of", models.DateTimeField(null=True)),
                ("undone_at", models.DateTimeField(null=True)),
                (
                    "replaced",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="cqa_ranking.decision",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReplyLabel",
            fields=[
                (
                    "answer",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="cqa_label",
                        serialize=False,
                        to="cqa_plugin.answer",
                    ),
                ),
                ("is_scored", models.BooleanField(default=False)),
                (
                    "suggested",
                    models.CharField(
                        choices=[("good", "Good"), ("potential", "Potential"), ("bad", "Bad")], default="", max_length=9
                    ),
                ),
                ("good", models.FloatField(null=True)),
                ("potential", models.FloatField(null=True)),
                ("bad", models.FloatField(null=True)),
                ("score", models.FloatField(default=0)),
                ("model_version", models.PositiveIntegerField(null=True)),
                ("urgency", models.FloatField(default=0)),
                ("ticket", models.FloatField(default=ranking.models.lottery_ticket)),
                ("disputed_at", models.DateTimeField(null=True)),
                ("disputed_digest", models.CharField(default="", max_length=32)),
                (
                    "decision",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="cqa_ranking.decision",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("decision", None)), fields=["-urgency"], name="cqa_review_urgency"
                    ),
                    models.Index(condition=models.Q(("decision", None)), fields=["ticket"], name="cqa_review_ticket"),
                    models.Index(
                        condition=models.Q(("disputed_at__isnull", False)), fields=["disputed_at"], name="cqa_disputes"
                    ),
                ],
            },
        ),
    ]
