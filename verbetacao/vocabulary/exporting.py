"""The site's vocabulary as it leaves the site."""

from collections import defaultdict

from ontology import thesaurus
from ontology.thesaurus import Descriptor
from verbetacao.corpus import spellings, vocabulary
from verbetacao.corpus.models import Verbete
from verbetacao.curation import placement
from verbetacao.database import snapshot


def descriptors() -> list[Descriptor]:
    """The public vocabulary. A merged verbete lends its name, codes and links to the one that it became."""
    terms = vocabulary.current()
    public = {
        term.id: Descriptor(term.label, str(term.id), note=term.note, retired=term.retired)
        for term in terms.terms.values()
        if term.public
    }
    # A former label is no synonym while only hidden decisions have had it.
    withheld = spellings.withheld(name for term in terms.terms.values() for name in term.other_names)
    codes = dict(Verbete.objects.exclude(codes=[]).values_list("pk", "codes"))
    lenders = [term for term in terms.terms.values() if term.other_names or term.id in codes]
    for term in sorted(lenders, key=lambda term: bool(term.successors)):
        now = terms.resolve(term.id)
        if len(now) == 1 and now[0] in public:
            public[now[0]].codes += codes.get(term.id, [])
            public[now[0]].synonyms += [name for name in term.other_names if name not in withheld]
    links = (
        (narrower, broader)
        for old_narrower, old_broader in Verbete.broader.through.objects.order_by("pk").values_list(
            "from_verbete", "to_verbete"
        )
        for narrower in terms.resolve(old_narrower)
        for broader in terms.resolve(old_broader)
        if narrower in public and broader in public
    )
    for narrower, broader in thesaurus.without_cycles([], links)[0]:
        public[narrower].broader.append(str(broader))
    return list(public.values())


def as_skos(syntax: str = "turtle") -> bytes:
    with snapshot():
        found, hierarchy = descriptors(), placement.published()
    if not hierarchy:
        return thesaurus.write_skos(found, {}, syntax)
    members = defaultdict(list)
    for each in found:
        for category in hierarchy.of_label(each.label):
            members[category].append(each.ref)
    categories = {number: (name, members[number]) for number, name in hierarchy.tree.by_name()}
    return thesaurus.write_skos(found, categories, syntax)
