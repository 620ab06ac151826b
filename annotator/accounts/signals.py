from django.dispatch import Signal

#: Sent with `user`, inside the transaction, when they are disabled, enabled, or made admin or not.
standing_changed = Signal()
