from django.db import migrations, models

CREATE = {
    "sqlite": [
        "CREATE VIRTUAL TABLE cqa_search_document USING fts5(title, body, context, tokenize=\"ascii tokenchars '+#_'\")",
    ],
    "postgresql": [
        "CREATE TABLE cqa_search_document (rowid bigint PRIMARY KEY, terms tsvector NOT NULL)",
        "CREATE INDEX cqa_search_terms ON cqa_search_document USING gin (terms)",
    ],
}


def create(apps, editor):
    for statement in CREATE[editor.connection.vendor]:
        editor.execute(statement)


def drop(apps, editor):
    editor.execute("DROP TABLE cqa_search_document")


class Migration(migrations.Migration):
    initial = True
    dependencies = [("cqa_forum", "0001_initial")]
    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "post",
                    models.OneToOneField(
                        "cqa_forum.Post",
                        models.DO_NOTHING,
                        primary_key=True,
                        serialize=False,
                        db_column="rowid",
                        db_constraint=False,
                        related_name="+",
                    ),
                )
            ],
            options={"db_table": "cqa_search_document", "managed": False},
        ),
        migrations.RunPython(create, drop),
    ]
