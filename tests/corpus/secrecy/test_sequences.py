"""Ordinary actions in any order. SEQUENCES=500 in the environment tries more of them."""

import os
from contextlib import suppress

import hypothesis
from django.db import transaction
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from docs.mirror import catch_up
from tests.corpus.secrecy.outlets import outlets
from tests.support import approve, build_hierarchy, paste, row, settle, undo
from verbetacao.catalog.export import Exporter
from verbetacao.catalog.search import Filters, search
from verbetacao.core.errors import UserError
from verbetacao.corpus.corrections import correct
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.corpus.verbetes.models import Verbete
from verbetacao.hierarchy import placement, versions
from verbetacao.vocabulary import editing, undoing

# Each case has a name that no other has, in its text and in one of its labels.
TEXTS = {
    "Zuleica": "A guarda da menina Zuleica fica com a avó materna, que dela cuida desde o abandono pelos pais.",
    "Xisto": "A adoção do menino Xisto dispensa o cadastro, pois o vínculo com o casal já dura seis anos.",
    "Quirino": "Os alimentos devidos a Quirino cessam com a formatura, e não com a maioridade, que veio antes.",
    "Walkiria": "A interdição de Walkiria limita-se aos atos de disposição, como concluiu o laudo do perito judicial.",
}
NAMES = list(TEXTS)
COMMON = ["Sub-rogação", "Subrogação", "Bem de família", "Penhora", "Fiança"]
BACKGROUND = [row(100 + number, f"{COMMON[number % 5]}. Termo {'abc'[number % 3] * 4}") for number in range(6)]

names = st.sampled_from(NAMES)
labels = st.lists(st.sampled_from(COMMON), max_size=2, unique=True)
variations = st.sampled_from(["none", "word", "no court", "other court", "date", "identifier", "no id"])
picks = st.integers(0, 50)


def row_of(name, variation, common, secret=False):
    number = NAMES.index(name)
    # With both another id and another number it would be another case, so each case varies in only one of them.
    identifier = {"id": f"9{number}"} if number % 2 else {"processo": f"REsp 90{number}"}
    changes = {
        "word": {"ementa": TEXTS[name].replace(" ", " ainda ", 1)},
        "no court": {"tribunal": ""},
        "other court": {"tribunal": "STJ"},
        "date": {"data": "2021-05-06"},
        "identifier": identifier,
        "no id": {"id": ""},
    }
    header = ". ".join([f"Caso {name}", *common]) if common else ""
    usual = row(number + 1, header, ementa=TEXTS[name], tribunal="TJSP", processo=f"REsp 30{number}", data="2020-01-02")
    return usual | changes.get(variation, {}) | ({"sigilo": "sim"} if secret else {})


def name_in(acordao):
    return next(name for name in NAMES if name in acordao.ementa)


def pick(items, number):
    items = list(items)
    return items[number % len(items)] if items else None


def decisions():
    return Acordao.objects.exclude(ementa__startswith="Ementa do caso").order_by("pk")


def test_no_sequence_leaks_a_sealed_text_or_puts_a_mirror_or_the_search_out_of_step(
    load, api, reader, editor, admin, settings
):
    settings.API_REQUESTS_A_MINUTE = 10**6
    load(*BACKGROUND)

    class Site(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.savepoint = transaction.savepoint()
            self.sealed = set()
            self.imports = []
            self.edits = []
            self.mirror = {"cursor": 0, "acordaos": {}}

        def teardown(self):
            transaction.savepoint_rollback(self.savepoint)

        @initialize(variation=variations, common=labels)
        def begin(self, variation, common):
            self.import_file([(name, variation, common or ["Penhora"], False) for name in NAMES])

        @rule(
            rows=st.lists(
                st.tuples(names, variations, labels, st.sampled_from([False] * 4 + [True])), min_size=1, max_size=3
            )
        )
        def import_file(self, rows):
            self.imports.append((rows, load(*(row_of(*each) for each in rows))))
            self.sealed.update(name for name, _variation, _common, secret in rows if secret)

        @rule(number=picks)
        def import_again(self, number):
            self.import_file(pick(self.imports, number)[0])

        @rule(number=picks)
        def undo_import(self, number):
            undo(pick(self.imports, number)[1])

        @rule(name=names, ending=st.sampled_from(["", ".", "\nRecurso provido."]), common=labels)
        def paste(self, name, ending, common):
            paste(editor, TEXTS[name] + ending, f"Caso {name}", *common)

        @rule(number=picks, values=st.sampled_from([{"tribunal": "TRF"}, {"tribunal": ""}, {"relator": "Relatoria"}]))
        def edit(self, number, values):
            if acordao := pick(decisions(), number):
                correct(acordao.pk, acordao.version, values, editor.user)

        @rule(number=picks, common=labels)
        def approve(self, number, common):
            if acordao := pick(decisions(), number):
                assert approve(editor, acordao, "Fiança", *common).status_code == 200

        @rule(number=picks, flag=st.sampled_from(["secret", "withdrawn"]))
        def seal_by_hand(self, number, flag):
            if acordao := pick(decisions(), number):
                correct(acordao.pk, acordao.version, {flag: True}, editor.user)
                self.sealed.add(name_in(acordao))

        @rule(number=picks)
        def seal_by_id(self, number):
            if acordao := pick(decisions().exclude(source_id=""), number):
                load({"id": acordao.source_id, "ementa": "Segredo de justiça", "sigilo": "sim"})
                self.sealed.add(name_in(acordao))

        @rule(settlement=st.sampled_from(["released", "merged", "dropped"]))
        def settle_duplicates(self, settlement):
            assert settle(admin, "duplicates", settlement).status_code == 302

        @rule(source=picks, heir=picks)
        def merge(self, source, heir):
            live = Verbete.objects.filter(successors=[]).order_by("pk")
            # Merging into a case's own label would be an admin's choice to publish it.
            common = live.exclude(label__startswith="Caso")
            with suppress(UserError):
                self.edits.append(editing.merge(pick(live, source).pk, pick(common, heir).pk, admin.user))

        @rule(number=picks)
        def undo_merge(self, number):
            if edit := pick(self.edits, number):
                with suppress(UserError):
                    undoing.undo(edit.pk, admin.user)

        @rule()
        def publish(self):
            with suppress(UserError):
                build_hierarchy(min_occurrences=1)
                versions.publish(placement.working().id)

        @invariant()
        def no_outlet_has_a_sealed_name(self):
            if self.sealed:
                for outlet, text in outlets(api, reader, editor, self.sealed).items():
                    assert not [name for name in self.sealed if name.lower() in text.lower()], outlet

        @invariant()
        def no_other_case_is_hidden_by_a_seal(self):
            for acordao in decisions():
                if name_in(acordao) not in self.sealed:
                    assert not acordao.secret and not acordao.holds.exclude(seal=None).exists()

        @invariant()
        def the_mirror_equals_the_export_and_search_finds_each_header(self):
            items = list(Exporter().items(Acordao.objects.filter(PUBLISHED)))
            catch_up(self.mirror, lambda path: api.get(path).json())
            assert self.mirror["acordaos"] == {item["uuid"]: item for item in items}
            for label in {label for item in items for label in item["verbetes"]}:
                found = search(Acordao.objects.all(), Filters(q=f'"{label}"')).values_list("uuid", flat=True)
                assert {item["uuid"] for item in items if label in item["verbetes"]} <= set(map(str, found))

    # Shrinking a failure would take minutes, and its steps are printed either way.
    depth = hypothesis.settings(
        max_examples=int(os.environ.get("SEQUENCES", "10")), stateful_step_count=20, phases=[hypothesis.Phase.generate]
    )
    run_state_machine_as_test(Site, settings=depth)
