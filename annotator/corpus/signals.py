from django.dispatch import Signal

#: Sent before a document's rows are deleted for good, so that apps remove their own copies.
#: Its arguments are `project`, `texts`, `sentence_ids` and `changeset_id`.
document_purged = Signal()

#: Sent with `project` before its accepted spans are exported. An app that is half way through
#: changing them raises `Conflict`.
before_export = Signal()
