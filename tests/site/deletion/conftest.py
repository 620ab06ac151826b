from tests.site.corpus_fixtures import add_document, commits, ids, propose, secret  # noqa: F401
