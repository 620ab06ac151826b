"""Every place where a project keeps text. Whatever must reach all of it goes through `PLACES`."""

from annotator.curation.purging.columns import MASKED
from annotator.curation.purging.documents import Documents
from annotator.curation.purging.files import Models, Releases, UnlistedFiles, Uploads
from annotator.curation.purging.search import Hit, Place, Search
from nermodels.messages import Message

#: Documents come first, since the others ask which of them go. Models come after term lists.
PLACES: list[Place] = [Documents(), Uploads(), Releases(), *MASKED, Models(), UnlistedFiles()]


def find_everywhere(search: Search) -> list[tuple[Place, list[Hit]]]:
    found = []
    for done, place in enumerate(PLACES):
        en, zh = place.title
        search.report(done / len(PLACES), Message(f"Searching: {en}", f"正在查找：{zh}"))
        found.append((place, list(place.find(search))))
    return found
