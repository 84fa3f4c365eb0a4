"""The site's vocabulary as it leaves the site."""

from ontology.thesaurus import skos
from ontology.thesaurus.skos import Descriptor
from verbetacao.corpus import spellings
from verbetacao.corpus.models import Verbete
from verbetacao.corpus.vocabulary import current_vocabulary


def descriptors() -> list[Descriptor]:
    """The public vocabulary. A merged verbete lends its name, codes and links to the one that it became."""
    vocabulary = current_vocabulary()
    public = {
        term.id: Descriptor(term.label, str(term.id), note=term.note, retired=term.retired)
        for term in vocabulary.verbetes.values()
        if term.public
    }
    # A former label is no synonym while only hidden decisions have had it.
    withheld = spellings.withheld(name for term in vocabulary.verbetes.values() for name in term.other_names)
    codes = dict(Verbete.objects.exclude(codes=[]).values_list("pk", "codes"))
    lenders = [term for term in vocabulary.verbetes.values() if term.other_names or term.id in codes]
    for term in sorted(lenders, key=lambda term: bool(term.successors)):
        now = vocabulary.resolve(term.id)
        if len(now) == 1 and now[0] in public:
            public[now[0]].codes += codes.get(term.id, [])
            public[now[0]].synonyms += [name for name in term.other_names if name not in withheld]
    links = (
        (narrower, broader)
        for old_narrower, old_broader in Verbete.broader.through.objects.order_by("pk").values_list(
            "from_verbete", "to_verbete"
        )
        for narrower in vocabulary.resolve(old_narrower)
        for broader in vocabulary.resolve(old_broader)
        if narrower in public and broader in public
    )
    for narrower, broader in skos.without_cycles([], links)[0]:
        public[narrower].broader.append(str(broader))
    return list(public.values())
