import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.records import Document
from tests.support import approve, decision, exported, import_verbetes, row, train
from verbetacao.catalog.skos import as_skos
from verbetacao.core.errors import UserError
from verbetacao.corpus.models import Acordao, Change
from verbetacao.corpus.verbetes import spellings
from verbetacao.corpus.verbetes.models import Verbete
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.learning.suggesting import serving
from verbetacao.vocabulary import duplicates, editing, undoing
from verbetacao.vocabulary.autocomplete import complete
from verbetacao.vocabulary.changes import decisions_with
from verbetacao.vocabulary.models import EditKind, VocabularyEdit
from verbetacao.vocabulary.thesauri import exporting


def pk(label):
    return spellings.find([label])[label][0]


def headers():
    return [item["verbetacao"] for item in exported().values()]


def test_a_merge_carries_headers_leaves_an_alias_and_is_undone_exactly(load):
    load(row(1, "Penhoras – fiador. Penhora – fiador"), row(2, "Penhoras"))
    before = headers()
    edit = editing.merge(pk("Penhoras"), pk("Penhora"), None)
    assert (edit.headers, headers()) == (2, ["Penhora – fiador.", "Penhora."])
    assert pk("penhoras") == pk("Penhora")
    undoing.undo(edit.pk, None)
    assert headers() == before and pk("penhoras") != pk("Penhora")


def test_undo_keeps_what_an_editor_did_afterwards(load, editor):
    load(row(1, "Penhoras. Fiador"), row(2, "Penhora"))
    edit = editing.merge(pk("Penhoras"), pk("Penhora"), None)
    approve(editor, decision(1), "Arresto", "Penhora")
    undoing.undo(edit.pk, None)
    assert headers() == ["Arresto. Penhoras.", "Penhora."]


def test_undo_is_refused_after_a_later_edit_to_the_same_verbete(load):
    load(row(1, "A. B"))
    first = editing.merge(pk("A"), pk("B"), None)
    editing.rename(pk("B"), "C", None)
    with pytest.raises(UserError, match="later edit"):
        undoing.undo(first.pk, None)


def test_a_rename_is_announced_searchable_and_cannot_take_anothers_name(load, editor):
    load(row(1, "Fiador. Penhora"))
    editing.rename(pk("Fiador"), "Garante", None)
    load(row(2, "FIADOR"), row(3, "FIADOR"))
    assert headers() == ["Garante. Penhora.", "Garante.", "Garante."]
    assert Change.objects.filter(acordao=decision(1)).count() == 2
    assert len(editor.get("/acordaos/?q=garante").context["page"]) == 3
    with pytest.raises(UserError, match="merge them"):
        editing.rename(pk("Garante"), "penhora", None)


def test_a_split_puts_every_part_in_place_and_later_imports_follow(load):
    load(row(1, "Dúvida. Penhora e arresto. ITBI"), row(2, "Penhora"))
    editing.split(pk("Penhora e arresto"), ["penhora", "Arresto"], None)
    load(row(3, "Penhora e arresto"))
    assert headers() == ["Dúvida. Penhora. Arresto. ITBI.", "Penhora.", "Penhora. Arresto."]


def test_spellings_can_be_parted(load):
    load(row(1, "Pais"), row(2, "País"), row(3, "Pais"))
    editing.part(pk("Pais"), ["País"], None)
    load(row(4, "País"))
    assert headers() == ["Pais.", "País.", "Pais.", "País."]


def test_synonyms_are_found_and_a_retired_verbete_is_not(load):
    load(row(1, "Fiador. Penhora"))
    editing.describe(pk("Fiador"), ["Garante"], "Quem presta fiança.", None)
    editing.mark(pk("Penhora"), EditKind.RETIRE, None)
    assert [(each.verbete_id, each.synonym) for each in complete("garan", current_vocabulary())] == [
        (pk("Fiador"), "Garante")
    ]
    assert not complete("penhora", current_vocabulary()) and headers() == ["Fiador. Penhora."]


def test_the_model_follows_a_merge_without_retraining(trained):
    editing.merge(pk("Hipoteca"), pk("Penhora"), None)
    engine = serving.engine()
    document = Document("Cancelamento de hipoteca pela quitação.")
    proposal = engine.propose([document])[0]
    assert pk("Penhora") in proposal.proposed and "Hipoteca" not in [
        engine.vocabulary.label(each) for each, _ in proposal.ranked
    ]
    assert engine.explain(document, [pk("Penhora")])[pk("Penhora")].passages


def test_an_edit_first_shows_how_many_headers_it_touches(load, admin):
    load(row(1, "A"), row(2, "A. B"))
    address = f"/vocabulary/verbetes/{pk('A')}/edit/"
    form = {"action": "merge", "label": "b"}
    assert "This touches 2 headers" in admin.post(address, form).text and not VocabularyEdit.objects.exists()
    admin.post(address, form | {"sure": ""})
    assert headers() == ["B.", "B."]


def test_a_confirmed_edit_that_is_refused_says_why_on_the_verbetes_page(load, admin):
    load(row(1, "A. B"))
    address = f"/vocabulary/verbetes/{pk('A')}/edit/"
    form = {"action": "rename", "label": "b", "sure": ""}
    shown = admin.post(address, form, headers={"referer": f"http://localhost{address}"}, follow=True)
    assert shown.status_code == 200
    assert "already stands for" in shown.text


def test_a_dismissed_pair_is_not_proposed_again_unless_that_is_undone(load, admin):
    load(row(1, "Danos. Dano"))
    (pair,) = duplicates.pending()
    admin.post(f"/vocabulary/duplicates/{pair.commoner}/{pair.rarer}/", {"dismiss": ""})
    assert not duplicates.pending() and headers() == ["Danos. Dano."]
    assert 'name="reconsider"' in admin.get("/vocabulary/duplicates/").text
    admin.post(f"/vocabulary/duplicates/{pair.rarer}/{pair.commoner}/", {"reconsider": ""})
    assert duplicates.pending() == [pair]


def heirs_of(verbete_id, vocabulary):
    """With repeats, as stored headers keep them."""
    successors = vocabulary.verbetes[verbete_id].successors
    return [heir for successor in successors for heir in heirs_of(successor, vocabulary)] or [verbete_id]


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["merge", "split", "rename", "retire", "undo"]), st.integers(0, 9), st.integers(0, 9)
        ),
        max_size=7,
    )
)
def test_no_sequence_of_edits_loses_a_header_entry(load, steps):
    with transaction.atomic():
        load(row(1, "A – x. B – x. C"), row(2, "B. A. D – x"), row(3, "C – a. D"))
        original = dict(Acordao.objects.values_list("pk", "header"))
        for action, one, other in steps:
            live = list(Verbete.objects.filter(successors=[]).order_by("pk"))
            done = list(VocabularyEdit.objects.filter(undone_at=None))
            first = live[one % len(live)]
            second = live[other % len(live)]
            try:
                match action:
                    case "merge":
                        editing.merge(first.pk, second.pk, None)
                    case "split":
                        editing.split(first.pk, [second.label, f"Parte {other}"], None)
                    case "rename":
                        editing.rename(first.pk, f"Nome {other}", None)
                    case "retire":
                        editing.mark(first.pk, EditKind.RETIRE, None)
                    case _ if done:
                        undoing.undo(done[one % len(done)].pk, None)
            except UserError:
                continue
            vocabulary = current_vocabulary()
            for acordao in Acordao.objects.all():
                assert list(acordao.header) == [
                    entry.with_verbete(heir)
                    for entry in original[acordao.pk]
                    for heir in heirs_of(entry.verbete_id, vocabulary)
                ]
            assert all(each.uses == decisions_with(each.pk).count() for each in Verbete.objects.all())
        for edit in VocabularyEdit.objects.filter(undone_at=None):
            undoing.undo(edit.pk, None)
        assert dict(Acordao.objects.values_list("pk", "header")) == original
        transaction.set_rollback(True)


@pytest.fixture
def imported(db, tmp_path):
    def run(content, encoding="utf-8"):
        (tmp_path / "terms").write_bytes(content.encode(encoding))
        return import_verbetes(tmp_path / "terms")

    return run


@pytest.mark.parametrize(
    "content",
    [
        "Usucapião\r\n\r\nArt. 5, II\r\n",
        'Verbete\nUsucapião\n"Art. 5, II"\n',
        "Lista\nTermo;Nota\nUsucapião;\nArt. 5, II;x\n",
    ],
)
def test_a_plain_list_is_enough_to_suggest(imported, content):
    imported(content, "cp1252")
    assert list(current_vocabulary().offered.values()) == ["Usucapião", "Art. 5, II"]
    train()
    engine = serving.engine()
    assert engine.version.knows_little and engine.propose([Document("Pedido de usucapião.")])[0].proposed == {
        pk("Usucapião")
    }


def test_a_table_loads_codes_and_parents_and_reports_dropped_links(imported):
    result = imported("codigo;descricao;cod_pai\n1;Civil;3\n2;Posse;1\n3;Esbulho;2\n4;POSSE;2\n5;Solto;99\n")
    assert Verbete.objects.get(label="Posse").codes == ["2", "4"]
    assert (result["added"], result["links"]) == (4, 2)
    assert [sum(word in problem for problem in result["problems"]) for word in ("cycle", "itself", "99")] == [1, 1, 1]


def test_columns_that_name_no_verbete_are_refused(imported):
    with pytest.raises(UserError, match="found: a, b"):
        imported("a;b\n1;Posse\n2;Esbulho\n")


@pytest.mark.parametrize("syntax", ["turtle", "xml"])
def test_our_skos_reloads_to_the_same_thing(imported, syntax):
    with transaction.atomic():
        imported(
            'codigo;termo;pai;sinonimos;nota\n1;Civil;;;\n2;Reais;;;\n3;"Posse ""<velha>""";1|2;Detenção;Uma nota.\n'
        )
        editing.mark(pk("Reais"), EditKind.RETIRE, None)
        skos = as_skos(syntax)
        before = exporting.public_descriptors(current_vocabulary()).values()
        transaction.set_rollback(True)
    imported(skos.decode())

    def comparable(descriptors):
        labels = {each.ref: each.label for each in descriptors}
        return sorted(
            str(vars(each) | {"ref": "", "broader": sorted(map(labels.get, each.broader))}) for each in descriptors
        )

    assert comparable(exporting.public_descriptors(current_vocabulary()).values()) == comparable(before)


def test_loading_skos_reads_no_other_file(imported, tmp_path):
    (tmp_path / "private").write_text("segredo")
    imported(f"""<?xml version="1.0"?><!DOCTYPE r [<!ENTITY x SYSTEM "file://{tmp_path}/private">]>
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="http://www.w3.org/2004/02/skos/core#">
        <skos:Concept rdf:about="urn:a"><skos:prefLabel>Posse&x;</skos:prefLabel></skos:Concept></rdf:RDF>""")
    assert Verbete.objects.values_list("label", "codes").get() == ("Posse", ["urn:a"])


def test_undo_keeps_what_a_vocabulary_import_added_afterwards(load, imported):
    load(row(1, "Fiador"))
    edit = editing.rename(pk("Fiador"), "Garante", None)
    imported("termo;sinonimos;nota\nGarante;Abonador;Uma nota\n")
    undoing.undo(edit.pk, None)
    assert Verbete.objects.values_list("label", "synonyms", "note", "listed").get() == (
        "Fiador",
        ["Abonador"],
        "Uma nota",
        True,
    )
