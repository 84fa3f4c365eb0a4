"""The public vocabulary and the published categories, as one SKOS file."""

from collections import defaultdict

from ontology.thesaurus import skos
from verbetacao.core.db.queries import snapshot
from verbetacao.hierarchy import placement
from verbetacao.vocabulary.exporting import descriptors


def as_skos(syntax: str = "turtle") -> bytes:
    with snapshot():
        found = descriptors()
        hierarchy = placement.published()
    if not hierarchy:
        return skos.write_skos(found, {}, syntax)
    members = defaultdict(list)
    for each in found:
        for category in hierarchy.of_label(each.label):
            members[category].append(each.ref)
    categories = {number: (name, members[number]) for number, name in hierarchy.tree.by_name()}
    return skos.write_skos(found, categories, syntax)
