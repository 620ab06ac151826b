from tests.site.corpus_fixtures import add_document, ids  # noqa: F401
from tests.site.layered_corpus import corpus, worked_sentence  # noqa: F401
