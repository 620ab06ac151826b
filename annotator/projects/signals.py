from django.dispatch import Signal

#: Sent with `project`, inside the transaction, when its members or its rules of work change.
rules_changed = Signal()
