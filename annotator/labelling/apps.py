from django.apps import AppConfig


class LabellingConfig(AppConfig):
    name = "annotator.labelling"

    def ready(self) -> None:
        from annotator.labelling.overlap import apply_new_rules
        from annotator.projects.signals import rules_changed

        rules_changed.connect(apply_new_rules)
