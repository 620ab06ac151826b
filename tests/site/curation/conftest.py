from tests.site.corpus_fixtures import ids  # noqa: F401
