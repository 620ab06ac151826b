from django.apps import AppConfig


class LabellingConfig(AppConfig):
    name = "annotator.labelling"

    def ready(self) -> None:
        from annotator.accounts.signals import standing_changed
        from annotator.labelling.rules import apply_new_rules, apply_new_standing
        from annotator.projects.signals import rules_changed

        rules_changed.connect(apply_new_rules)
        standing_changed.connect(apply_new_standing)
