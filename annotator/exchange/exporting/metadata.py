"""The metadata columns that an export can carry."""

from typing import Any

import orjson
from django.db.models import Func, TextField

from annotator.corpus.models import Changeset, Document, Sentence
from annotator.projects.models import Project

#: As many as one export may ask for.
MAX_COLUMNS = 500


class _Keys(Func):
    """The keys of a JSON object, as the text of a JSON list."""

    template = "(SELECT json_group_array(key) FROM json_each(%(expressions)s))"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = "to_json(ARRAY(SELECT jsonb_object_keys(%(expressions)s)))::text"
        return self.as_sql(compiler, connection, template=template, **context)


def meta_columns(project: Project) -> list[str]:
    """Those that the visible documents and sentences have, however they reached the project."""
    # Given the project itself, SQLite would visit its documents in the order of their hashes.
    imports = project.changeset_set.filter(state=Changeset.State.APPLIED)
    names: set[str] = set()
    for model in (Document, Sentence):
        rows = model.objects.filter(changeset__in=imports, meta__isnull=False)
        for keys in rows.values_list(_Keys("meta"), flat=True).distinct():
            names.update(orjson.loads(keys))
    return ["source", "id", *sorted(names - {"source", "id"})][:MAX_COLUMNS]
