from tests.site.corpus_fixtures import add_document, commits, ids, propose, secret  # noqa: F401
from tests.site.exchange.conftest import upload  # noqa: F401
from tests.site.layered_corpus import corpus, worked_sentence  # noqa: F401
