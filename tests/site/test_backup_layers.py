"""A backup's tables hold every layer, and load back as they were."""

from django.apps import apps
from django.db import connection

from annotator.installation.tables import backed_up_models, dump_table, load_table
from tests.site.layered_corpus import corpus, worked_sentence  # noqa: F401
from tests.site.traces import every_row


def test_every_table_comes_back_the_same(worked_sentence):  # noqa: F811
    def rows():
        plain = {memoryview: bytes}
        return {
            (table, pk, column): plain.get(type(value), lambda same: same)(value)
            for table, by_id in every_row().items()
            for pk, row in by_id.items()
            for column, value in row.items()
        }

    before = rows()
    dumps = {model: list(dump_table(model)) for model in backed_up_models(apps)}
    with connection.cursor() as cursor:
        for model in dumps:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
    assert not worked_sentence.annotations.exists()
    for model, lines in dumps.items():
        load_table(model, lines)
    assert rows() == before
