from django.dispatch import Signal

#: Sent with `project` before its accepted spans are exported. An app that is half way through
#: changing them raises `Conflict`.
before_export = Signal()
