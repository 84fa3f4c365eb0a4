"""From a verbete to its concepts: the stems of its component words."""

import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import TypeAlias

from ontology.text import rslp
from ontology.text.folding import fold, words
from ontology.text.stemming import FUNCTION_WORDS, respelled

_STOP_WORDS = """
    não sem nem sob sobre ante até após contra desde entre perante mediante durante quando quanto já mais menos muito
    também só há é ser são foi ter tem sido ainda apenas demais outro outra mesmo mesma todo toda todos
    art arts artigo artigos inciso inc parágrafo alínea caput nº n lei decreto
"""
_PLACES = """
    Acre Alagoas Amapá Amazonas Bahia Ceará Espírito-Santo Goiás Maranhão Mato-Grosso-do-Sul Mato-Grosso Minas-Gerais
    Paraíba Paraná Pernambuco Piauí Rio-de-Janeiro Rio-Grande-do-Norte Rio-Grande-do-Sul Rondônia Roraima
    Santa-Catarina São-Paulo Sergipe Tocantins Distrito-Federal Brasília Belo-Horizonte Curitiba Porto-Alegre Recife
    Fortaleza Manaus Belém Maceió Teresina Campinas Brasil Portugal Lisboa Coimbra
"""
_EXPRESSIONS = """
    boa-fé; má-fé; coisa julgada; habeas corpus; mandado de segurança; bem de família; compra e venda; união estável;
    alienação fiduciária; justa causa; ônus da prova; ónus da prova; matéria de facto; matéria de direito; dano moral;
    ministério público; supremo tribunal de justiça; superior tribunal de justiça; supremo tribunal federal;
    caso julgado; trânsito em julgado; pessoa jurídica; registro de imóveis; fração ideal; força maior
"""
_APART = """
    casamento caso casa cassação partilha parte parto mandato mandado pena penhor penhora posse possibilidade
    procuração procura conta contagem carta cartório pedido dano doação dolo prova provimento competência
    cessão cessação tributo tribunal interesse interno comércio direito direção meação medida meio agravo agravante
    processo procedimento procedência
"""
_TOGETHER = """
    herança herdeiro hereditário; posse possessório possuidor; locação locador locatário; doação doador donatário;
    hipoteca hipotecário; pena penal; processo processual; prova probatório; tributo tributário; crime criminal;
    contrato contratual; trabalho trabalhador trabalhista laboral; fiança fiador; matrimônio casamento;
    imóvel imobiliário; prescrição prescricional; indenização indemnização; registro registo registral
"""
_ROMAN = re.compile(r"(?=.)(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})")
# Endings whose accent RSLP's rules need, beyond those that `respelled` restores.
_ACCENTED = re.compile(r"(?<=...)(ari[oa]|[eo]rio)s?$")
_ACCENTS = {"ario": "ário", "aria": "ário", "erio": "ério", "orio": "or"}
_VOWEL = re.compile("[aeiou]")
_WORD = re.compile(r"[^\W_]+")


LONGEST_ACRONYM = 5  # letters

Phrase: TypeAlias = tuple[str, ...]  # folded words, in a row


def may_be_acronym(word: str) -> bool:
    return word.isupper() and len(word) <= LONGEST_ACRONYM


def _entries(text: str) -> tuple[str, ...]:
    return tuple(" ".join(entry.split()) for entry in text.split(";"))


def _default_stop_words() -> tuple[str, ...]:
    listed = [*sorted(FUNCTION_WORDS), *_STOP_WORDS.split(), *_PLACES.split()]
    return tuple(word.replace("-", " ") for word in listed)


@dataclass(frozen=True)
class WordLists:
    """What admins edit. Case, accents and a plural's s do not matter."""

    stop_words: tuple[str, ...] = _default_stop_words()
    expressions: tuple[str, ...] = _entries(_EXPRESSIONS)  # each is one concept
    apart: tuple[str, ...] = tuple(_APART.split())  # each keeps a concept of its own
    together: tuple[str, ...] = _entries(_TOGETHER)  # the words of a line are one concept

    def concepts(self, label: str) -> dict[str, str]:
        """The keys of the label's concepts, each with the words that stand for it there."""
        if label not in self._concepts_by_label:
            self._concepts_by_label[label] = self._find_concepts(label)
        return self._concepts_by_label[label]

    def _find_concepts(self, label: str) -> dict[str, str]:
        # Folding can make several words of one, so each folded word keeps the span that it came from.
        located = [(span, word) for span in _WORD.finditer(label) for word in _cached_words(span[0])]
        spans = [span for span, _ in located]
        folded = tuple(word for _, word in located)
        singular = tuple(map(_singular, folded))
        found = {}
        start = 0
        while start < len(folded):
            key, end = self._concept_at(folded, singular, start)
            if key:
                written = label[spans[start].start() : spans[end - 1].end()]
                found[key] = written if _is_acronym(written, label) else written.lower()
            start = end
        return found

    def _concept_at(self, folded: Phrase, singular: Phrase, start: int) -> tuple[str, int]:
        """The key of the concept that starts at this word, empty if none does, and where its words end.

        The longest listed phrase wins. A word that is in no list stands for its stem.
        """
        furthest = min(start + self._longest_phrase, len(folded))
        for end in range(furthest, start, -1):
            if folded[start:end] in self._stop_phrases:
                return "", end
            if singular[start:end] in self._listed_keys:
                return self._listed_keys[singular[start:end]], end
        return _stem(folded[start]), start + 1

    @cached_property
    def _listed_keys(self) -> dict[Phrase, str]:
        """The concept's key for each listed phrase, in the singular."""
        # The equals sign keeps such a key apart from a stem that is spelled the same.
        keys = {_singular_phrase(word): f"={_singular(fold(word))}" for word in self.apart}
        for line in self.together:
            if line_words := words(line):
                first = line_words[0]
                shared_key = keys.get(_singular_phrase(first), _stem(first))
                keys |= dict.fromkeys(map(_singular_phrase, line_words), shared_key)
        for phrase in map(_singular_phrase, self.expressions):
            keys[phrase] = " ".join(phrase)
        keys.pop((), None)
        return keys

    @cached_property
    def _stop_phrases(self) -> set[Phrase]:
        return {tuple(words(line)) for line in self.stop_words}

    @cached_property
    def _longest_phrase(self) -> int:
        return max(map(len, [*self._listed_keys, *self._stop_phrases]), default=1)

    @cached_property
    def _concepts_by_label(self) -> dict[str, dict[str, str]]:
        return _shared_cache(self)


_cached_words = lru_cache(maxsize=200_000)(words)


@lru_cache(maxsize=3)
def _shared_cache(lists: WordLists) -> dict[str, dict[str, str]]:
    """One for all lists that are equal, as those of one hierarchy's versions are."""
    return {}


def _is_acronym(written: str, label: str) -> bool:
    """In a label that is all in upper case, only a word without vowels is taken for one."""
    if not may_be_acronym(written):
        return False
    return not label.isupper() or not _VOWEL.search(fold(written))


def _singular_phrase(text: str) -> Phrase:
    return tuple(map(_singular, words(text)))


@cache
def _singular(word: str) -> str:
    return fold(rslp.singular(respelled(word)))


@cache
def _stem(word: str) -> str:
    """Empty for a number, a Roman numeral or a single letter."""
    if len(word) < 2 or not word.isalpha() or _ROMAN.fullmatch(word):
        return ""
    accented = _ACCENTED.sub(lambda ending: _ACCENTS[ending[1]], respelled(word))
    return fold(rslp.stem(accented))
