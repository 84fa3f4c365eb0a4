"""Lemmas without the closed word classes, as Gonçalves and Quaresma (2003) represent a text."""

import re
from functools import lru_cache

from ontology.text.folding import fold
from ontology.text.stemming import FUNCTION_WORDS

# Articles, prepositions and their contractions, conjunctions, pronouns, determiners and interjections.
CLOSED_CLASSES = FUNCTION_WORDS | frozenset(
    """
    ante apos ate contra desde entre perante sem sob sobre tras mediante durante conforme consoante segundo salvo
    dum duma duns dumas nuns numas dele dela deles delas nele nela neles nelas destes destas desses dessas nestes
    nestas nesses nessas daqueles daquelas naquele naquela naqueles naquelas disso disto daquilo nisso nisto naquilo
    nem porem contudo todavia entretanto pois porque porquanto portanto embora conquanto quando enquanto quanto
    eu tu vos me te mim ti si lo la los las comigo consigo connosco conosco meu minha meus minhas teu tua teus tuas
    nosso nossa nossos nossas vosso vossa aquilo quem onde cujos cujas algum alguma alguns algumas nenhum nenhuma
    todo toda todos todas tudo nada algo alguem ninguem outrem cada qualquer quaisquer outro outra outros outras
    tal tais mesmo mesma mesmos mesmas ambos ambas ah oh
    """.split()
)
_WORD = re.compile(r"[^\W\d_]{2,}")


@lru_cache(maxsize=500_000)
def _lemma(word: str) -> str:
    """Folded, and empty for a word of a closed class."""
    import simplemma

    if fold(word) in CLOSED_CLASSES:
        return ""
    lemma = fold(simplemma.lemmatize(word, "pt"))
    return "" if lemma in CLOSED_CLASSES else lemma


def lemmas(text: str) -> list[str]:
    found = map(_lemma, _WORD.findall(text.lower()))
    return [lemma for lemma in found if lemma]
