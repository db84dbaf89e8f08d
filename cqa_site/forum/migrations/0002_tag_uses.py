from django.conf import settings
from django.db import migrations, models


def count_uses(apps, editor):
    tags = apps.get_model("cqa_forum", "Tag").objects
    for key, uses in list(tags.filter(questions__state="public").values_list("pk").annotate(models.Count("questions"))):
        tags.filter(pk=key).update(uses=uses)


class Migration(migrations.Migration):
    dependencies = [
        ("cqa_forum", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="tag",
            name="uses",
            field=models.IntegerField(default=0),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(fields=["-created_at"], name="cqa_feed"),
        ),
        migrations.AddIndex(
            model_name="tag",
            index=models.Index(fields=["-uses", "name"], name="cqa_tags_by_use"),
        ),
        migrations.RunPython(count_uses, migrations.RunPython.noop),
    ]
