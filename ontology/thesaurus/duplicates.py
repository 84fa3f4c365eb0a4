"""Verbetes that are probably one verbete written in two ways."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from itertools import chain
from math import log1p

from ontology.text import rslp
from ontology.text.folding import fold, words
from ontology.text.stemming import modern, respelled

# Only words that cannot turn a meaning around: `com`, `sem`, `por`, `para` and `ou` can.
LINKS = frozenset("de da do das dos o os a as ao aos em no na nos nas e".split())
ABBREVIATIONS = {
    "art": "artigo", "arts": "artigo", "inc": "inciso", "n": "", "numero": "", "dec": "decreto", "dl": "decreto lei",
    "sum": "sumula", "cod": "codigo", "proc": "processo", "prov": "provimento", "res": "resolucao",
    "lc": "lei complementar", "ec": "emenda constitucional", "hc": "habeas corpus", "ms": "mandado seguranca",
    "cf": "constituicao federal", "cc": "codigo civil", "cp": "codigo penal", "cpc": "codigo processo civil",
    "cpp": "codigo processo penal", "cdc": "codigo defesa consumidor", "ctn": "codigo tributario nacional",
    "clt": "consolidacao leis trabalho", "eca": "estatuto crianca adolescente", "lrp": "lei registros publicos",
    "stf": "supremo tribunal federal", "stj": "superior tribunal justica", "tst": "tribunal superior trabalho",
    "cnd": "certidao negativa debitos", "resp": "recurso especial",
}  # fmt: skip
SHORTEST_MISTYPED = 7
SAME_OPENING = 3  # letters; prefixes are what make opposites, as in legal and ilegal


class Reason(StrEnum):
    PLURAL = "plural"
    SPELLING = "spelling"
    ABBREVIATION = "abbreviation"
    LINKS = "links"
    ORDER = "order"


CONFIDENCE = {Reason.SPELLING: 1.0, Reason.PLURAL: 0.9, Reason.ABBREVIATION: 0.9, Reason.LINKS: 0.85, Reason.ORDER: 0.4}


@dataclass(frozen=True)
class Duplicate:
    rarer: int
    commoner: int
    reason: Reason
    score: float


@cache
def _singular(word: str) -> str:
    return fold(rslp.singular(respelled(word))).removesuffix("s") if len(word) > 3 and word.isalpha() else word


@lru_cache(maxsize=300_000)
def _words(label: str) -> tuple[str, ...]:
    return tuple(words(label))


@lru_cache(maxsize=300_000)
def _content(typed: tuple[str, ...]) -> tuple[str, ...]:
    """Without links, except a letter that names a clause, as in `alínea a` or `art. 5, e`."""
    expanded = [part for word in typed for part in ABBREVIATIONS.get(word, word).split()]
    numbered = any(map(str.isdigit, expanded)) or "alinea" in expanded
    kept = (
        word
        for place, word in enumerate(expanded, 1)
        if word not in LINKS or (len(word) == 1 and (numbered or place == len(expanded)))
    )
    return tuple(map(_singular, kept))


@lru_cache(maxsize=300_000)
def _kind(typed: tuple[str, ...]) -> str:
    """Equal for duplicates. Numbers must agree in order too: article 5 of law 7 is not article 7 of law 5."""
    content = _content(typed)
    return " ".join([*filter(str.isdigit, content), *sorted(content)])


def _mistypings(labels: Mapping[int, str]) -> dict[str, str]:
    """Rare words that are one slip from a much commoner one, away from both their ends."""
    every = Counter(chain.from_iterable(map(_words, labels.values())))
    counts = Counter(
        {word: count for word, count in every.items() if len(word) >= SHORTEST_MISTYPED and word.isalpha()}
    )
    meant: dict[str, str] = {}
    for word, count in reversed(counts.most_common()):
        if count >= 4:
            meant |= dict.fromkeys(_slips(word), word)
    found = {
        word: next((meant[slip] for slip in _slips(word) if slip in meant), word)
        for word, count in counts.items()
        if count <= 2
    }
    return {word: right for word, right in found.items() if counts[right] >= 4 * counts[word]}


@cache
def _slips(word: str) -> list[str]:
    """Two words share one of these if a letter inside was dropped, added, changed or swapped."""
    return [word, *(word[:at] + word[at + 1 :] for at in range(SAME_OPENING, len(word) - 3))]


def _reason(one: tuple[str, ...], other: tuple[str, ...], mistyped: bool) -> Reason:
    if _content(one) != _content(other):
        return Reason.ORDER
    if mistyped or list(map(modern, one)) == list(map(modern, other)):
        return Reason.SPELLING
    if list(map(_singular, one)) == list(map(_singular, other)):
        return Reason.PLURAL
    return Reason.ABBREVIATION if ({*one} ^ {*other}) & ABBREVIATIONS.keys() else Reason.LINKS


def find(labels: Mapping[int, str], uses: Mapping[int, int]) -> list[Duplicate]:
    """Surest and most used first. Each is paired with the commonest of its kind."""
    right = _mistypings(labels)
    spelled: dict[int, tuple[str, ...]] = {}
    kinds: dict[str, list[int]] = defaultdict(list)
    for verbete, typed in zip(labels, map(_words, labels.values()), strict=True):
        spelled[verbete] = typed if right.keys().isdisjoint(typed) else tuple(right.get(word, word) for word in typed)
        kinds[_kind(spelled[verbete])].append(verbete)
    kinds.pop("", None)

    def pairs() -> Iterator[Duplicate]:
        for kind in (kind for kind in kinds.values() if len(kind) > 1):
            commoner, *others = sorted(
                kind, key=lambda each: (-uses[each], spelled[each] != _words(labels[each]), each)
            )
            # Labels with the very same words were parted on purpose, as pais and país.
            for rarer in (each for each in others if _words(labels[each]) != _words(labels[commoner])):
                mistyped = any(spelled[each] != _words(labels[each]) for each in (rarer, commoner))
                if mistyped and uses[rarer] > max(2, uses[commoner] / 4):
                    continue  # too common for a slip: inflação is a word of its own, beside infração
                reason = _reason(spelled[rarer], spelled[commoner], mistyped)
                yield Duplicate(
                    rarer, commoner, reason, CONFIDENCE[reason] * (2 + log1p(uses[rarer]) + 0.3 * log1p(uses[commoner]))
                )

    return sorted(pairs(), key=lambda pair: (-pair.score, pair.rarer))
