from typing import Any

from django.apps import AppConfig


def _refresh_names(**signal: Any) -> None:
    # Imported here, so that a command that seals nothing does not wait for the ontology to load.
    from verbetacao.hierarchy import withholding

    withholding.refresh_names()


class HierarchyConfig(AppConfig):
    name = "verbetacao.hierarchy"
    label = "curation"  # as in the released tables' names; `verbetacao.vocabulary` shares it

    def ready(self) -> None:
        from verbetacao.corpus.writes import public_labels_changed

        public_labels_changed.connect(_refresh_names)
