from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("cqa_exchange", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="origin",
            name="was_relinked",
            field=models.BooleanField(default=False),
        ),
    ]
