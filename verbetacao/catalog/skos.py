"""The public vocabulary and the published categories, as one SKOS file."""

from collections import defaultdict

from ontology.thesaurus import skos
from verbetacao.core.db.queries import snapshot
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.hierarchy import placement
from verbetacao.vocabulary.thesauri.exporting import public_descriptors


def as_skos(syntax: str = "turtle") -> bytes:
    with snapshot():
        vocabulary = current_vocabulary()
        descriptors = public_descriptors(vocabulary)
        categories = placement.published_categories(vocabulary)
    members = defaultdict(list)
    for verbete_id, descriptor in descriptors.items():
        for category_id in categories.of_verbete(verbete_id):
            members[category_id].append(descriptor.ref)
    collections = {category_id: (name, members[category_id]) for category_id, name in categories.alphabetical()}
    return skos.write_skos(list(descriptors.values()), collections, syntax)
