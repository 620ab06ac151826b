from tests.site.corpus_fixtures import add_document, ids  # noqa: F401
