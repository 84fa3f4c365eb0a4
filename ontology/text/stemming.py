"""Stems of folded words, alike for Brazilian, European and pre-reform spellings."""

import re

import Stemmer

# Articles, prepositions, conjunctions and pronouns. Negation (nao, sem, nem) changes a verbete, so it is absent.
FUNCTION_WORDS = frozenset(
    """
    a o as os um uma uns umas de da do das dos em na no nas nos num numa ao aos por pela pelo pelas pelos para com
    e ou que se como mas lhe lhes ele ela eles elas seu sua seus suas este esta estes estas esse essa esses essas
    isso isto aquele aquela aqueles aquelas deste desta desse dessa daquele daquela neste nesta nesse nessa
    qual quais cujo cuja
    """.split()
)

_SILENT_CONSONANT = re.compile(r"(?<=[aeiou])[cp](?=[ct])")
# Without these, licitacao and licitacoes would get different stems.
_ENDINGS = {
    "cao": "ção", "coes": "ção", "ao": "ão", "oes": "ão", "encia": "ência", "encias": "ência",
    "ancia": "ância", "ancias": "ância", "avel": "ável", "aveis": "ável", "ivel": "ível", "iveis": "ível",
    "ais": "al", "eis": "el", "ens": "em",
}  # fmt: skip
_ENDING = re.compile(f"(?<=..)({'|'.join(_ENDINGS)})$")


def modern(word: str) -> str:
    """A folded word without the consonants that spellings differ in: `accao` and `acao` both give `acao`."""
    return _SILENT_CONSONANT.sub("", word)


def respelled(word: str) -> str:
    """A folded word with the accents of its ending put back, since stemmers' suffixes have them."""
    return _ENDING.sub(lambda ending: _ENDINGS[ending[0]], modern(word))


def stem(word: str) -> str:
    """The Snowball stem of one folded word. It is for comparing, never for showing."""
    # A stemmer must not be shared between threads, and making one costs under a microsecond.
    stemmer = Stemmer.Stemmer("portuguese", maxCacheSize=0)
    return str(stemmer.stemWord(respelled(word)))
