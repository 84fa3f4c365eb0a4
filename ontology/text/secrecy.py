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
# The other words that a plain no may have, as in `Não se aplica`.
_AROUND_NO = frozenset(
    "de em e ha se aplica possui nivel grau processo acesso justica segredo sigilo sigiloso sigilosa".split()
)
# The other words that a notice may have.
_AROUND_NOTICE = frozenset(
    """
    o a de da do em e por sob que com este esta se nao processo autos feito ementa texto conteudo teor inteiro decisao
    acordao documento justica judicial tramita tramitam tramitando corre protegido protegida omitido omitida oculto
    oculta indisponivel disponivel razao motivo virtude
    """.split()
)
LONGEST_NOTICE = 150  # characters
_LONGEST_NAME = 200  # characters of a column's name that are read


def _name_words(name: str) -> list[str]:
    return words(_CAMEL_HUMP.sub(" ", name[:_LONGEST_NAME]))


@lru_cache(maxsize=4096)
def names_secrecy(name: str) -> bool:
    """`Segredo de Justiça (S/N)`, `grau_sigilo`, `IndSegJust` and `is_public` do; `secretaria` does not."""
    run_together = "".join(_name_words(name))
    return bool(_SECRECY_NAME.search(run_together)) or _denies_secrecy(name)


@lru_cache(maxsize=4096)
def _denies_secrecy(name: str) -> bool:
    """Whether a yes under this name means that the decision is public."""
    name_words = _name_words(name)
    spaced = " ".join(name_words)
    if _PUBLIC_NAME.fullmatch(spaced):
        return True
    return bool(_DENYING_NAME.search(spaced)) and _OFFERS_BOTH.isdisjoint(name_words)


def names_subject(name: str) -> bool:
    """Whether a column holds what a decision is about, where "Sigilo" is a subject and not a status."""
    return any(map(_SUBJECT_NAME.match, _name_words(name)))


def means_secret(name: str, value: str) -> bool:
    """Anything but a plain no is a yes: hiding a decision by mistake is the smaller harm.

    Under a name such as `sem_sigilo` or `publico`, it is anything but a plain yes.
    """
    value_words = set(words(value))
    if _denies_secrecy(name):
        return not _is_plain_yes(value_words)
    return not _is_plain_no(value_words)


def _is_plain_yes(value_words: set[str]) -> bool:
    return bool(value_words) and value_words <= _YES | _PUBLIC


def _is_plain_no(value_words: set[str]) -> bool:
    if _NO.isdisjoint(value_words) or not value_words <= _NO | _AROUND_NO:
        return False
    # "Não público" is a yes, while "Público, sem sigilo" is a no.
    if value_words & _NEGATIONS and value_words & _PUBLIC:
        return any(map(_SECRECY_WORD.fullmatch, value_words))
    return True


def is_status(text: str) -> bool:
    """Whether a cell only says that its decision is secret, as "Sigiloso" does and "Não sigiloso" does not."""
    if not is_notice(text):
        return False
    text_words = words(text)
    return _NEGATIONS.isdisjoint(text_words) and text_words != ["sigilo"]


def is_notice(text: str) -> bool:
    """Whether this is only what a court puts in place of what it hides, such as "Processo em segredo de justiça"."""
    if len(text) > LONGEST_NOTICE:
        return False
    # Every cell of a file is asked, and this is much quicker than folding it.
    lowered = text.lower()
    if "segredo" not in lowered and "sigilo" not in lowered and "confidencial" not in lowered:
        return False
    rest = [word for word in words(text) if word not in _AROUND_NOTICE]
    return bool(rest) and all(map(_SECRECY_WORD.fullmatch, rest))
