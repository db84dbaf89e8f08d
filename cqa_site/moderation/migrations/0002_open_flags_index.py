from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("cqa_forum", "0002_tag_uses"),
        ("cqa_moderation", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            model_name="flag",
            name="is_open",
            field=models.BooleanField(default=True),
        ),
        migrations.AddIndex(
            model_name="flag",
            index=models.Index(condition=models.Q(("is_open", True)), fields=["post"], name="cqa_open_flags"),
        ),
    ]
