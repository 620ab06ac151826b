from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("learning", "0003_forecasts_to_proposals")]

    operations = [
        migrations.DeleteModel("Forecast"),
        migrations.RenameModel("Upkeep", "LearningState"),
        migrations.RenameField("version", "rival", "baseline"),
        migrations.RenameField("version", "rival_f1", "baseline_f1"),
    ]
