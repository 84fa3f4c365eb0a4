"""How courts' files speak of judicial secrecy: in a column's name, in its values, and in place of an ementa."""

import re
from functools import lru_cache

from ontology.text.folding import words

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SECRECY = r"segred|sigil|secret(?!ar)|secrecy|confiden[ct]ial|sealed|seg(?:de)?jus|restrit[oa]"
# Over a name's words run together, since files join them in every way.
_SECRECY_NAME = re.compile(_SECRECY)
_DENYING_NAME = re.compile(rf"(?:^| )(?:nao|sem|not|non)(?: e| em| ha| sob| tem| possui)? ?(?:{_SECRECY})")
_OFFERS_BOTH = frozenset(["com", "sim", "ou"])  # as `Com ou sem sigilo` does
_PUBLIC_NAME = re.compile(r"(?:(?:is|e|fl|ind|in|st|processo|acesso) )*(?:publico|publica|public)")
_SUBJECT_NAME = re.compile(r"assunt|tema|materia|classe|categor|verbet|subject|topic|titul|title|termo|tese|ramo|area")
_SECRECY_WORD = re.compile(r"segredo|sigilo|sigilos[oa]s?|confidencial")

_NEGATIONS = frozenset("n nao no sem".split())
_PUBLIC = frozenset("publico publica public normal ostensivo".split())
_NO = _NEGATIONS | _PUBLIC | frozenset("0 f false falso nenhum".split())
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
    """`Segredo de Justiça (S/N)`, `grau_sigilo`, `IndSegJust` and `is_public` do; `secretaria` does not."""
    return bool(_SECRECY_NAME.search("".join(_name_words(name)))) or _denies_secrecy(name)


@lru_cache(maxsize=4096)
def _denies_secrecy(name: str) -> bool:
    said = _name_words(name)
    spaced = " ".join(said)
    return bool(_PUBLIC_NAME.fullmatch(spaced) or (_DENYING_NAME.search(spaced) and _OFFERS_BOTH.isdisjoint(said)))


def names_subject(name: str) -> bool:
    return any(map(_SUBJECT_NAME.match, _name_words(name)))


def means_secret(name: str, value: str) -> bool:
    """Anything but a plain no is a yes: hiding a decision by mistake is the smaller harm.

    Under a name such as `sem_sigilo` or `publico`, it is anything but a plain yes.
    """
    said = set(words(value))
    if _denies_secrecy(name):
        return not (said and said <= _YES | _PUBLIC)
    denies_being_public = said & _NEGATIONS and said & _PUBLIC and not any(map(_SECRECY_WORD.fullmatch, said))
    is_plain_no = said & _NO and said <= _NO | _AROUND_NO and not denies_being_public
    return not is_plain_no


def is_status(text: str) -> bool:
    """Whether a cell only says that its decision is secret, as "Sigiloso" does and "Não sigiloso" does not."""
    return is_notice(text) and _NEGATIONS.isdisjoint(words(text)) and words(text) != ["sigilo"]


def is_notice(text: str) -> bool:
    """Whether this is only what a court puts in place of what it hides, such as "Processo em segredo de justiça"."""
    if len(text) > LONGEST_NOTICE:
        return False
    if "segredo" not in (lowered := text.lower()) and "sigilo" not in lowered and "confidencial" not in lowered:
        return False
    rest = [word for word in words(text) if word not in _AROUND_NOTICE]
    return bool(rest) and all(map(_SECRECY_WORD.fullmatch, rest))
