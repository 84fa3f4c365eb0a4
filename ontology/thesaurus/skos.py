"""A controlled vocabulary as plain data, and as SKOS."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import orjson

K = TypeVar("K", bound=Hashable)
OWN = "urn:verbetacao:"
_PREFIXES = f"""@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix verbete: <{OWN}verbete:>"""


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


def without_cycles(
    existing: Iterable[tuple[K, K]], new: Iterable[tuple[K, K]]
) -> tuple[list[tuple[K, K]], list[tuple[K, K]]]:
    """Split new (narrower, broader) links into those to add and those that would put a term under itself."""
    above: dict[K, set[K]] = defaultdict(set)
    for narrower, broader in existing:
        above[narrower].add(broader)
    added = []
    dropped = []
    for narrower, broader in dict.fromkeys(new):
        reached = {broader}
        frontier = {broader}
        while frontier and narrower not in reached:
            frontier = {higher for term in frontier for higher in above[term]} - reached
            reached |= frontier
        if narrower in reached:
            dropped.append((narrower, broader))
        elif broader not in above[narrower]:
            above[narrower].add(broader)
            added.append((narrower, broader))
    return added, dropped


def skos_format(opening: bytes) -> str | None:
    """rdflib's name for the file's syntax, if it is RDF. JSON-LD is left out, since its contexts are fetched."""
    if re.search(rb"<(?:\w+:)?RDF[\s>]|^\s*<\?xml", opening):
        return "xml"
    return "turtle" if re.search(rb"(?im)^\s*(?:@?(?:prefix|base)\s[^\n]*<|<\S+>\s+<\S+>)", opening) else None


def read_skos(content: bytes, syntax: str) -> list[Descriptor]:
    """Portuguese labels are preferred. Raises ValueError if the file is malformed. Nothing is fetched."""
    from rdflib import OWL, RDF, SKOS, Graph
    from rdflib.term import Node

    try:
        graph = Graph().parse(data=content, format=syntax, publicID=f"{OWN}file/")
    except Exception as error:  # each of rdflib's parsers has its own errors
        raise ValueError(" ".join(str(error).split())[:200]) from error

    def texts(subject: Node, *properties: Node) -> list[str]:
        """In the best language that there is, in a fixed order."""
        found = [
            (str(getattr(value, "language", "") or "")[:2], str(value))
            for each in properties
            for value in graph.objects(subject, each)
        ]
        languages = sorted(
            {language for language, _ in found}, key=lambda language: (language != "pt", language != "", language)
        )
        return sorted(text for language, text in found if language == languages[0])

    descriptors = []
    for concept in sorted(set(graph.subjects(SKOS.prefLabel)), key=lambda node: (len(str(node)), str(node))):
        if {SKOS.Collection, SKOS.ConceptScheme, SKOS.OrderedCollection} & set(graph.objects(concept, RDF.type)):
            continue
        label, *others = texts(concept, SKOS.prefLabel)
        address = [str(concept)] if ":" in str(concept) and not str(concept).startswith(OWN) else []
        descriptors.append(
            Descriptor(
                label,
                str(concept),
                codes=sorted(map(str, graph.objects(concept, SKOS.notation))) or address,
                broader=sorted(
                    {*map(str, graph.objects(concept, SKOS.broader)), *map(str, graph.subjects(SKOS.narrower, concept))}
                ),
                synonyms=others + texts(concept, SKOS.altLabel, SKOS.hiddenLabel),
                note="\n".join(texts(concept, SKOS.scopeNote) or texts(concept, SKOS.definition)),
                retired="true" in texts(concept, OWL.deprecated),
            )
        )
    return descriptors


def write_skos(
    descriptors: Iterable[Descriptor], categories: Mapping[int, tuple[str, Sequence[str]]], syntax: str = "turtle"
) -> bytes:
    """Each category, a name and its descriptors' refs, becomes a collection. Refs are numbers.

    Turtle is written directly, since building and writing a graph takes twenty times as long.
    """
    blocks = [_PREFIXES, f"<{OWN}verbetes> a skos:ConceptScheme"]
    for each in descriptors:
        statements = [
            f"verbete:{each.ref} a skos:Concept",
            f"skos:inScheme <{OWN}verbetes>",
            f"skos:prefLabel {_quoted(each.label)}@pt",
            *(f"skos:altLabel {_quoted(name)}@pt" for name in each.synonyms),
            *(f"skos:notation {_quoted(code)}" for code in each.codes),
            *(f"skos:broader verbete:{ref}" for ref in each.broader),
            *([f"skos:scopeNote {_quoted(each.note)}@pt"] if each.note else []),
            *(["owl:deprecated true"] if each.retired else []),
        ]
        blocks.append(" ;\n    ".join(statements))
    for number, (name, members) in categories.items():
        statements = [f"<{OWN}category:{number}> a skos:Collection", f"skos:prefLabel {_quoted(name)}@pt"]
        blocks.append(" ;\n    ".join([*statements, *(f"skos:member verbete:{ref}" for ref in members)]))
    turtle = "".join(f"{block} .\n\n" for block in blocks).encode()
    if syntax == "turtle":
        return turtle
    from rdflib import Graph

    return Graph().parse(data=turtle, format="turtle").serialize(format=syntax, encoding="utf-8")


def _quoted(text: str) -> str:
    """A JSON string is a Turtle string too."""
    return orjson.dumps(text).decode()
