from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("exchange", "0002_imported_proposals")]

    operations = [migrations.DeleteModel("ReplacedSuggestions")]
