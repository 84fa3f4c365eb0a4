"""A controlled vocabulary as plain data, and as SKOS."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

import orjson

if TYPE_CHECKING:
    # rdflib is slow to import, so the functions that need it import it themselves.
    from rdflib import Graph
    from rdflib.term import Node

K = TypeVar("K", bound=Hashable)
OWN_NAMESPACE = "urn:verbetacao:"
_PREFIXES = f"""@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix verbete: <{OWN_NAMESPACE}verbete:>"""
_SCHEME = f"<{OWN_NAMESPACE}verbetes>"
_BETWEEN_STATEMENTS = " ;\n    "

_XML_OPENING = re.compile(rb"<(?:\w+:)?RDF[\s>]|^\s*<\?xml")
_TURTLE_OPENING = re.compile(rb"(?im)^\s*(?:@?(?:prefix|base)\s[^\n]*<|<\S+>\s+<\S+>)")
_LONGEST_ERROR = 200  # characters


@dataclass
class Descriptor:
    """`ref` is what other descriptors' `broader` call this one. `codes` are its ids in its source."""

    label: str
    ref: str = ""
    codes: list[str] = field(default_factory=list)
    broader: list[str] = field(default_factory=list)
    synonyms: list[str] = field(default_factory=list)
    note: str = ""
    retired: bool = False


class Links(NamedTuple, Generic[K]):
    """Each is (narrower, broader)."""

    added: list[tuple[K, K]]
    dropped: list[tuple[K, K]]


def without_cycles(existing: Iterable[tuple[K, K]], new: Iterable[tuple[K, K]]) -> Links[K]:
    """Split new (narrower, broader) links into those to add and those that would put a term under itself."""
    above: dict[K, set[K]] = defaultdict(set)
    for narrower, broader in existing:
        above[narrower].add(broader)
    links: Links[K] = Links(added=[], dropped=[])
    for narrower, broader in dict.fromkeys(new):
        if _is_at_or_above(narrower, broader, above):
            links.dropped.append((narrower, broader))
        elif broader not in above[narrower]:
            above[narrower].add(broader)
            links.added.append((narrower, broader))
    return links


def _is_at_or_above(sought: K, start: K, above: Mapping[K, set[K]]) -> bool:
    reached = {start}
    frontier = {start}
    while frontier and sought not in reached:
        frontier = {higher for term in frontier for higher in above.get(term, ())} - reached
        reached |= frontier
    return sought in reached


def skos_format(opening: bytes) -> str | None:
    """rdflib's name for the file's syntax, if it is RDF. JSON-LD is left out, since its contexts are fetched."""
    if _XML_OPENING.search(opening):
        return "xml"
    if _TURTLE_OPENING.search(opening):
        return "turtle"
    return None


def read_skos(content: bytes, syntax: str) -> list[Descriptor]:
    """Portuguese labels are preferred. Raises ValueError if the file is malformed. Nothing is fetched."""
    from rdflib import RDF, SKOS, Graph

    try:
        graph = Graph().parse(data=content, format=syntax, publicID=f"{OWN_NAMESPACE}file/")
    except Exception as error:  # each of rdflib's parsers has its own errors
        message = " ".join(str(error).split())
        raise ValueError(message[:_LONGEST_ERROR]) from error

    containers = {SKOS.Collection, SKOS.ConceptScheme, SKOS.OrderedCollection}
    labelled = set(graph.subjects(SKOS.prefLabel))
    concepts = [node for node in labelled if containers.isdisjoint(graph.objects(node, RDF.type))]
    # Shorter first, so that addresses that end in a number are in that number's order.
    concepts.sort(key=lambda node: (len(str(node)), str(node)))
    return [_descriptor(graph, concept) for concept in concepts]


def _descriptor(graph: "Graph", concept: "Node") -> Descriptor:
    from rdflib import OWL, SKOS

    ref = str(concept)
    label, *other_labels = _texts(graph, concept, SKOS.prefLabel)
    codes = sorted(map(str, graph.objects(concept, SKOS.notation)))
    has_foreign_address = ":" in ref and not ref.startswith(OWN_NAMESPACE)
    if not codes and has_foreign_address:
        codes = [ref]
    broader = [*graph.objects(concept, SKOS.broader), *graph.subjects(SKOS.narrower, concept)]
    notes = _texts(graph, concept, SKOS.scopeNote) or _texts(graph, concept, SKOS.definition)
    return Descriptor(
        label,
        ref,
        codes=codes,
        broader=sorted(set(map(str, broader))),
        synonyms=other_labels + _texts(graph, concept, SKOS.altLabel, SKOS.hiddenLabel),
        note="\n".join(notes),
        retired="true" in _texts(graph, concept, OWL.deprecated),
    )


def _texts(graph: "Graph", subject: "Node", *predicates: "Node") -> list[str]:
    """In a fixed order and in one language: Portuguese, or else none, or else the first by its code."""
    by_language = defaultdict(list)
    for predicate in predicates:
        for value in graph.objects(subject, predicate):
            tag = getattr(value, "language", None) or ""
            by_language[tag[:2]].append(str(value))
    language = "pt" if "pt" in by_language else min(by_language, default="")
    return sorted(by_language[language])


def write_skos(
    descriptors: Iterable[Descriptor], categories: Mapping[int, tuple[str, Sequence[str]]], syntax: str = "turtle"
) -> bytes:
    """Each category, a name and its descriptors' refs, becomes a collection. Refs are numbers.

    Turtle is written directly, since building and writing a graph takes twenty times as long.
    """
    blocks = [_PREFIXES, f"{_SCHEME} a skos:ConceptScheme"]
    blocks += map(_concept_block, descriptors)
    for category_id, (name, members) in categories.items():
        blocks.append(_collection_block(category_id, name, members))
    turtle = "".join(f"{block} .\n\n" for block in blocks).encode()
    if syntax == "turtle":
        return turtle
    from rdflib import Graph

    graph = Graph().parse(data=turtle, format="turtle")
    return graph.serialize(format=syntax, encoding="utf-8")


def _concept_block(descriptor: Descriptor) -> str:
    statements = [
        f"verbete:{descriptor.ref} a skos:Concept",
        f"skos:inScheme {_SCHEME}",
        f"skos:prefLabel {_quoted(descriptor.label)}@pt",
    ]
    statements += [f"skos:altLabel {_quoted(name)}@pt" for name in descriptor.synonyms]
    statements += [f"skos:notation {_quoted(code)}" for code in descriptor.codes]
    statements += [f"skos:broader verbete:{ref}" for ref in descriptor.broader]
    if descriptor.note:
        statements.append(f"skos:scopeNote {_quoted(descriptor.note)}@pt")
    if descriptor.retired:
        statements.append("owl:deprecated true")
    return _BETWEEN_STATEMENTS.join(statements)


def _collection_block(category_id: int, name: str, members: Sequence[str]) -> str:
    statements = [f"<{OWN_NAMESPACE}category:{category_id}> a skos:Collection", f"skos:prefLabel {_quoted(name)}@pt"]
    statements += [f"skos:member verbete:{ref}" for ref in members]
    return _BETWEEN_STATEMENTS.join(statements)


def _quoted(text: str) -> str:
    """A JSON string is a Turtle string too."""
    return orjson.dumps(text).decode()
