from django.apps import AppConfig


class CurationConfig(AppConfig):
    name = "annotator.curation"

    def ready(self) -> None:
        from annotator.corpus.signals import before_export
        from annotator.curation.relabelling import refuse_while_unsettled

        before_export.connect(refuse_while_unsettled)
