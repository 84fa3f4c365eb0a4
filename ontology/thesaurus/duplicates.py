"""Verbetes that are probably one verbete written in two ways."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from itertools import chain
from math import log1p
from typing import NamedTuple, TypeAlias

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
LONGEST_INVARIABLE = 3  # letters; a word this short is not taken for a plural

SHORTEST_MISTYPED = 7  # letters
SAME_OPENING = 3  # letters; prefixes are what make opposites, as in legal and ilegal
SAME_ENDING = 3  # letters; endings are what make other words of one root
MOST_USES_OF_A_TYPO = 2
TIMES_COMMONER_THAN_A_TYPO = 4  # at the least, for the right spelling

Words: TypeAlias = tuple[str, ...]  # folded


class Reason(StrEnum):
    PLURAL = "plural"
    SPELLING = "spelling"
    ABBREVIATION = "abbreviation"
    LINKS = "links"
    ORDER = "order"


CONFIDENCE = {Reason.SPELLING: 1.0, Reason.PLURAL: 0.9, Reason.ABBREVIATION: 0.9, Reason.LINKS: 0.85, Reason.ORDER: 0.4}


@dataclass(frozen=True)
class Duplicate:
    rarer: int  # a verbete's id
    commoner: int  # a verbete's id
    reason: Reason
    score: float


class _Verbete(NamedTuple):
    id: int
    uses: int
    typed: Words
    corrected: Words  # with its probable typos put right

    @property
    def mistyped(self) -> bool:
        return self.corrected != self.typed


def find(labels: Mapping[int, str], uses: Mapping[int, int]) -> list[Duplicate]:
    """Surest and most used first. Among several that are alike, each is paired with the commonest."""
    corrections = _corrections(labels.values())
    alike: dict[str, list[int]] = defaultdict(list)
    for verbete_id, label in labels.items():
        corrected = _corrected(_words(label), corrections)
        alike[_comparison_key(corrected)].append(verbete_id)
    alike.pop("", None)

    def described(verbete_id: int) -> _Verbete:
        typed = _words(labels[verbete_id])
        return _Verbete(verbete_id, uses[verbete_id], typed, _corrected(typed, corrections))

    found: list[Duplicate] = []
    for verbete_ids in alike.values():
        if len(verbete_ids) > 1:
            found += _paired_with_commonest(map(described, verbete_ids))
    return sorted(found, key=lambda pair: (-pair.score, pair.rarer))


def _paired_with_commonest(alike: Iterable[_Verbete]) -> Iterator[Duplicate]:
    commoner, *others = sorted(alike, key=lambda verbete: (-verbete.uses, verbete.mistyped, verbete.id))
    most_uses_of_a_typo = max(MOST_USES_OF_A_TYPO, commoner.uses / TIMES_COMMONER_THAN_A_TYPO)
    for rarer in others:
        if rarer.typed == commoner.typed:
            continue  # labels with the very same words were parted on purpose, as pais and país
        mistyped = rarer.mistyped or commoner.mistyped
        if mistyped and rarer.uses > most_uses_of_a_typo:
            continue  # inflação is a word of its own, beside infração
        reason = _reason(rarer.corrected, commoner.corrected, mistyped)
        # A merge rewrites the rarer one's headers, so its uses count for more.
        importance = 2 + log1p(rarer.uses) + 0.3 * log1p(commoner.uses)
        yield Duplicate(rarer.id, commoner.id, reason, CONFIDENCE[reason] * importance)


def _reason(one: Words, other: Words, mistyped: bool) -> Reason:
    if _content_words(one) != _content_words(other):
        return Reason.ORDER
    if mistyped or list(map(modern, one)) == list(map(modern, other)):
        return Reason.SPELLING
    if list(map(_singular, one)) == list(map(_singular, other)):
        return Reason.PLURAL
    differing = set(one) ^ set(other)
    return Reason.ABBREVIATION if differing & ABBREVIATIONS.keys() else Reason.LINKS


@lru_cache(maxsize=300_000)
def _words(label: str) -> Words:
    return tuple(words(label))


@cache
def _singular(word: str) -> str:
    if len(word) <= LONGEST_INVARIABLE or not word.isalpha():
        return word
    return fold(rslp.singular(respelled(word))).removesuffix("s")


@lru_cache(maxsize=300_000)
def _content_words(typed: Words) -> Words:
    """Written out, in the singular and without links, except a letter that names a clause, as in `art. 5, e`."""
    expanded = [part for word in typed for part in ABBREVIATIONS.get(word, word).split()]
    cites_a_clause = any(map(str.isdigit, expanded)) or "alinea" in expanded
    content = []
    for place, word in enumerate(expanded, 1):
        names_a_clause = len(word) == 1 and (cites_a_clause or place == len(expanded))
        if names_a_clause or word not in LINKS:
            content.append(_singular(word))
    return tuple(content)


@lru_cache(maxsize=300_000)
def _comparison_key(typed: Words) -> str:
    """Equal for duplicates. Numbers must agree in order too: article 5 of law 7 is not article 7 of law 5."""
    content = _content_words(typed)
    return " ".join([*filter(str.isdigit, content), *sorted(content)])


def _corrected(typed: Words, corrections: Mapping[str, str]) -> Words:
    if corrections.keys().isdisjoint(typed):
        return typed
    return tuple(corrections.get(word, word) for word in typed)


def _corrections(labels: Iterable[str]) -> dict[str, str]:
    """For each rare word that is one typo from a much commoner one, that one."""
    all_counts = Counter(chain.from_iterable(map(_words, labels)))
    counts = {
        word: count for word, count in all_counts.most_common() if len(word) >= SHORTEST_MISTYPED and word.isalpha()
    }

    # The commonest word comes last, and so wins a key that several have.
    common_word_by_key: dict[str, str] = {}
    for word, count in reversed(counts.items()):
        if count >= TIMES_COMMONER_THAN_A_TYPO:
            common_word_by_key |= dict.fromkeys(_typo_keys(word), word)

    corrections = {}
    for word, count in counts.items():
        if count <= MOST_USES_OF_A_TYPO:
            meant = next((common_word_by_key[key] for key in _typo_keys(word) if key in common_word_by_key), None)
            if meant and counts[meant] >= TIMES_COMMONER_THAN_A_TYPO * count:
                corrections[word] = meant
    return corrections


@cache
def _typo_keys(word: str) -> list[str]:
    """Two words share one of these if a letter away from both their ends was dropped, added, changed or swapped."""
    inside = range(SAME_OPENING, len(word) - SAME_ENDING)
    return [word, *(word[:at] + word[at + 1 :] for at in inside)]
