"""Find decisions by their words and fields. The pages, the queues, the export and the API all filter here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import BooleanField, F, Func, Q, QuerySet, Value
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

from ontology.text.folding import label_key, words
from verbetacao.accounts.models import User
from verbetacao.core.db.queries import scalar
from verbetacao.corpus import spellings
from verbetacao.corpus.indexing import FUNCTION_MARK, digits, joined_lexemes, lexeme, lexemes_of
from verbetacao.corpus.models import PENDING, VISIBLE, Acordao
from verbetacao.corpus.vocabulary import current_vocabulary
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.placement import Placement
from verbetacao.learning.models import Suggestion

NEWEST_FIRST = (F("data").desc(nulls_last=True), F("id").desc())
EXCERPT = 320
LEAD = 80
MOST_COURTS = 200
_TERM = re.compile(r'(?P<minus>(?<!\S)-)?(?:["“](?P<phrase>[^"“”]*)["”]?|(?P<word>[^\s"“”]+))')
_WORD = re.compile(r"[^\W_]+")

STATUSES = {
    "approved": (_("Approved"), Q(provenance__gt="", withdrawn=False)),
    "reviewed": (_("Approved by an editor"), Q(provenance="reviewed", withdrawn=False)),
    "pending": (_("Awaiting review"), PENDING),
    "secret": (_("Under judicial secrecy"), Q(secret=True)),
    "withdrawn": (_("Withdrawn"), Q(withdrawn=True)),
    "held": (_("Held for an administrator"), Q(held=True)),
}


@dataclass(frozen=True)
class Query:
    """Words must all occur, "a phrase" in order, and -a word not at all. Function words count only in a phrase."""

    expression: str
    lexemes: frozenset[str]

    @classmethod
    def parse(cls, text: str) -> "Query":
        clauses: list[str] = []
        wanted: set[str] = set()
        for term in _TERM.finditer(text):
            typed = term["phrase"] or term["word"] or ""
            folded = words(typed)
            lexemes = list(filter(None, map(lexeme, folded)))
            telling = [each for each in lexemes if not each.startswith(FUNCTION_MARK)]
            if not (lexemes if term["phrase"] else telling):
                continue
            clause = " <-> ".join(lexemes)
            if len(folded) > 1 and all(word.isdigit() for word in folded):
                clause = f"{clause} | {digits(''.join(folded))}"
            elif len(folded) > 1 and len(typed.split()) == 1:
                joined = joined_lexemes(typed)
                clause = " | ".join([clause, *joined])
                telling += joined
            clauses.append(f"{'!' if term['minus'] else ''}({clause})")
            if not term["minus"]:
                wanted.update(telling)
        return cls(" & ".join(clauses), frozenset(wanted))

    def _matches(self, text: str) -> list[re.Match[str]]:
        if not self.lexemes:
            return []
        return [word for word in _WORD.finditer(text) if not self.lexemes.isdisjoint(lexemes_of(word[0]))]

    def marked(self, text: str) -> SafeString:
        pieces = []
        start = 0
        for word in self._matches(text):
            pieces += [escape(text[start : word.start()]), f"<mark>{escape(word[0])}</mark>"]
            start = word.end()
        return mark_safe("".join([*pieces, escape(text[start:])]))  # noqa: S308 (each piece is escaped)

    def excerpt(self, text: str) -> SafeString:
        first = next((word.start() for word in self._matches(text[:20_000])), 0)
        start = text.rfind(" ", 0, first - LEAD) + 1 if first > EXCERPT - LEAD else 0
        end = len(text) if len(text) <= start + EXCERPT else max(text.rfind(" ", start, start + EXCERPT), start + LEAD)
        return self.marked(("… " if start else "") + text[start:end] + (" …" if end < len(text) else ""))


def seen_by(user: User) -> QuerySet[Acordao]:
    return Acordao.objects.all() if user.is_editor else Acordao.objects.filter(VISIBLE)


def courts(hidden_too: bool = True) -> list[str]:
    """It hops along the index from each court to the next, where DISTINCT would read every decision."""
    sql = """
        WITH RECURSIVE hop (court) AS (
            SELECT '' UNION ALL
            SELECT (
                SELECT min(tribunal)::text FROM corpus_acordao
                WHERE tribunal > court AND NOT discarded AND (%s OR NOT (secret OR withdrawn OR held))
            )
            FROM hop WHERE court IS NOT NULL
        )
        SELECT ARRAY(SELECT court FROM hop WHERE court > '' LIMIT %s)
    """
    return list(scalar(sql, hidden_too, MOST_COURTS))


class SearchForm(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, max_length=500)
    status = forms.ChoiceField(
        label=_("Status"),
        required=False,
        choices=[("", _("Any")), *((key, label) for key, (label, _q) in STATUSES.items())],
    )
    verbete = forms.CharField(label=_("Verbete"), required=False, max_length=1000)
    category = forms.IntegerField(
        label=_("Category"), required=False, min_value=1, max_value=2**31 - 1, widget=forms.Select
    )
    concept = forms.CharField(required=False, max_length=200, widget=forms.HiddenInput)
    draft = forms.BooleanField(required=False, widget=forms.HiddenInput)  # look the last two up in the admins' draft
    tribunal = forms.CharField(
        label=_("Court"), required=False, max_length=600, widget=forms.TextInput({"list": "courts"})
    )
    date_from = forms.DateField(label=_("From"), required=False, widget=forms.DateInput({"type": "date"}))
    date_to = forms.DateField(label=_("To"), required=False, widget=forms.DateInput({"type": "date"}))

    def __init__(self, data: Mapping[str, Any], user: User) -> None:
        super().__init__(data)
        if not user.is_admin:
            del self.fields["draft"]


def hierarchy_for(filters: Mapping[str, Any]) -> Placement | None:
    return placement.working() if filters.get("draft") else placement.serving()


def search(acordaos: QuerySet[Acordao], filters: dict[str, Any]) -> QuerySet[Acordao]:
    """`filters` are SearchForm's values; absent and empty ones are ignored."""
    if text := filters.get("q"):
        expression = Query.parse(text).expression
        query = Func(Value(expression), template="%(expressions)s::tsquery")
        matches = Func(
            F("search__vector"), query, arg_joiner=" @@ ", template="%(expressions)s", output_field=BooleanField()
        )
        acordaos = acordaos.filter(matches, search__isnull=False) if expression else acordaos.none()
    acordaos = acordaos.filter(STATUSES[filters["status"]][1] if filters.get("status") else Q(withdrawn=False))
    if label := filters.get("verbete"):
        acordaos = acordaos.filter(verbete_ids__overlap=spellings.find([label]).get(label, []))
    if filters.get("category") or filters.get("concept"):
        acordaos = acordaos.filter(_in_hierarchy(filters))
    if court := filters.get("tribunal"):
        acordaos = acordaos.filter(
            tribunal__in=[court, *(each for each in courts() if label_key(each) == label_key(court))]
        )
    lookups = {"date_from": "data__gte", "date_to": "data__lte"}
    return acordaos.filter(**{lookup: filters[name] for name, lookup in lookups.items() if filters.get(name)})


def _in_hierarchy(filters: dict[str, Any]) -> Q:
    hierarchy = hierarchy_for(filters)
    vocabulary = current_vocabulary()
    if not hierarchy:
        return Q(pk=None)
    if filters.get("concept"):
        return hierarchy.under_concept(filters["concept"], vocabulary)
    # A decision that awaits review is in the categories that the model proposes for it.
    proposed = Suggestion.objects.filter(category_ids__contains=[filters["category"]]).values("pk")
    return hierarchy.in_category(filters["category"], vocabulary) | (PENDING & Q(pk__in=proposed))
