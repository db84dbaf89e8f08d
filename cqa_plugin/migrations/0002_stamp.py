import uuid

import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("cqa_plugin", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="knownthread",
            name="stamp",
            field=models.UUIDField(default=uuid.uuid4),
        ),
        migrations.AlterField(
            model_name="knownthread",
            name="active_at",
            field=models.DateTimeField(db_index=True, default=django.utils.timezone.now),
        ),
    ]
