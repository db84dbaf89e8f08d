import uuid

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
            name="Post",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("opening", "Opening"), ("reply", "Reply"), ("comment", "Comment")], max_length=7
                    ),
                ),
                ("guest_name", models.TextField(default="")),
                ("body", models.TextField()),
                ("format", models.CharField(default="markdown", max_length=8)),
                ("html", models.TextField()),
                ("score", models.IntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[("public", "Public"), ("held", "Held"), ("deleted", "Deleted")],
                        default="public",
                        max_length=7,
                    ),
                ),
                ("deleted_by_author", models.BooleanField(default=False)),
                ("version", models.PositiveIntegerField(default=1)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("edited_at", models.DateTimeField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="cqa_posts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="cqa_forum.post"
                    ),
                ),
                (
                    "reply_to",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="cqa_forum.post"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.TextField()),
                (
                    "state",
                    models.CharField(
                        choices=[("public", "Public"), ("held", "Held"), ("deleted", "Deleted")],
                        default="public",
                        max_length=7,
                    ),
                ),
                ("score", models.IntegerField(default=0)),
                ("reply_count", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("active_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_pinned", models.BooleanField(default=False)),
                ("is_closed", models.BooleanField(default=False)),
                ("is_locked", models.BooleanField(default=False)),
                ("is_discussion", models.BooleanField(default=False)),
                (
                    "accepted",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="cqa_forum.post"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="cqa_questions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("bookmarked_by", models.ManyToManyField(related_name="cqa_bookmarks", to=settings.AUTH_USER_MODEL)),
                (
                    "duplicate_of",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="cqa_forum.question",
                    ),
                ),
                (
                    "followers",
                    models.ManyToManyField(related_name="cqa_followed_questions", to=settings.AUTH_USER_MODEL),
                ),
            ],
        ),
        migrations.AddField(
            model_name="post",
            name="question",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="posts", to="cqa_forum.question"
            ),
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                ("title", models.TextField(default="")),
                ("tags", models.TextField(default="")),
                ("body", models.TextField()),
                ("created_at", models.DateTimeField()),
                (
                    "editor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="revisions", to="cqa_forum.post"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=50, unique=True)),
                ("is_discussion", models.BooleanField(default=False)),
                ("has_unannounced_change", models.BooleanField(default=False)),
                ("followers", models.ManyToManyField(related_name="cqa_followed_tags", to=settings.AUTH_USER_MODEL)),
            ],
            options={
                "ordering": ("name",),
            },
        ),
        migrations.AddField(
            model_name="question",
            name="tags",
            field=models.ManyToManyField(related_name="questions", to="cqa_forum.tag"),
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=100)),
                ("content_type", models.CharField(max_length=50)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="cqa_uploads",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.SmallIntegerField()),
                (
                    "post",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="votes", to="cqa_forum.post"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["author", "-created_at"], name="cqa_forum_p_author__74c26b_idx"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(condition=models.Q(("state", "held")), fields=["created_at"], name="cqa_held_posts"),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(fields=("post", "version"), name="cqa_one_revision"),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(fields=["-is_pinned", "-created_at", "-id"], name="cqa_list_created_at"),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(fields=["-is_pinned", "-active_at", "-id"], name="cqa_list_active_at"),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(fields=["-is_pinned", "-score", "-id"], name="cqa_list_score"),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.UniqueConstraint(fields=("post", "user"), name="cqa_one_vote"),
        ),
    ]
