from django.apps import AppConfig


class LabellingConfig(AppConfig):
    name = "annotator.labelling"

    def ready(self) -> None:
        from annotator.accounts.signals import account_access_changed
        from annotator.labelling.rules import apply_access_change, apply_new_rules
        from annotator.projects.signals import rules_changed

        rules_changed.connect(apply_new_rules)
        account_access_changed.connect(apply_access_change)
