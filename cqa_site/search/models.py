from django.db import models

from cqa_site.forum.models import Post


class Document(models.Model):
    """A public post's terms. The table is the database's own kind of text index, made in the migration."""

    post = models.OneToOneField(
        Post, models.DO_NOTHING, primary_key=True, db_column="rowid", db_constraint=False, related_name="+"
    )

    class Meta:
        managed = False
        db_table = "cqa_search_document"

    def __str__(self) -> str:
        return str(self.post_id)
