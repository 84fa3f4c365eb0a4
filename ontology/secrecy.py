"""How courts' files speak of judicial secrecy: in a column's name, in its values, and in place of an ementa."""

import re
from functools import lru_cache

from ontology.folding import words

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SECRECY = r"segred|sigil|secret(?!ar)|secrecy|confiden(?:c|t)ial|sealed|seg(?:de)?jus"
# Over a name's words run together, since files join them in every way.
_SECRECY_NAME = re.compile(_SECRECY)
_DENYING_NAME = re.compile(rf"(?:^| )(?:nao|sem|not|non)(?: e| em| ha| sob| tem| possui)? ?(?:{_SECRECY})")
_SECRECY_WORD = re.compile(r"segredo|sigilo|sigilos[oa]s?|confidencial")

_NO = frozenset("0 n nao no f false falso publico publica public sem nenhum normal ostensivo".split())
_YES = frozenset("1 s sim y yes t true v verdadeiro x".split())
_AROUND_NO = frozenset(
    "de em e ha se aplica possui nivel grau processo acesso justica segredo sigilo sigiloso sigilosa".split()
)
_AROUND_NOTICE = frozenset(
    """
    o a de da do em e por sob que com este esta se nao processo autos feito ementa texto conteudo teor inteiro decisao
    acordao documento justica judicial tramita tramitam tramitando corre protegido protegida omitido omitida oculto
    oculta indisponivel disponivel razao motivo virtude
    """.split()
)
LONGEST_NOTICE = 150


def _name_words(name: str) -> list[str]:
    return words(_CAMEL_HUMP.sub(" ", name[:200]))


@lru_cache(maxsize=4096)
def names_secrecy(name: str) -> bool:
    """`Segredo de Justiça (S/N)`, `grau_sigilo` and `IndSegJust` do; `secretaria` does not."""
    return bool(_SECRECY_NAME.search("".join(_name_words(name))))


@lru_cache(maxsize=4096)
def _denies_secrecy(name: str) -> bool:
    return bool(_DENYING_NAME.search(" ".join(_name_words(name)))) and "sim" not in _name_words(name)


def means_secret(name: str, value: str) -> bool:
    """Anything but a plain no is a yes: hiding a decision by mistake is the smaller harm.

    Under a name such as `sem_sigilo`, it is anything but a plain yes.
    """
    said = set(words(value))
    if _denies_secrecy(name):
        return not (said and said <= _YES)
    return not (said & _NO and said <= _NO | _AROUND_NO)


def is_notice(text: str) -> bool:
    """Whether this is only what a court puts in place of what it hides, such as "Processo em segredo de justiça"."""
    if len(text) > LONGEST_NOTICE:
        return False
    if "segredo" not in (lowered := text.lower()) and "sigilo" not in lowered and "confidencial" not in lowered:
        return False
    rest = [word for word in words(text) if word not in _AROUND_NOTICE]
    return all(map(_SECRECY_WORD.fullmatch, rest))
