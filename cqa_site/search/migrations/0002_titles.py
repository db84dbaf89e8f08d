from django.db import migrations

ADD = [
    "ALTER TABLE cqa_search_document ADD title tsvector GENERATED ALWAYS AS (NULLIF(ts_filter(terms, '{a}'), '')) STORED",
    "CREATE INDEX cqa_search_titles ON cqa_search_document USING gin (title) WITH (fastupdate = off) WHERE title IS NOT NULL",
    "CREATE INDEX cqa_search_titled ON cqa_search_document (rowid) WHERE title IS NOT NULL",
    "ALTER INDEX cqa_search_terms SET (gin_pending_list_limit = 512)",
    "ALTER TABLE cqa_search_document ALTER terms SET STATISTICS 300, ALTER title SET STATISTICS 300",
    "ANALYZE cqa_search_document",
]


def add(apps, editor):
    for statement in ADD if editor.connection.vendor == "postgresql" else ():
        editor.execute(statement)


def drop(apps, editor):
    if editor.connection.vendor == "postgresql":
        editor.execute("ALTER TABLE cqa_search_document DROP title")


class Migration(migrations.Migration):
    dependencies = [("cqa_search", "0001_initial")]
    operations = [migrations.RunPython(add, drop)]
