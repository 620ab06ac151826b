from django.apps import AppConfig


class ExchangeConfig(AppConfig):
    name = "annotator.exchange"

    def ready(self) -> None:
        from annotator.corpus.signals import document_purged
        from annotator.exchange.purging import forget_document

        document_purged.connect(forget_document)
