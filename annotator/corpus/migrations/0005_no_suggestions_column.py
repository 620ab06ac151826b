"""Imported suggestions are stored proposals by now."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("corpus", "0004_purging_state"), ("exchange", "0002_imported_proposals")]

    operations = [migrations.RemoveField("sentence", "suggestions")]
