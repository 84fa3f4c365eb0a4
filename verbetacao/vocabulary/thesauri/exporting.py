"""The site's vocabulary as it leaves the site."""

from collections.abc import Iterator

from ontology.thesaurus import skos
from ontology.thesaurus.skos import Descriptor
from verbetacao.corpus.verbetes import spellings
from verbetacao.corpus.verbetes.models import Verbete
from verbetacao.corpus.verbetes.vocabulary import Vocabulary


def public_descriptors(vocabulary: Vocabulary) -> dict[int, Descriptor]:
    """By verbete id. A merged verbete gives its name, codes and links to the one that it became."""
    descriptors = {
        verbete.id: Descriptor(verbete.label, str(verbete.id), note=verbete.note, retired=verbete.retired)
        for verbete in vocabulary.verbetes.values()
        if verbete.public
    }
    _add_synonyms_and_codes(descriptors, vocabulary)
    links = [link for link in _current_links(vocabulary) if all(verbete_id in descriptors for verbete_id in link)]
    # Two links that were sound can make a cycle once their verbetes are merged.
    kept_links, _dropped = skos.without_cycles([], links)
    for narrower_id, broader_id in kept_links:
        descriptors[narrower_id].broader.append(str(broader_id))
    return descriptors


def _add_synonyms_and_codes(descriptors: dict[int, Descriptor], vocabulary: Vocabulary) -> None:
    verbetes = vocabulary.verbetes.values()
    # A former label is no synonym while only hidden decisions have had it.
    withheld = spellings.withheld(name for verbete in verbetes for name in verbete.other_names)
    codes = dict(Verbete.objects.exclude(codes=[]).values_list("pk", "codes"))
    with_either = [verbete for verbete in verbetes if verbete.other_names or verbete.id in codes]
    # A verbete's own come before those of any that were merged into it.
    for verbete in sorted(with_either, key=lambda verbete: bool(verbete.successors)):
        heirs = vocabulary.current_ids([verbete.id])
        if len(heirs) == 1 and (descriptor := descriptors.get(heirs[0])):
            descriptor.codes += codes.get(verbete.id, [])
            descriptor.synonyms += [name for name in verbete.other_names if name not in withheld]


def _current_links(vocabulary: Vocabulary) -> Iterator[tuple[int, int]]:
    """Each is a narrower verbete's id and a broader one's."""
    stored = Verbete.broader.through.objects.order_by("pk").values_list("from_verbete", "to_verbete")
    for stored_narrower_id, stored_broader_id in stored:
        for narrower_id in vocabulary.current_ids([stored_narrower_id]):
            for broader_id in vocabulary.current_ids([stored_broader_id]):
                yield narrower_id, broader_id
