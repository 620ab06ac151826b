from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("review", "0004_markup")]

    operations = [
        migrations.RenameModel("Standing", "ReviewState"),
        migrations.RenameModel("Hold", "CaseReservation"),
        migrations.RenameModel("VariedTerm", "InconsistentTerm"),
    ]
