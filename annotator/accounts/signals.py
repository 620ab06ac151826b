from django.dispatch import Signal

#: Sent with `user`, inside the transaction, when their `is_active` or `is_admin` changes.
account_access_changed = Signal()
