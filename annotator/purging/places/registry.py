"""The list of every place where a project stores text."""

from annotator.purging.places.base import Hit, Place, Search
from annotator.purging.places.documents import Documents
from annotator.purging.places.span_codes import SpanCodes
from annotator.purging.places.stored_files import Models, Releases, UnlistedFiles, Uploads
from annotator.purging.places.terminologies import Terminologies
from annotator.purging.places.text_columns import MASKED
from nermodels.messages import Message

#: Documents come first, since the other places skip what is deleted with them. Models come after
#: documents and term lists, which say whether a model may have learnt the string.
PLACES: list[Place] = [
    Documents(),
    Uploads(),
    Releases(),
    SpanCodes(),
    Terminologies(),
    *MASKED,
    Models(),
    UnlistedFiles(),
]


def find_everywhere(search: Search) -> list[tuple[Place, list[Hit]]]:
    found = []
    for done, place in enumerate(PLACES):
        en, zh = place.title
        search.report(done / len(PLACES), Message(f"Searching: {en}", f"正在查找：{zh}"))
        found.append((place, list(place.find(search))))
    return found
