import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("cqa_plugin", "0002_stamp"),
        ("cqa_ranking", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="replylabel",
            name="decision",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="cqa_ranking.decision",
            ),
        ),
        migrations.AddIndex(
            model_name="replylabel",
            index=models.Index(
                condition=models.Q(("decision__isnull", False)), fields=["decision"], name="cqa_decided"
            ),
        ),
    ]
