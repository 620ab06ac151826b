from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0003_markup"),
    ]

    operations = [
        migrations.AlterField(
            model_name="changeset",
            name="state",
            field=models.CharField(
                choices=[
                    ("pending", "Pending"),
                    ("applied", "Applied"),
                    ("undone", "Undone"),
                    ("abandoned", "Abandoned"),
                    ("purge", "Purging"),
                ],
                default="pending",
                max_length=10,
            ),
        ),
    ]
