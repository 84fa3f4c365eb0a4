"""From a verbete to its concepts: the stems of its component words."""

import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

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


def may_be_acronym(word: str) -> bool:
    return word.isupper() and len(word) <= 5


def _lines(text: str) -> tuple[str, ...]:
    return tuple(" ".join(line.split()) for line in text.split(";"))


@dataclass(frozen=True)
class WordLists:
    """What admins edit. Case, accents and a plural's s do not matter."""

    stop_words: tuple[str, ...] = tuple(
        word.replace("-", " ") for word in sorted(FUNCTION_WORDS) + (_STOP_WORDS + _PLACES).split()
    )
    expressions: tuple[str, ...] = _lines(_EXPRESSIONS)  # each is one concept
    apart: tuple[str, ...] = tuple(_APART.split())  # each keeps a concept of its own
    together: tuple[str, ...] = _lines(_TOGETHER)  # the words of a line are one concept

    @cached_property
    def _special(self) -> dict[tuple[str, ...], str]:
        """Runs of words and their concept, which is empty for a stop word."""
        special = {_run(word): f"={_singular(fold(word))}" for word in self.apart}
        for line in filter(None, map(words, self.together)):
            special |= {_run(word): special.get(_run(line[0]), _stem(line[0])) for word in line}
        special |= {_run(expression): " ".join(_run(expression)) for expression in self.expressions}
        return {run: concept for run, concept in special.items() if run}

    @cached_property
    def _stops(self) -> set[tuple[str, ...]]:
        return {tuple(words(each)) for each in self.stop_words}

    @cached_property
    def _longest(self) -> int:
        return max(map(len, [*self._special, *self._stops]), default=1)

    @cached_property
    def _known(self) -> dict[str, dict[str, str]]:
        return _splits(self)

    def concepts(self, label: str) -> dict[str, str]:
        """The label's concepts, each with the words that stand for it there."""
        if label not in self._known:
            self._known[label] = self._split(label)
        return self._known[label]

    def _split(self, label: str) -> dict[str, str]:
        typed = [(piece, word) for piece in _WORD.finditer(label) for word in _words(piece[0])]
        folded = tuple(word for _, word in typed)
        singular = tuple(map(_singular, folded))
        found = {}
        at = 0
        while at < len(folded):
            end = at + 1
            concept = _stem(folded[at])
            for longer in range(min(at + self._longest, len(folded)), at, -1):
                if folded[at:longer] in self._stops or singular[at:longer] in self._special:
                    end = longer
                    concept = "" if folded[at:longer] in self._stops else self._special[singular[at:longer]]
                    break
            if concept:
                written = label[typed[at][0].start() : typed[end - 1][0].end()]
                stands_out = not label.isupper() or not _VOWEL.search(fold(written))
                found[concept] = written if may_be_acronym(written) and stands_out else written.lower()
            at = end
        return found


_words = lru_cache(maxsize=200_000)(words)


@lru_cache(maxsize=3)
def _splits(lists: WordLists) -> dict[str, dict[str, str]]:
    """Shared by equal lists, as those of one hierarchy's versions are."""
    return {}


def _run(text: str) -> tuple[str, ...]:
    return tuple(map(_singular, words(text)))


@cache
def _singular(word: str) -> str:
    return fold(rslp.singular(respelled(word)))


@cache
def _stem(word: str) -> str:
    """Empty for a number, a Roman numeral or a single letter."""
    if len(word) < 2 or not word.isalpha() or _ROMAN.fullmatch(word):
        return ""
    return fold(rslp.stem(_ACCENTED.sub(lambda ending: _ACCENTS[ending[1]], respelled(word))))
